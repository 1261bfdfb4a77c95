"""The frame inspector's page, as a user works it."""

import linecache

from small_programs import execute, program, recording_frame

DOWN, PAGE_DOWN, ENTER = "\ue015", "\ue00f", "\ue007"


def record(body, frame=1, pixels=()):
    source, name = program(body), f"{hash(body)}/game.py"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    with recording_frame(frame, pixels) as recorder:
        execute(source, name)
    return recorder.recording()


class Page:
    def __init__(self, browser, path):
        self.browser, self.texts = browser, browser.texts
        browser.open(path)
        self.wait()

    def wait(self):
        self.browser.wait_for("canvas.dataset.call")

    @property
    def chosen(self):
        return int(self.texts("#call h2")[0].partition(".")[0])

    @property
    def flagged(self):
        return list(map(int, self.texts(".row:has(.name .flag) .number")))

    def choose(self, number):
        self.browser.click(f".row[data-number='{number}']")
        self.browser.wait_for(f"canvas.dataset.call == {number}")

    def show_surface(self, words):
        (number,) = (number for number, name in enumerate(self.texts("#target option")) if words in name)
        self.browser.click(f"#target [value='{number}']")
        self.wait()

    def colour(self, x, y):
        self.wait()
        return tuple(self.browser.evaluate(f"[...context.getImageData({x}, {y}, 1, 1).data]")[:3])

    def tab(self, name):
        """The rows of its tables."""
        self.browser.click(f"#tab-{name}")
        return self.browser.evaluate(
            "[...document.querySelectorAll('#panel tr')].map(row => [...row.cells].map(cell => cell.textContent))"
        )

    def is_in_view(self, selector):
        """Whether all of it lies in the window, and nothing covers or cuts its top or its bottom."""
        return self.browser.evaluate(
            """(node => (box => [box.top + 2, box.bottom - 2].every(
                y => node.contains(document.elementFromPoint(box.x + box.width / 2, y))
            ) && box.left >= 0 && box.right <= innerWidth)(node.getBoundingClientRect())
            )(document.querySelector(arguments[0]))""",
            selector,
        )

    def history(self, x, y):
        """Clicks a pixel, and returns the number and the value of each call that wrote it."""
        box, side = self.browser.evaluate("[canvas.getBoundingClientRect(), canvas.width]")
        scale = box["width"] / side
        self.browser.click_at(box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale)
        self.browser.wait_for(f"/\\({x}, {y}\\).*written by/.test(byId('history-title').textContent)")
        numbers = map(int, self.texts(".step:not(.rejected) .number"))
        return list(zip(numbers, self.texts(".step .colour"), strict=True))
