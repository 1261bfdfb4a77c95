"""The inspector on HLSL: the source, and what each statement computes at a pixel."""

import re

import pytest
from inspector_page import record

from d3d2gl.tools.cli import main
from d3d2gl.tools.inspector import tracing

SHADER = """\
float4 tint;
int rounds;
sampler picture;
float twice(float x) {
    return 2 * x; // <b>
}
float4 main(float2 uv : TEXCOORD0) : COLOR {
    float4 texel = tex2D(picture, uv);
    float sum = 0;
    for (int n = 0; n < rounds; n++)
        sum += twice(uv.x);
    if (uv.y > 0.9)
        sum = -1;
    float2 slope = ddx(uv);
    clip(uv.y - 0.1);
    return texel * tint * sum + slope.x;
}
"""
SCENE = f"""
table = compile_pixel_shader({SHADER!r})
table.SetVector(device, "tint", (1, 2, 3, 4)), table.SetInt(device, "rounds", 3)
device.SetTexture(0, new_texture(colour=0xFF336699))
with frame():
    draw(*sprite(0, 0))
"""


def rounded(text):
    """The rasteriser samples a thousandth of a pixel off its centre."""
    return re.sub(r"\d+\.\d+", lambda number: f"{round(float(number[0]), 2):g}", text)


def values_by_line(page):
    values = "[...row.querySelectorAll('div')].map(value => value.textContent)"
    rows = page.browser.evaluate(f"[...document.querySelectorAll('#panel tr.ran')].map(row => {values})")
    return {int(line): list(map(rounded, row)) for line, row in zip(page.texts("tr.ran .line"), rows, strict=True)}


def test_each_statements_value_stands_beside_its_line(show):
    page = show(SCENE, pixels=[(4, 8)])  # uv is (4 / 16, 8 / 16).
    values = values_by_line(page)
    assert {line: values.get(line) for line in (7, 8, 11, 12, 13, 14, 16)} == {
        7: ["uv = 0.25, 0.5"],
        8: ["texel = 0.2, 0.4, 0.6, 1"],
        11: ["sum = 0.5", "sum = 1", "sum = 1.5"],
        12: ["if: false"],
        13: None,
        14: ["slope = 0.06, 0"],
        16: ["return: 0.36, 1.26, 2.76, 6.06"],
    }
    assert rounded(page.texts("#panel .output")[0]).endswith("0.36, 1.26, 2.76, 6.06")
    assert list(map(rounded, page.texts(".calls summary"))) == [f"twice, call {n} of 3, returns 0.5" for n in (1, 2, 3)]
    page.browser.click(".calls summary")
    page.browser.wait_for("document.querySelector('.calls tr')")
    assert [values_by_line(page)[line] for line in (4, 5)] == [["x = 0.25"], ["return: 0.5"]]
    assert "    return 2 * x; // <b>" in page.texts("#panel td")


def test_a_discarded_pixel_shows_why(show):
    page = show(SCENE, pixels=[(4, 1)])
    assert page.texts("#panel .note") == ["Triangle 0 is discarded by the pixel shader."]
    assert values_by_line(page)[15] == ["clip: -0.04"]


def test_the_source_and_the_samplers_names(show):
    page = show(SCENE)
    assert [text for _, text in page.tab("shaders")] == SHADER.splitlines()[6:]
    page.browser.click("#panel details details summary")
    page.browser.wait_for("byId('panel').textContent.includes('float4 tint;')")
    page.tab("textures")
    assert page.texts("#panel h2") == ["Sampler 0, picture"]


def test_a_nan_is_highlighted_where_it_starts(show):
    source = "float4 c; float4 main() : COLOR {\n float a = c.x + 1;\n float b = c.y * c.z;\n return a + b;\n}"
    body = f"""
compile_pixel_shader({source!r}, "ps_2_0").SetVector(device, "c", (1, float("nan"), 1, 0))
with frame(): draw(*sprite())
"""
    assert show(body, pixels=[(10, 10)]).texts(".values .suspect") == ["b = nan", "return: nan, nan, nan, nan"]


@pytest.mark.parametrize(
    ("formula", "fault", "value"),
    [
        ("c.x / c.y", "divides by zero", "2.8924e+38"),
        ("saturate(c.x / c.y)", "divides by zero", "1"),
        ("normalize(c.yz).x", "normalizes a vector of zeros", "0"),
        ("log2(c.y)", "takes the logarithm of zero", "-3.40282e+38"),
    ],
)
def test_an_operation_on_zero_is_marked(show, formula, fault, value):
    source = f"float4 c; float4 main() : COLOR {{\n float a = sqrt(c.y) / c.x;\n float b = {formula};\n return a + b;}}"
    body = f"""
compile_pixel_shader({source!r}).SetVector(device, "c", (0.85, 0, 0, 0))
with frame(): draw(*sprite())
"""
    marked = show(body, pixels=[(10, 10)]).texts(".values .suspect")
    assert marked[:2] == [f"⚠ {fault}", f"b = {value}"] and len(marked) == 2 + ("e+" in value)


def test_each_call_has_its_own_lines_and_the_one_that_goes_wrong_is_open(show):
    source = """float4 c;
        float over(float x) { return 1 / x; }
        float both(float x) { return over(x) + over(x - 1); }
        float4 main() : COLOR {
            float a = both(c.x);
            float b = both(c.y);
            return both(c.z) + a + b;
        }"""
    body = f"""
compile_pixel_shader({source!r}).SetVector(device, "c", (2, 1, -1, 0))
with frame(): draw(*sprite())
"""
    page = show(body, pixels=[(10, 10)])
    assert page.texts(".calls summary") == [
        "both, call 1 of 3, returns 1.5",
        "both, call 2 of 3, returns 3.40282e+38",
        "over, call 1 of 2, returns 1",
        "over, call 2 of 2, returns 3.40282e+38",
        "both, call 3 of 3, returns -1.5",
    ]
    assert [text[:12] for text in page.texts("summary.suspect")] == ["both, call 2", "over, call 2"]


def test_a_long_loop_is_cut_short(monkeypatch):
    monkeypatch.setattr(tracing, "MOST_VALUES", 40)
    (found,) = record(SCENE.replace('"rounds", 3', '"rounds", 200'), pixels=[(4, 8)])["events"][1]["pixels"]
    (fragment,) = found["fragments"]
    assert 20 < len(fragment["steps"]) < 40 and "first 40" in fragment["note"]


@pytest.mark.parametrize("text", ["320", "1,-2", "1.5,2", "a,b"])
def test_a_wrong_pixel_is_explained(text, capsys):
    with pytest.raises(SystemExit):
        main(["inspect", __file__, f"--pixel={text}"])
    assert "such as 320,240" in capsys.readouterr().err


def test_a_draw_names_its_effect_and_only_the_uncommitted_one_is_flagged(show):
    page = show("""
        effect = new_effect()
        effect.SetTexture("skin", new_texture())
        with frame():
            effect.Begin(0), effect.BeginPass(0)
            for commit in (effect.CommitChanges, int, effect.CommitChanges):
                effect.SetMatrix("place", D3DXMatrixScaling(0.5, 0.5, 1))
                commit()
                draw(*wall())
            effect.EndPass(), effect.End()
        """)
    assert page.flagged == [3] and page.texts("#effect") == ["Effect from memory, technique Plain, pass Only"]
    assert [text.split()[:2] for _, text in page.tab("shaders")] == [["float4", "move(float4"], ["float4", "paint()"]]
