"""What can be wrong with a ``.x`` file, and how it reaches the application."""

from collections.abc import Iterator
from contextlib import contextmanager

from d3d2gl.api.errors import failure
from d3d2gl.d3dx.results import D3DXFERR_PARSEERROR


class BadFile(Exception):
    """What is wrong with a file, for ``reported`` to raise with the file's name."""

    def __init__(self, cause: str, hresult: int = D3DXFERR_PARSEERROR) -> None:
        super().__init__(cause)
        self.hresult = hresult


@contextmanager
def reported(file_name: str) -> Iterator[None]:
    try:
        yield
    except BadFile as error:
        raise failure(error.hresult, f"{file_name}: {error}") from None
