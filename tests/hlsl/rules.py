"""What Windows requires of a shader's instructions, from Microsoft's reference for each profile."""

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import Bank
from d3d2gl.bytecode.listing import instruction_text

_SWIZZLES_OF_PS_2_0 = {"xyzw", "xxxx", "yyyy", "zzzz", "wwww", "yzxw", "zxyw", "wzyx"}
_REPLICATED = {"rcp": 1, "rsq": 1, "exp": 1, "log": 1, "expp": 1, "sincos": 1, "pow": 2, "if_ne": 2, "break_eq": 2}
_NOT_THE_DESTINATION = {"nrm": [0], "sincos": [0], "pow": [1], "lrp": [0, 2]}


def broken_rules(shader, profile):
    return [
        f"{rule}: {instruction_text(each)}"
        for each in shader.instructions
        if each.opcode.name not in ("dcl", "def", "defi")
        for rule, holds in _rules(each, profile, shader.version).items()
        if not holds
    ]


def _rules(instruction, profile, version):
    name, target, sources = instruction.opcode.name, instruction.destination, instruction.sources
    read = sources[:1] if name == "sincos" else sources
    constants = [each for each in read if each.register.bank is Bank.FLOAT]
    is_plain = sources and sources[0].swizzle == "xyzw" and not sources[0].modifier
    is_ps_2, saturates = profile.startswith("ps_2"), target and target.modifiers & D3DSPDM_SATURATE
    rules = {
        "one port each": all(
            len({(each.register, each.index) for each in read if each.register.bank is bank}) < 2
            for bank in (Bank.FLOAT, Bank.INPUT, Bank.TEXTURE)
        ),
        "scalars": all(len(set(each.swizzle)) == 1 for each in sources[: _REPLICATED.get(name, 0)]),
        "a destination of its own": all(
            sources[n].register != target.register for n in _NOT_THE_DESTINATION.get(name, ())
        ),
        "vFace as it is": all(each.swizzle == "xyzw" for each in sources if str(each.register) == "vFace"),
    }
    if version < (3, 0):
        rules["two constants at most"] = len(constants) < 3
        rules["no _abs"] = all(each.modifier in (D3DSPSM_NONE, D3DSPSM_NEG) for each in sources)
        rules["no _sat in a vertex shader"] = is_ps_2 or not saturates
    if version < (2, 0):
        rules["frc writes y or xy"] = name != "frc" or target.mask in ("y", "xy")
        rules["a0 has only x"] = all(each.index.swizzle == "xxxx" for each in sources if each.index)
    if profile in ("ps_2_0", "ps_2_b"):
        rules["swizzles"] = all(each.swizzle in _SWIZZLES_OF_PS_2_0 for each in sources)
        rules["a plain point"] = not name.startswith("texld") or is_plain
    if name.startswith("texld"):
        rules["a whole texel"] = target.register.bank is Bank.TEMP and target.mask == "xyzw" and not saturates
        rules["the point's register"] = not is_ps_2 or sources[0].register.bank in (Bank.TEMP, Bank.TEXTURE)
        rules["no modifier"] = not sources[0].modifier
    if is_ps_2 and target and target.register.bank is Bank.COLOR_OUT:
        rules["one plain mov"] = name == "mov" and is_plain and target.mask == "xyzw" and not saturates
    if name == "sincos":
        rules["cosine and sine"] = target.register.bank is Bank.TEMP and target.mask in ("x", "y", "xy")
    return rules
