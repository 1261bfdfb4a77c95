"""``ID3DXMatrixStack``."""

from d3d2gl.api.aliases import Numbers
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths import matrices
from d3d2gl.d3dx.maths.values import D3DXMATRIX
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateMatrixStack", "ID3DXMatrixStack"]


class ID3DXMatrixStack(Unknown):
    """A ``Local`` method acts before what is on top, and the others act after it."""

    def __init__(self) -> None:
        self._stack = [matrices.D3DXMatrixIdentity()]

    def GetTop(self) -> D3DXMATRIX:
        """A copy, which later calls leave as it is."""
        return +self._stack[-1]

    def Push(self) -> int:
        self._stack.append(self._stack[-1])
        return D3D_OK

    def Pop(self) -> int:
        """The last matrix stays."""
        if len(self._stack) > 1:
            self._stack.pop()
        return D3D_OK

    def LoadIdentity(self) -> int:
        return self.LoadMatrix(matrices.D3DXMatrixIdentity())

    def LoadMatrix(self, pM: Numbers) -> int:
        self._stack[-1] = +matrices.as_matrix(pM, "pM")
        return D3D_OK

    def MultMatrix(self, pM: Numbers) -> int:
        self._stack[-1] *= matrices.as_matrix(pM, "pM")
        return D3D_OK

    def MultMatrixLocal(self, pM: Numbers) -> int:
        self._stack[-1] = matrices.as_matrix(pM, "pM") * self._stack[-1]
        return D3D_OK

    def RotateAxis(self, pV: Numbers, Angle: float) -> int:
        return self.MultMatrix(matrices.D3DXMatrixRotationAxis(pV, Angle))

    def RotateAxisLocal(self, pV: Numbers, Angle: float) -> int:
        return self.MultMatrixLocal(matrices.D3DXMatrixRotationAxis(pV, Angle))

    def RotateYawPitchRoll(self, Yaw: float, Pitch: float, Roll: float) -> int:
        return self.MultMatrix(matrices.D3DXMatrixRotationYawPitchRoll(Yaw, Pitch, Roll))

    def RotateYawPitchRollLocal(self, Yaw: float, Pitch: float, Roll: float) -> int:
        return self.MultMatrixLocal(matrices.D3DXMatrixRotationYawPitchRoll(Yaw, Pitch, Roll))

    def Scale(self, x: float, y: float, z: float) -> int:
        return self.MultMatrix(matrices.D3DXMatrixScaling(x, y, z))

    def ScaleLocal(self, x: float, y: float, z: float) -> int:
        return self.MultMatrixLocal(matrices.D3DXMatrixScaling(x, y, z))

    def Translate(self, x: float, y: float, z: float) -> int:
        return self.MultMatrix(matrices.D3DXMatrixTranslation(x, y, z))

    def TranslateLocal(self, x: float, y: float, z: float) -> int:
        return self.MultMatrixLocal(matrices.D3DXMatrixTranslation(x, y, z))


@explained
def D3DXCreateMatrixStack(Flags: int = 0) -> ID3DXMatrixStack:
    """Returns the stack. ``Flags`` is reserved."""
    return ID3DXMatrixStack()
