"""Tells what kind of image a file holds, by its contents, and opens it with that kind's reader."""

from d3d2gl.d3dx.textures.bitmaps import open_bitmap
from d3d2gl.d3dx.textures.dds import open_dds
from d3d2gl.d3dx.textures.float_files import open_hdr, open_pfm
from d3d2gl.d3dx.textures.image_file import BadImage, ImageFile
from d3d2gl.d3dx.textures.names import D3DXIFF_JPG, D3DXIFF_PPM
from d3d2gl.d3dx.textures.netpbm import SIGNATURES as NETPBM_SIGNATURES
from d3d2gl.d3dx.textures.netpbm import open_netpbm
from d3d2gl.d3dx.textures.targa import is_targa, open_targa

_DIB_SIGNATURES = tuple(header_bytes.to_bytes(4, "little") for header_bytes in (12, 40, 52, 56, 64, 108, 124))
_OWN_READERS = {
    (b"DDS ",): open_dds,
    (b"#?",): open_hdr,
    (b"PF", b"Pf"): open_pfm,
    NETPBM_SIGNATURES: open_netpbm,
    (b"BM", *_DIB_SIGNATURES): open_bitmap,
}
_READ_BY_PILLOW = {(b"\xff\xd8",): D3DXIFF_JPG, (b"P1", b"P4"): D3DXIFF_PPM}


def open_image(data: memoryview) -> ImageFile:
    """Pillow is imported only for the files that need it."""
    start = bytes(data[:12])
    for signatures, reader in _OWN_READERS.items():
        if start.startswith(signatures):
            return reader(data)
    if start.startswith(b"\x89PNG"):
        from d3d2gl.d3dx.textures.png import open_png

        return open_png(data)
    for signatures, file_format in _READ_BY_PILLOW.items():
        if start.startswith(signatures):
            from d3d2gl.d3dx.textures.pillow_files import open_with_pillow

            return open_with_pillow(data, file_format)
    if is_targa(data):
        return open_targa(data)
    if not start:
        raise BadImage("the file is empty")
    raise BadImage(f"this is not a BMP, DDS, DIB, HDR, JPEG, PFM, PNG, PPM or TGA image: it starts with {start!r}")
