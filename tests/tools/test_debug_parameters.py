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
