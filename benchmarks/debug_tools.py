"""What the debug layer and the frame inspector cost. It needs pytest, Chromium and ChromeDriver."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from browser import chromium
from small_programs import program

#: Textured, blended sprites at seeded places and with seeded colours. It prints its mean time for a frame.
CROWD = program("""
    import random, sys, time
    count, side, frames = map(int, sys.argv[1:])
    parameters.BackBufferWidth, parameters.BackBufferHeight = 640, 480
    device.Reset(parameters)
    random.seed(1)
    texture = new_texture()
    texture.LockRect(0).pBits[:] = random.randbytes(1024)
    texture.UnlockRect(0)
    device.SetTexture(0, texture)
    state(D3DRS_ALPHABLENDENABLE, True), state(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA)
    state(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA)
    place = lambda extent: random.randrange(extent - side) - 0.5
    sprites = [sprite(place(640), place(480), side, random.getrandbits(32)) for _ in range(count)]
    start = time.perf_counter()
    for _ in range(frames):
        with frame():
            for arguments in sprites:
                draw(*arguments)
    print((time.perf_counter() - start) / frames)
    """)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main(folder):
    def d3d2gl(*arguments):
        command = [sys.executable, "-m", "d3d2gl", *arguments]
        return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout

    def in_page(script, condition):
        return timed(lambda: (browser.evaluate(script), browser.wait_for(condition)))

    (folder / "crowd.py").write_text(CROWD)
    plain, watched = (float(d3d2gl("run", *debug, "crowd.py", "500", "16", "160")) for debug in ([], ["--debug"]))
    print(f"debug layer: {(watched - plain) / 500 * 1e6:.0f} µs more a draw, {watched / plain:.1f} times the time")

    for side in ("16", "64"):
        recording = timed(lambda side=side: d3d2gl("inspect", "crowd.py", "--", "5000", side, "1"))
        page = folder / "frame.html"
        with chromium(folder / side) as browser:
            opening = timed(lambda page=page: (browser.open(page), browser.wait_for("canvas.dataset.call")))
            seeking = in_page("void select(2748)", "canvas.dataset.call == 2749")
            history = in_page("void showHistory(320, 240)", "byId('history-title').textContent.includes('written')")
        print(
            f"5,000 sprites of side {side}: recorded in {recording:.0f} s, {page.stat().st_size / 1e6:.1f} MB, "
            f"opens in {opening:.2f} s, jumps in {seeking:.2f} s, pixel history in {history:.2f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
