"""A maker is a function of the walk that gives one argument. These serve every area."""

import contextlib

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.formats import FORMATS

POSITIONS = [D3DFVF_XYZ, D3DFVF_XYZ, D3DFVF_XYZRHW, D3DFVF_XYZW, D3DFVF_XYZB2, D3DFVF_XYZB3 | D3DFVF_LASTBETA_UBYTE4]
FVF_PARTS = [D3DFVF_DIFFUSE, D3DFVF_NORMAL, D3DFVF_SPECULAR, D3DFVF_PSIZE, D3DFVF_TEX1, D3DFVF_TEX2]


def one_of(*values):
    return lambda walk: walk.random.choice(values)


def below(limit):
    return lambda walk: walk.random.randrange(limit)


def an(interface, or_none=False):
    return lambda walk: None if or_none and walk.random.random() < 0.3 else walk.pick(interface)


def floats(count):
    return lambda walk: [walk.random.uniform(-1, 1) for _ in range(count)]


def noise(size):
    return lambda walk: bytearray(walk.random.randbytes(size))


def numbers(walk):
    return np.random.default_rng(walk.random.getrandbits(32)).uniform(-1, 9, 1024).astype("f4")


def of_floats(kind, **fields):
    def make(walk):
        value = kind.from_buffer_copy(numbers(walk))
        for name, field in fields.items():
            setattr(value, name, field(walk))
        return value

    return make


def matrix(walk):
    return D3DXMatrixRotationZ(walk.random.random()) if walk.random.random() < 0.6 else D3DXMATRIX(*floats(16)(walk))


def rectangle(walk):
    return walk.random.choice([None, None, (0, 0, 4, 4), RECT(4, 4, 8, 8), (1, 2, 3, 5), (0, 0, 1, 1)])


def fvf(walk):
    return walk.random.choice(POSITIONS) | sum(walk.random.sample(FVF_PARTS, walk.random.randrange(3)))


def declaration(walk):
    below = walk.random.randrange
    if below(2):
        return fvf_to_declaration(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
    others = [D3DVERTEXELEMENT9(below(2), 12 + 8 * n, below(17), 0, below(14), below(2)) for n in range(below(4))]
    position = D3DVERTEXELEMENT9(0, 0, walk.random.choice([2, 2, below(17)]), 0, D3DDECLUSAGE_POSITION, 0)
    return [position, *sorted(others, key=lambda element: element.Stream), D3DDECL_END()]


def pixel_format(walk):
    usual = [D3DFMT_A8R8G8B8] * 4 + [D3DFMT_X8R8G8B8, D3DFMT_DXT1, D3DFMT_D24S8]
    return walk.random.choice(usual if walk.random.random() < 0.6 else sorted(FORMATS))


def or_null(make):
    return lambda walk: None if walk.random.random() < 0.4 else make(walk)


def several(make, count=4):
    return lambda walk: [make(walk) for _ in range(count)]


def either(*makers):
    return lambda walk: walk.random.choice(makers)(walk)


def asked(make, otherwise=None):
    """For a maker that calls the API, on objects that the walk may have released or damaged."""

    def ask(walk):
        with contextlib.suppress(D3DError, TypeError):
            return make(walk)
        return otherwise

    return ask


def length_of_last(walk):
    return len(walk.earlier[-1])
