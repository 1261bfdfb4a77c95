"""The identifiers of D3DX's interfaces, for ``QueryInterface``."""

from typing import TYPE_CHECKING, Final

from d3d2gl.api.structs import GUID

IID_ID3DXAnimationController: Final = GUID.from_string("AC8948EC-F86D-43E2-96DE-31FC35F96D9E")
IID_ID3DXAnimationSet: Final = GUID.from_string("698CFB3F-9289-4D95-9A57-33A94B5A65F9")
IID_ID3DXBaseEffect: Final = GUID.from_string("017C18AC-103F-4417-8C51-6BF6EF1E56BE")
IID_ID3DXBaseMesh: Final = GUID.from_string("7ED943DD-52E8-40B5-A8D8-76685C406330")
IID_ID3DXBuffer: Final = GUID.from_string("8BA5FB08-5195-40E2-AC58-0D989C3A0102")
IID_ID3DXCompressedAnimationSet: Final = GUID.from_string("6CC2480D-3808-4739-9F88-DE49FACD8D4C")
IID_ID3DXConstantTable: Final = GUID.from_string("AB3C758F-093E-4356-B762-4DB18F1B3A01")
IID_ID3DXEffect: Final = GUID.from_string("F6CEB4B3-4E4C-40DD-B883-8D8DE5EA0CD5")
IID_ID3DXEffectCompiler: Final = GUID.from_string("51B8A949-1A31-47E6-BEA0-4B30DB53F1E0")
IID_ID3DXEffectPool: Final = GUID.from_string("9537AB04-3250-412E-8213-FCD2F8677933")
IID_ID3DXEffectStateManager: Final = GUID.from_string("79AAB587-6DBC-4FA7-82DE-37FA1781C5CE")
IID_ID3DXFile: Final = GUID.from_string("CEF08CF9-7B4F-4429-9624-2A690A933201")
IID_ID3DXFileData: Final = GUID.from_string("CEF08CFD-7B4F-4429-9624-2A690A933201")
IID_ID3DXFileEnumObject: Final = GUID.from_string("CEF08CFC-7B4F-4429-9624-2A690A933201")
IID_ID3DXFileSaveData: Final = GUID.from_string("CEF08CFB-7B4F-4429-9624-2A690A933201")
IID_ID3DXFileSaveObject: Final = GUID.from_string("CEF08CFA-7B4F-4429-9624-2A690A933201")
IID_ID3DXFont: Final = GUID.from_string("D79DBB70-5F21-4D36-BBC2-FF525C213CDC")
IID_ID3DXKeyframedAnimationSet: Final = GUID.from_string("FA4E8E3A-9786-407D-8B4C-5995893764AF")
IID_ID3DXLine: Final = GUID.from_string("D379BA7F-9042-4AC4-9F5E-58192A4C6BD8")
IID_ID3DXMatrixStack: Final = GUID.from_string("C7885BA7-F990-4FE7-922D-8515E477DD85")
IID_ID3DXMesh: Final = GUID.from_string("4020E5C2-1403-4929-883F-E2E849FAC195")
IID_ID3DXPMesh: Final = GUID.from_string("8875769A-D579-4088-AAEB-534D1AD84E96")
IID_ID3DXRenderToEnvMap: Final = GUID.from_string("313F1B4B-C7B0-4FA2-9D9D-8D380B64385E")
IID_ID3DXRenderToSurface: Final = GUID.from_string("6985F346-2C3D-43B3-BE8B-DAAE8A03D894")
IID_ID3DXSPMesh: Final = GUID.from_string("667EA4C7-F1CD-4386-B523-7C0290B83CC5")
IID_ID3DXSkinInfo: Final = GUID.from_string("11EAA540-F9A6-4D49-AE6A-E19221F70CC4")
IID_ID3DXSprite: Final = GUID.from_string("BA0B762D-7D28-43EC-B9DC-2F84443B0614")
IID_ID3DXTextureShader: Final = GUID.from_string("3E3D67F8-AA7A-405D-A857-BA01D4758426")

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("IID_")]
