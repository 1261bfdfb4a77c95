"""``python -m d3d2gl fxc``: compiles shaders and effects with the options of Microsoft's ``fxc``."""

import argparse
import os
import re
import sys
from typing import Any, NoReturn

from d3d2gl import d3dx
from d3d2gl.api.names import D3DError
from d3d2gl.d3dx.files import write_file
from d3d2gl.d3dx.shaders.sources import IncludeFolders
from d3d2gl.hlsl.dump import dump
from d3d2gl.hlsl.ir import Code
from d3d2gl.hlsl.listening import Listener, listening
from d3d2gl.source.files import Place

_VALUE_OPTIONS = {
    "T": ("PROFILE", "vs_1_1 to vs_3_0, ps_1_1 to ps_3_0, tx_1_0, or fx_2_0 for an effect (default: vs_2_0)"),
    "E": ("NAME", "the entry point (default: main)"),
    "D": ("NAME[=TEXT]", "define a macro, as 1 if there is no text"),
    "I": ("FOLDER", "look for includes here too"),
    "Fo": ("FILE", "write the bytecode"),
    "Fc": ("FILE", "write the assembly listing"),
    "Fx": ("FILE", "the same as /Fc"),
    "Fh": ("FILE", "write the bytecode as a C header"),
    "Vn": ("NAME", "the name of the array in that header"),
    "Fe": ("FILE", "write the warnings and errors"),
    "Fi": ("FILE", "write each shader's intermediate form, after each pass that changes it; - prints it"),
    "P": ("FILE", "only preprocess, into this file"),
}
_SWITCHES = {"Zpr": "pack matrices by rows", "Zpc": "pack matrices by columns", "WX": "treat warnings as errors"}
_WITHOUT_EFFECT = "nologo Od O0 O1 O2 O3 Op Vd Zi Gpp Gfa Gfp Gdp Gec Ges Gis LD Cc Ni No Vi Qstrip_debug".split()
_NAMES = {name.lower(): name for name in (*_VALUE_OPTIONS, *_SWITCHES, *_WITHOUT_EFFECT)}
_JOINED = re.compile(rf"({'|'.join(_VALUE_OPTIONS)}):?(.+)", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(1, f"fxc: {message}; /? lists the options\n")


class _Report(Listener):
    def __init__(self, wants_dumps: bool) -> None:
        self.misfits: dict[str, None] = {}
        self.dumps: list[str] = []
        self._wants_dumps = wants_dumps
        self._last = ""

    def after_pass(self, name: str, code: Code) -> None:
        if self._wants_dumps and (text := dump(code)) != self._last:
            self.dumps.append(f"// After {name}\n{text}\n")
            self._last = text

    def misfit(self, place: Place, cause: str) -> None:
        self.misfits[place.message("warning", cause) + "\n"] = None


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "python -m d3d2gl fxc",
        description="Compiles an HLSL shader or an effect. Options start with / or -.",
        epilog=f"Accepted, and without effect: {' '.join(f'/{name}' for name in _WITHOUT_EFFECT)}",
        allow_abbrev=False,
    )
    parser.add_argument("file")
    for name, (value, text) in _VALUE_OPTIONS.items():
        parser.add_argument(f"-{name}", metavar=value, help=text, action="append" if name in ("D", "I") else "store")
    for name in (*_SWITCHES, *_WITHOUT_EFFECT):
        parser.add_argument(f"-{name}", action="store_true", help=_SWITCHES.get(name, argparse.SUPPRESS))
    return parser


def _with_dashes(words: list[str]) -> list[str]:
    """Spells ``/Tps_2_0``, ``/T:ps_2_0`` and ``/T ps_2_0`` for argparse. An absolute path starts with a slash too."""
    result = []
    coming = iter(words)
    for word in coming:
        text = word[1:] if word.startswith(("/", "-")) else ""
        if text in ("?", "help"):
            result.append("-h")
        elif (name := _NAMES.get(text.lower())) and name in _VALUE_OPTIONS:
            value = next(coming, None)
            result.append(f"-{name}" if value is None else f"-{name}={value}")
        elif name:
            result.append(f"-{name}")
        elif (match := _JOINED.fullmatch(text)) and not _is_path(word):
            result.append(f"-{_NAMES[match[1].lower()]}={match[2]}")
        else:
            result.append(word)
    return result


def _is_path(word: str) -> bool:
    return word.startswith("/") and os.path.exists("/" + word.split("/")[1])


def main(argv: list[str]) -> int:
    options = _parser().parse_args(_with_dashes(argv))
    try:
        warnings = _run(options)
    except D3DError as error:
        _report(re.sub(r"^\w+: ", "", error.message) + "\n", options)
        return 1
    _report(warnings, options)
    return int(bool(warnings and options.WX))


def _report(text: str, options: argparse.Namespace) -> None:
    sys.stderr.write(text)
    if options.Fe:
        try:
            write_file(options.Fe, text.encode(errors="replace"))
        except D3DError as error:
            print(error.message, file=sys.stderr)


def _run(options: argparse.Namespace) -> str:
    """Writes the outputs, and returns the warnings."""
    defines = [(name, text if equals else "1") for name, equals, text in (d.partition("=") for d in options.D or ())]
    includes: Any = IncludeFolders(*(options.I or ()), ".")
    if options.P:
        write_file(options.P, d3dx.D3DXPreprocessShaderFromFile(options.file, defines, includes)[0].rstrip(b"\0"))
        return ""
    flags = d3dx.D3DXSHADER_PACKMATRIX_ROWMAJOR * options.Zpr | d3dx.D3DXSHADER_PACKMATRIX_COLUMNMAJOR * options.Zpc
    profile, entry = options.T or "vs_2_0", options.E or "main"
    with listening(report := _Report(wants_dumps=bool(options.Fi))):
        if profile.lower() == "fx_2_0":
            compiler, _ = d3dx.D3DXCreateEffectCompilerFromFile(options.file, defines, includes, flags)
            code, errors = compiler.CompileEffect(flags)
        else:
            code, errors, _ = d3dx.D3DXCompileShaderFromFile(options.file, defines, includes, entry, profile, flags)
    warnings = _text(errors or b"") + "".join(report.misfits)
    if options.Fi == "-":
        sys.stdout.write("".join(report.dumps))
    elif options.Fi:
        write_file(options.Fi, "".join(report.dumps).encode())
    if not (warnings and options.WX):
        _write(bytes(code), options, profile.lower(), entry)
    return warnings


def _write(code: bytes, options: argparse.Namespace, profile: str, entry: str) -> None:
    if options.Fo:
        write_file(options.Fo, code)
    if options.Fh:
        name = options.Vn or f"g_{profile[:2]}{profile[3:].replace('_', '')}_{entry}"
        rows = (", ".join(f"{byte:3}" for byte in code[start : start + 16]) for start in range(0, len(code), 16))
        lines = [f"const BYTE {name}[] =", "{", *(f"    {row}," for row in rows), "};", ""]
        write_file(options.Fh, "\n".join(lines).encode())
    for path in filter(None, (options.Fc, options.Fx)):
        write_file(path, _listing(code, profile).encode())
    if not (options.Fo or options.Fh or options.Fc or options.Fx):
        sys.stdout.write(_listing(code, profile))


def _listing(code: bytes, profile: str) -> str:
    if profile.startswith(("vs", "ps")):
        return _text(d3dx.D3DXDisassembleShader(code))
    from d3d2gl.d3dx.effects.listing import binary_listing

    return binary_listing(code)


def _text(buffer: Any) -> str:
    return bytes(buffer).rstrip(b"\0").decode()
