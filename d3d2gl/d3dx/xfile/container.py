"""The header that starts every ``.x`` file, and the compression that may follow it."""

import codecs
import struct
import zlib

from d3d2gl.d3dx.results import (
    D3DXFERR_BADFILE,
    D3DXFERR_BADFILEFLOATSIZE,
    D3DXFERR_BADFILETYPE,
    D3DXFERR_BADFILEVERSION,
)
from d3d2gl.d3dx.xfile.binary import parse_binary
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.text import parse_text
from d3d2gl.d3dx.xfile.tree import Node, encode
from d3d2gl.source.files import decoded

MAX_EXPANDED_BYTES = 256 << 20

_HEADER = struct.Struct("4s4s4s4s")
_BLOCK = struct.Struct("<HH2s")
_WINDOW = 32768


def _blocks(body: bytes) -> list[tuple[int, bytes]]:
    """Each MSZIP block's expanded size and its deflate stream."""
    blocks, offset, total = [], 4, 0
    while offset + _BLOCK.size <= len(body):
        size, packed, signature = _BLOCK.unpack_from(body, offset)
        if signature != b"CK" or not size:
            break
        total += size
        if total > MAX_EXPANDED_BYTES:
            raise BadFile(f"it expands past the limit of {MAX_EXPANDED_BYTES >> 20} MiB", D3DXFERR_BADFILE)
        blocks.append((size, body[offset + _BLOCK.size : offset + 4 + packed]))
        offset += 4 + packed
    claimed = int.from_bytes(body[:4], "little") - _HEADER.size
    if offset > len(body) or total < claimed:
        cause = f"it is cut off or damaged: its compressed blocks hold less than the {claimed} bytes that it claims"
        raise BadFile(cause, D3DXFERR_BADFILE)
    return blocks


def _expand(body: bytes) -> bytes:
    expanded = bytearray()
    for number, (size, stream) in enumerate(_blocks(body)):
        # A block may repeat what the blocks before it held.
        inflater = zlib.decompressobj(-zlib.MAX_WBITS, zdict=bytes(expanded[-_WINDOW:]))
        try:
            block = inflater.decompress(stream, size + 1)
        except zlib.error:
            block = b""
        if len(block) != size:
            raise BadFile(f"compressed block {number} is damaged", D3DXFERR_BADFILE)
        expanded += block
    return bytes(expanded)


def parse(data: bytes) -> Node:
    """The root whose children are the file's top-level objects."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # Notepad's "Unicode"
        data = encode(decoded(data))
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not data.startswith(b"xof ") or len(data) < _HEADER.size:
        cause = f"it is not a .x file: it starts with {data[:16]!r}, not with a header like 'xof 0303txt 0032'"
        raise BadFile(cause if data else "it is empty", D3DXFERR_BADFILETYPE)
    _magic, version, form, float_bits = _HEADER.unpack_from(data)
    if not version.startswith(b"03"):
        raise BadFile(f"its version is {version!r}; 0302 and 0303 exist", D3DXFERR_BADFILEVERSION)
    if form not in (b"txt ", b"bin ", b"tzip", b"bzip"):
        raise BadFile(f"its form is {form!r}; txt, bin, tzip and bzip exist", D3DXFERR_BADFILETYPE)
    if float_bits not in (b"0032", b"0064"):
        raise BadFile(f"its floats have {float_bits!r} bits; 0032 and 0064 exist", D3DXFERR_BADFILEFLOATSIZE)
    body = _expand(data[_HEADER.size :]) if form.endswith(b"zip") else data[_HEADER.size :]
    return parse_text(body) if form.startswith(b"t") else parse_binary(body, int(float_bits) // 8)


def _compress(body: bytes) -> bytes:
    packed = [struct.pack("<I", _HEADER.size + len(body))]
    for start in range(0, len(body), _WINDOW):
        block = body[start : start + _WINDOW]
        deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=body[max(start - _WINDOW, 0) : start])
        stream = deflater.compress(block) + deflater.flush()
        packed += _BLOCK.pack(len(block), len(stream) + 2, b"CK"), stream
    return b"".join(packed)


def wrap(body: bytes, text: bool, compressed: bool, float_bytes: int) -> bytes:
    """The whole file."""
    if compressed and len(body) > MAX_EXPANDED_BYTES:
        raise BadFile(f"it is past the limit of {MAX_EXPANDED_BYTES >> 20} MiB for compression", D3DXFERR_BADFILE)
    form = (b"tzip" if text else b"bzip") if compressed else (b"txt " if text else b"bin ")
    return _HEADER.pack(b"xof ", b"0303", form, b"%04d" % (8 * float_bytes)) + (_compress(body) if compressed else body)
