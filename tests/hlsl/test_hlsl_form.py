"""The intermediate form can be printed, and its validator names the rule that is broken."""

import pytest
from hlsl.running import Checks, compiled

from d3d2gl.hlsl.dump import dump
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.validator import BrokenRule, validate

SOURCE = """float4 tint; int n; float4 main(float4 t : TEXCOORD) : COLOR {
    float x = frac(t.x);
    for (int i = 0; i < n; i++) x = x * tint.y - t.w;
    return float4(x, t.yzw); }"""


def final_code():
    class Keeper(Checks):
        def after_pass(self, name, code):
            self.code = code

    compiled(SOURCE, checks=(keeper := Keeper()))
    return keeper.code


def test_the_dump_shows_instructions_loops_and_lines():
    assert [" ".join(line.split()) for line in dump(final_code()).splitlines()] == [
        "ps_3_0 main",
        "%0 = frc TEXCOORD0.x // line 2",
        "repeat n while 1",
        "%1 = carried %0, %2 // line 3",
        "%2 = mad %1, tint.y, -TEXCOORD0.w // line 3",
        "end",
        "COLOR0 = (%1 TEXCOORD0.y TEXCOORD0.z TEXCOORD0.w)",
    ]


def _read_the_body(code, first, loop):
    code.outputs[0].values = (*loop.body[0].results, *code.outputs[0].values[1:])


@pytest.mark.parametrize(
    ("damage", "rule"),
    [
        (lambda code, first, loop: code.block.reverse(), "read after it is made"),
        (_read_the_body, "not outside its loop"),
        (lambda code, first, loop: code.block.append(first), "made once"),
        (lambda code, first, loop: setattr(first, "op", Op.ABS), "knows its instruction"),
        (lambda code, first, loop: setattr(first, "within", loop), "knows the branch or loop"),
        (lambda code, first, loop: setattr(first.results[0], "operands", ()), "number of operands"),
        (lambda code, first, loop: setattr(first.results[0], "uses", 2), "count of uses"),
    ],
)
def test_the_validator_names_the_broken_rule(damage, rule):
    validate(code := final_code())
    damage(code, *code.block)
    with pytest.raises(BrokenRule, match=rule):
        validate(code)
