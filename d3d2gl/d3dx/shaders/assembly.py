"""The assembler itself: parses, encodes, and then checks the result as a device would."""

import bisect
import struct

from d3d2gl.api.names import D3DSIO_END
from d3d2gl.bytecode import BytecodeError, decode
from d3d2gl.bytecode.encoder import encode
from d3d2gl.d3dx.shaders.parser import Parser
from d3d2gl.source.files import Place, SourceError, SourceFile
from d3d2gl.source.lexer import ASSEMBLY, Token, token_lines


def assembled(source: list[Token], start: Place, validate: bool) -> bytes:
    parser = Parser(source, start)
    tokens, offsets, places = [parser.profile.token], [0], [start]
    for instruction, place in parser.instructions():
        offsets.append(4 * len(tokens))
        places.append(place)
        tokens += encode(instruction, parser.profile)
    code = struct.pack(f"<{len(tokens) + 1}I", *tokens, D3DSIO_END)
    if validate:
        try:
            decode(code)
        except BytecodeError as error:
            raise SourceError(places[bisect.bisect_right(offsets, error.offset) - 1], error.cause) from None
    return code


def assembled_block(text: str, place: Place) -> bytes:
    """For an effect's ``asm`` block, which has been preprocessed and starts on the line of ``place``."""
    block = SourceFile(place.file.name, text)
    try:
        return assembled([token for line in token_lines(block, ASSEMBLY) for token in line], Place(block, 0), True)
    except SourceError as error:
        starts = place.file.line_starts
        line = min(place.line + error.place.line - 1, len(starts))
        raise SourceError(Place(place.file, starts[line - 1]), error.cause) from None
