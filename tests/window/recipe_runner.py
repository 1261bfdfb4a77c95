"""Runs a recipe of the manual's embedding page, as it stands there, while a thread plays the user."""

import ctypes
import os
import re
import threading
import traceback
from pathlib import Path

from window.screen_kit import *

PAGE = (Path(__file__).parents[2] / "docs/embedding.md").read_text(encoding="utf-8")
#: Where Debian's python3-wxgtk4.0 is. PyPI has no wheel of wx for Linux.
DEBIANS_PACKAGES = "/usr/lib/python3/dist-packages"
painted = {}


def code_under(heading):
    return re.search(rf"^#+ {heading}\n.*?^```py\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


def paint(device):
    draw_quarters(device)
    device.Present()
    painted.update(hwnd=device.GetCreationParameters().hFocusWindow, size=back_buffer_size(device))


def resize(width, height):
    if sys.platform == "win32":
        user = ctypes.windll.user32
        user.SetWindowPos(user.FindWindowW(None, "d3d2gl"), 0, 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER)
    else:
        import x_server as x

        is_whole_window = sys.argv[1] == "pygame"
        window = painted["hwnd"] if is_whole_window else x.xdotool("search", "--onlyvisible", "--name", "^d3d2gl$")
        x.xdotool("windowsize", window, width, height)


def expect_sharp_picture(is_wanted_width):
    def read():
        if not painted:
            return None
        size = GetClientRect(painted["hwnd"])
        is_sharp = painted["size"] == (size.right, size.bottom)
        return is_wanted_width(size.right), is_sharp, colours_at(*corners(painted["hwnd"]))

    expect(read, (True, True, QUARTERS))


def play_the_user():
    try:
        expect_sharp_picture(lambda width: width > 250)
        for width, height in ((450, 350), (200, 150)):
            resize(width, height)
            expect_sharp_picture(range(width - 30, width + 1).__contains__)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "wx":
        sys.path.append(DEBIANS_PACKAGES)
    exec(code_under("Drawing inside a toolkit's window"), names := {})
    threading.Thread(target=play_the_user).start()
    exec(code_under(sys.argv[1]), names | {"paint": paint})
