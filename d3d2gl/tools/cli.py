"""``python -m d3d2gl``"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import d3d2gl
from d3d2gl import tools
from d3d2gl.observer import Observer
from d3d2gl.tools.info import describe_driver
from d3d2gl.tools.runner import Outcome, run_application


def say(message: str) -> None:
    """Standard output belongs to the application."""
    print(f"d3d2gl: {message}", file=sys.stderr)


def frame_number(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _pixel(text: str) -> tuple[int, int]:
    x, _, y = (part.strip() for part in text.partition(","))
    if not (x.isdecimal() and y.isdecimal()):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not two whole numbers with a comma between them, such as 320,240"
        )
    return int(x), int(y)


def output_file(text: str) -> Path:
    """Checked before the run, and made absolute because the application may change directory."""
    path = Path(text).absolute()
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{text} is a folder")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"the folder {path.parent} does not exist")
    return path


def _png_file(text: str) -> Path:
    if not text.lower().endswith(".png"):  # Above all, a forgotten name must not overwrite the application.
        raise argparse.ArgumentTypeError(f"{text} does not end in .png")
    return output_file(text)


def _html_file(text: str) -> Path:
    if not text.lower().endswith((".html", ".htm")):
        raise argparse.ArgumentTypeError(f"{text} does not end in .html")
    return output_file(text)


def _script_file(text: str) -> str:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return text


def _add_application_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--win32", action="store_true", help="give the application d3d9.dll, D3DX, comtypes and user32")
    parser.add_argument("script", type=_script_file, metavar="SCRIPT.py")


class _Screenshot(Observer):
    """Keeps every frame until the next, because any may turn out to be the last."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._pixels: NDArray[np.uint8] | None = None

    def presenting(self, device: Any, back_buffer: Any) -> None:
        self._pixels = d3d2gl.surface_to_array(back_buffer)

    def save(self) -> bool:
        from PIL import Image

        if self._pixels is None:
            say(f"{self._path} was not written")
            return False
        try:
            Image.fromarray(self._pixels[..., :3]).save(self._path)  # A screen shows no alpha.
        except OSError as error:
            say(f"the screenshot was not written: {error}")
            return False
        say(f"wrote {self._path}")
        return True


def report_missing_frames(outcome: Outcome, wanted: int | None) -> None:
    if not outcome.frames:
        say("the application presented no frame: it ended before its first Present")
    elif wanted and outcome.frames < wanted:
        say(f"the application ended after {outcome.frames} of {wanted} frames")


def _run(options: argparse.Namespace) -> int:
    screenshot = _Screenshot(options.screenshot) if options.screenshot else None
    debug_layer = tools.enable_debug_layer() if options.debug else None

    def finish(outcome: Outcome) -> int:
        # An application that only reads pixels back need not present.
        if options.frames or options.all_frames or screenshot:
            report_missing_frames(outcome, options.frames)
        failed = screenshot is not None and not screenshot.save()
        failed |= options.all_frames and outcome.frames < (options.frames or 1)
        if debug_layer:  # An application that failed or was stopped has had no chance to release anything.
            debug_layer.close(report_leaks=not (outcome.exit_code or outcome.was_cut_short or outcome.releases_at_exit))
        return outcome.exit_code or int(failed)

    return run_application(
        options.script,
        options.arguments,
        headless=options.headless,
        win32=options.win32,
        frames=options.frames,
        observers=[screenshot] if screenshot else [],
        finish=finish,
    )


def _inspect(options: argparse.Namespace) -> int:
    from d3d2gl.tools.inspector import Recorder, render_page

    recorder = Recorder(options.frame, options.pixel)

    def finish(outcome: Outcome) -> int:
        report_missing_frames(outcome, options.frame)
        recording = recorder.recording()
        for place, mistake in recorder.warnings():
            say(f"{place.file}:{place.line}: {mistake}")
        for x, y in recorder.pixels:
            count = sum((each["x"], each["y"]) == (x, y) for e in recorder.events for each in e.get("pixels", ()))
            say(f"pixel ({x}, {y}) is covered by {count} draw{'s' * (count != 1)}")
        if not recorder.events:
            say(f"{options.output} was not written")
            return outcome.exit_code or 1
        try:
            options.output.write_text(render_page(Path(options.script).name, recording), encoding="utf-8")
        except OSError as error:
            say(f"the page was not written: {error}")
            return 1
        say(f"wrote {options.output}")
        return outcome.exit_code

    observers = [recorder.layer, recorder]
    return run_application(
        options.script,
        options.arguments,
        headless=True,
        win32=options.win32,
        frames=options.frame,
        observers=observers,
        finish=finish,
    )


def _info(options: argparse.Namespace) -> int:
    try:
        sys.stdout.write(describe_driver() + "\n")  # In one piece, so that `| head` cannot break the pipe
    except d3d2gl.D3DError as error:
        say(str(error))
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m d3d2gl", description="Direct3D 9 on OpenGL.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run an application, in a window or headless", allow_abbrev=False)
    run.add_argument("--headless", action="store_true", help="open no window, and step the clock 1/60 s a frame")
    run.add_argument("--frames", type=frame_number, metavar="N", help="stop the application after N calls of Present")
    run.add_argument("--all-frames", action="store_true", help="fail if the application ends before its Nth frame")
    run.add_argument("--screenshot", type=_png_file, metavar="FILE.png", help="save the last frame")
    run.add_argument("--debug", action="store_true", help="warn of mistakes, such as those that give a black screen")
    _add_application_arguments(run)
    arguments = run.add_argument(
        "arguments", nargs=argparse.REMAINDER, metavar="ARGS", help="passed to the application"
    )
    arguments.required = False
    run.set_defaults(command=_run)

    inspect = commands.add_parser("inspect", help="write a page that shows a frame draw by draw", allow_abbrev=False)
    _add_application_arguments(inspect)
    inspect.add_argument("--frame", type=frame_number, default=1, metavar="N", help="counted from 1 (default: 1)")
    inspect.add_argument(
        "--pixel", type=_pixel, action="append", default=[], metavar="X,Y", help="show what each draw computes there"
    )
    inspect.add_argument(
        "-o", "--output", type=_html_file, default="frame.html", metavar="FILE.html", help="(default: frame.html)"
    )
    arguments = inspect.add_argument(
        "arguments", nargs="+", default=[], metavar="ARGS", help="the application's, after --"
    )
    arguments.required = False  # With "*", argparse would take none that follow an option.
    inspect.set_defaults(command=_inspect)

    commands.add_parser("fxc", help="compile a shader or an effect, with fxc's options")
    commands.add_parser("info", help="print the OpenGL driver and the caps").set_defaults(command=_info)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] == ["fxc"]:  # Its options are fxc's, which argparse cannot read.
        from d3d2gl.tools import fxc

        return fxc.main(words[1:])
    options = _parser().parse_args(words)
    exit_code: int = options.command(options)
    return exit_code
