"""Seeded mutations of valid shaders, as tokens and as text."""

import random
import re
import struct

from d3d2gl import D3DError
from d3d2gl.bytecode import BytecodeError, decode
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.d3dx import D3DXAssembleShader
from shaders import cases

SOURCES = [cases.whole_shader(version, code) for version, code, _ in cases.CASES + cases.DEPTHS]
_WORDS = re.compile(r"\w+|\W")
_EXTRA_WORDS = [
    "\n#define ", "\n#if ", "\n#else\n", "\n#endif\n", "\n#include ", "defined", "##", "\\\n", "/*", "*/", '"', "é",
    "²", "_", "[", "]", "(", ")", "1e999", "0x", "9" * 5000, "oFog", "oDepth", "vFace", "[aL]", "[a0.x]", "(p0)", "_dz",
]  # fmt: skip


def mutated_tokens(rng, code):
    tokens = list(struct.unpack(f"<{len(code) // 4}I", code))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        match rng.randrange(8):
            case 0:
                tokens[0] = rng.choice(PROFILES).token
            case 1:
                tokens[at] = rng.choice(tokens)
            case 2:
                tokens[at : at + rng.randrange(5)] = tokens[rng.randrange(len(tokens)) :][: rng.randint(1, 5)]
            case 3:
                tokens[at] = tokens[at] & ~0xFF | rng.randrange(100)
            case _:
                tokens[at] ^= 1 << rng.randrange(32)
    return struct.pack(f"<{len(tokens)}I", *tokens)


def decoded_mutants(seed, count):
    """The mutants that the decoder accepts. It must refuse the others with a BytecodeError."""
    rng = random.Random(seed)
    originals = [bytes(D3DXAssembleShader(source)[0]) for source in SOURCES]
    for _ in range(count):
        try:
            yield decode(mutated_tokens(rng, rng.choice(originals)))
        except BytecodeError:
            pass


def assembled_mutants(seed, count):
    """The bytecode of the mutants that the assembler accepts. It must refuse the others with a D3DError."""
    rng = random.Random(seed)
    vocabulary = sorted({word for source in SOURCES for word in _WORDS.findall(source)})
    for _ in range(count):
        words = _WORDS.findall(rng.choice(SOURCES))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words))
            words[at : at + rng.randrange(2)] = [rng.choice(rng.choice([vocabulary, words, _EXTRA_WORDS]))]
        try:
            yield bytes(D3DXAssembleShader("".join(words))[0])
        except D3DError:
            pass
