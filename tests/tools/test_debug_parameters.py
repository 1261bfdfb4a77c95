"""Parameters and constants that a shader reads, but that were never set."""

import re

import pytest
from small_programs import execute, messages, program

from d3d2gl import *
from d3d2gl.tools import enable_debug_layer

SWITCHED = """
    source = '''
        bool skinned;
        float4x4 bones[8], world;
        float4 move(float4 at : POSITION, float4 bone : COLOR) : POSITION {{
            if (skinned) return mul(at, bones[bone.x - 1]);
            else return mul(at, world);
        }}
        technique Both {{ pass {{ VertexShader = compile vs_2_0 move(); }} }}'''
    effect, _ = D3DXCreateEffect(device, source, len(source), None, None, 0, None)
    effect.SetBool("skinned", {})
    effect.SetMatrix("bones[0]" if {} else "world", D3DXMatrixIdentity())
    with frame():
        effect.Begin(0), effect.BeginPass(0)
        draw(*wall())
        effect.EndPass(), effect.End()
    """


@pytest.mark.parametrize(
    ("is_skinned", "sets_bones", "unset"),
    [(False, False, []), (True, True, []), (True, False, ["bones"]), (False, True, ["world"])],
)
def test_only_the_matrices_of_the_branch_that_runs_must_be_set(is_skinned, sets_bones, unset, caught):
    with enable_debug_layer():
        execute(program(SWITCHED.format(is_skinned, sets_bones)))
    assert [re.sub(r".*unset-matrix: the pass uses (\w+),.*", r"\1", each) for each in messages(caught)] == unset


EFFECT = """
    source = '''
        float4 tint, glow, given = 1; float power, start; bool glows; int cull;
        float4 paint() : COLOR {{ return {}; }}
        technique T {{ pass {{ PixelShader = compile ps_2_0 paint(); {} }} }}'''
    effect, _ = D3DXCreateEffect(device, source, len(source), None, None, 0, None)
    effect.SetBool("glows", False), effect.SetFloat("start", 0)
    with frame():
        effect.Begin(0), effect.BeginPass(0)
        draw(*sprite())
        effect.EndPass(), effect.End()
    """


def unset_names(body, caught):
    with enable_debug_layer():
        execute(program(body))
    return [re.sub(r".*unset-parameter: .* uses (.*), which.*", r"\1", each) for each in messages(caught)]


@pytest.mark.parametrize(
    ("colour", "states", "unset"),
    [
        ("tint * given", "", ["tint"]),
        ("tint * power", "", ["tint and power"]),
        ("given + start", "", []),
        ("glows ? glow : given", "", []),
        ("glows ? glow : tint", "", ["tint"]),
        ("given", "FogDensity = <power>;", ["power"]),
    ],
)
def test_an_effect_parameter_that_counts_but_was_never_set(colour, states, unset, caught):
    assert unset_names(EFFECT.format(colour, states), caught) == unset


COMPILED = 'table = compile_pixel_shader("float4 tint{}; float4 main() : COLOR {{ return tint; }}"); {}'
ASSEMBLED = 'assemble("ps_2_0 def c2, 1, 1, 1, 1 mov r0, c2 m4x4 r1, r0, c4 mov oC0, r1"); {}'


@pytest.mark.parametrize(
    ("setup", "unset", "fix"),
    [
        (COMPILED.format("", ""), ["tint"], "through the constant table"),
        (COMPILED.format(" = 1", ""), ["tint"], "SetDefaults"),
        (COMPILED.format(" = 1", "table.SetDefaults(device)"), [], ""),
        (COMPILED.format("", "table.SetVector(device, 'tint', (0, 0, 0, 0))"), [], ""),
        (COMPILED.format("", "device.SetPixelShaderConstantF(0, bytes(16), 1)"), [], ""),
        (ASSEMBLED.format("device.SetPixelShaderConstantF(4, bytes(32), 2)"), ["c6 and c7"], "ConstantF"),
        (ASSEMBLED.format("device.SetPixelShaderConstantF(4, bytes(64), 4)"), [], ""),
    ],
)
def test_a_shader_constant_that_was_never_set(setup, unset, fix, caught):
    assert unset_names(f"{setup}\nwith frame(): draw(*sprite())", caught) == unset
    assert fix in "".join(messages(caught))


def test_a_constant_may_have_been_set_before_the_layer_came(caught):
    variables = execute(program(COMPILED.format("", "device.SetPixelShaderConstantF(0, bytes(16), 1)")))
    with enable_debug_layer():
        exec("with frame(): draw(*sprite())", variables)
    assert messages(caught) == []
