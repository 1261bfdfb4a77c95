"""The texture stage cascade, against the formulas of Microsoft's D3DTEXTUREOP and D3DTA pages in numpy."""

import random
from types import SimpleNamespace

import pytest
from drawing import *

import d3d2gl

DIFFUSE, SPECULAR, FACTOR = 0xB0D04070, 0x60305890, 0x48A0C828
TEXELS = 0x90C89838, 0x3858B0E0, 0xD0A06888
CONSTANTS = 0x7020E0B0, 0xC89018D8, 0x28E87850


def numbers(color):
    """Red, green, blue and alpha."""
    return np.roll(channels(color), -1) / 255


def blend(first, second, alpha):
    return first * alpha + second * (1 - alpha)


#: From arguments 0 to 2, and the stage's other inputs.
FORMULAS = {
    "SELECTARG1": lambda a0, a1, a2, s: a1,
    "SELECTARG2": lambda a0, a1, a2, s: a2,
    "MODULATE": lambda a0, a1, a2, s: a1 * a2,
    "MODULATE2X": lambda a0, a1, a2, s: 2 * a1 * a2,
    "MODULATE4X": lambda a0, a1, a2, s: 4 * a1 * a2,
    "ADD": lambda a0, a1, a2, s: a1 + a2,
    "ADDSIGNED": lambda a0, a1, a2, s: a1 + a2 - 0.5,
    "ADDSIGNED2X": lambda a0, a1, a2, s: 2 * (a1 + a2 - 0.5),
    "SUBTRACT": lambda a0, a1, a2, s: a1 - a2,
    "ADDSMOOTH": lambda a0, a1, a2, s: a1 + a2 - a1 * a2,
    "BLENDDIFFUSEALPHA": lambda a0, a1, a2, s: blend(a1, a2, s.DIFFUSE[3]),
    "BLENDTEXTUREALPHA": lambda a0, a1, a2, s: blend(a1, a2, s.TEXTURE[3]),
    "BLENDFACTORALPHA": lambda a0, a1, a2, s: blend(a1, a2, s.TFACTOR[3]),
    "BLENDCURRENTALPHA": lambda a0, a1, a2, s: blend(a1, a2, s.CURRENT[3]),
    "BLENDTEXTUREALPHAPM": lambda a0, a1, a2, s: a1 + a2 * (1 - s.TEXTURE[3]),
    "MULTIPLYADD": lambda a0, a1, a2, s: a0 + a1 * a2,
    "LERP": lambda a0, a1, a2, s: blend(a1, a2, a0),
}
COLOR_FORMULAS = FORMULAS | {
    "MODULATEALPHA_ADDCOLOR": lambda a0, a1, a2, s: a1 + a1[3] * a2,
    "MODULATECOLOR_ADDALPHA": lambda a0, a1, a2, s: a1 * a2 + a1[3],
    "MODULATEINVALPHA_ADDCOLOR": lambda a0, a1, a2, s: (1 - a1[3]) * a2 + a1,
    "MODULATEINVCOLOR_ADDALPHA": lambda a0, a1, a2, s: (1 - a1) * a2 + a1[3],
    "DOTPRODUCT3": lambda a0, a1, a2, s: np.full(4, (2 * a1[:3] - 1) @ (2 * a2[:3] - 1)),
}
SOURCES = "DIFFUSE", "CURRENT", "TEXTURE", "TFACTOR", "SPECULAR", "TEMP", "CONSTANT"
MODIFIERS = "", " COMPLEMENT", " ALPHAREPLICATE", " COMPLEMENT ALPHAREPLICATE"


def stage(color, color_arguments, alpha="SELECTARG1", alpha_arguments=("CURRENT",) * 3, result="CURRENT"):
    return SimpleNamespace(color=(color, color_arguments), alpha=(alpha, alpha_arguments), result=result)


def argument(words, inputs):
    source, *modifiers = words.split()
    value = getattr(inputs, source)
    value = np.full(4, value[3]) if "ALPHAREPLICATE" in modifiers else value
    return 1 - value if "COMPLEMENT" in modifiers else value


def by_the_formulas(stages, adds_specular=False):
    s = SimpleNamespace(DIFFUSE=numbers(DIFFUSE), SPECULAR=numbers(SPECULAR), TFACTOR=numbers(FACTOR))
    s.CURRENT, s.TEMP = s.DIFFUSE, np.zeros(4)
    for each, texel, constant in zip(stages, TEXELS, CONSTANTS, strict=False):
        s.TEXTURE, s.CONSTANT = numbers(texel), numbers(constant)
        color, alpha = (
            COLOR_FORMULAS[name](*(argument(words, s) for words in arguments), s)
            for name, arguments in (each.color, each.alpha)
        )
        setattr(s, each.result, np.clip([*color[:3], (color if each.color[0] == "DOTPRODUCT3" else alpha)[3]], 0, 1))
    return np.clip(s.CURRENT + adds_specular * s.SPECULAR * (1, 1, 1, 0), 0, 1)


def set_stages(device, stages):
    render_states(device, TEXTUREFACTOR=FACTOR)
    for index, each in enumerate(stages):
        device.SetTexture(index, new_texture(device, [[TEXELS[index]]]))
        states = {"CONSTANT": CONSTANTS[index], "RESULTARG": getattr(D3DTA, each.result)}
        for part, (name, arguments) in ("COLOR", each.color), ("ALPHA", each.alpha):
            states[f"{part}OP"] = getattr(d3d2gl, f"D3DTOP_{name}")
            for number, words in enumerate(arguments):
                states[f"{part}ARG{number}"] = sum(getattr(D3DTA, word) for word in words.split())
        stage_states(device, index, **states)


def drawn(device):
    """In a float target, which clamps nothing itself."""
    device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_A32B32G32R32F))
    draw(device, COLORED | D3DFVF_SPECULAR, [(corner, DIFFUSE, SPECULAR) for corner in quad()])
    return surface_to_array(device, floats=True)[8, 8]


def check(device, *stages, adds_specular=False):
    set_stages(device, stages)
    render_states(device, SPECULARENABLE=adds_specular)
    assert drawn(device) == pytest.approx(by_the_formulas(stages, adds_specular), abs=2e-3)


#: It makes CURRENT differ from DIFFUSE in every channel.
FIRST = stage("SELECTARG1", ("TEXTURE",) * 3, "SELECTARG1", ("TEXTURE",) * 3)


@pytest.mark.parametrize("name", COLOR_FORMULAS)
def test_each_operation(device, name):
    arguments = ("SPECULAR", "CONSTANT", "TEXTURE") if name == "DOTPRODUCT3" else ("SPECULAR", "TEXTURE", "TFACTOR")
    arguments = (*arguments[:2], "TEXTURE COMPLEMENT") if name == "DOTPRODUCT3" else arguments
    alpha = name if name in FORMULAS else "SELECTARG2"
    check(device, FIRST, stage(name, arguments, alpha, ("TEXTURE", "SPECULAR", "TFACTOR")))


@pytest.mark.parametrize("name", ["BLENDTEXTUREALPHA", "BLENDTEXTUREALPHAPM", "BLENDFACTORALPHA"])
def test_an_operation_reads_its_weight_though_no_argument_names_it(device, name):
    check(device, stage(name, ("DIFFUSE", "SPECULAR", "DIFFUSE")))


@pytest.mark.parametrize("source", SOURCES)
def test_each_argument_with_its_modifiers(device, source):
    to_temp = stage("MODULATE", ("TEXTURE", "TEXTURE", "DIFFUSE"), "SELECTARG1", ("TEXTURE",) * 3, result="TEMP")
    colors, alphas = (source + MODIFIERS[3], source, source + MODIFIERS[2]), (source, source + MODIFIERS[1], source)
    check(device, FIRST, to_temp, stage("LERP", colors, "SELECTARG1", alphas))


def test_temp_starts_at_zero_and_current_as_the_diffuse_colour(device):
    check(device, stage("SUBTRACT", ("TEMP", "CURRENT", "TEMP"), "ADD", ("TEMP", "CURRENT", "TEMP")))


@pytest.mark.parametrize("first", ["ADD", "SUBTRACT"])
def test_each_stage_is_clamped(device, first):
    both = "TEMP", "TEXTURE", "DIFFUSE"
    check(device, stage(first, both, first, both), stage("LERP", ("TFACTOR", "CURRENT", "SPECULAR")))


@pytest.mark.parametrize("seed", range(12))
def test_random_cascades(device, seed):
    dice = random.Random(seed)

    def operation(formulas):
        return dice.choice(list(formulas)), [dice.choice(SOURCES) + dice.choice(MODIFIERS) for _ in range(3)]

    results = dice.choice(["CURRENT", "TEMP"]), dice.choice(["CURRENT", "TEMP"]), "CURRENT"
    stages = [stage(*operation(COLOR_FORMULAS), *operation(FORMULAS), result) for result in results]
    check(device, *stages, adds_specular=seed % 2)


def test_specular_is_added_last_clamped_and_not_to_alpha(device):
    check(device, FIRST, adds_specular=True)
    check(device, stage("SELECTARG1", ("DIFFUSE",) * 3), adds_specular=True)


def test_a_disabled_stage_ends_the_cascade(device):
    set_stages(device, [FIRST, FIRST, FIRST])
    stage_states(device, 1, COLOROP=D3DTOP_DISABLE)
    assert drawn(device) == pytest.approx(numbers(TEXELS[0]), abs=1e-3)


def test_a_disabled_alpha_operation_keeps_the_alpha(device):
    set_stages(device, [FIRST, FIRST])
    stage_states(device, 1, ALPHAOP=D3DTOP_DISABLE)
    assert drawn(device) == pytest.approx([*numbers(TEXELS[1])[:3], numbers(TEXELS[0])[3]], abs=1e-3)


def test_without_a_texture_its_alpha_is_the_current_one(device):
    set_stages(device, [FIRST, stage("SELECTARG1", ("TFACTOR",) * 3, "MODULATE", ("TEXTURE",) * 3)])
    device.SetTexture(1, None)
    assert drawn(device) == pytest.approx([*numbers(FACTOR)[:3], numbers(TEXELS[0])[3]], abs=1e-3)


def test_vertices_without_colours_are_white_with_no_highlight(device):
    set_stages(device, [stage("SUBTRACT", ("DIFFUSE", "DIFFUSE", "SPECULAR"))])
    draw(device, D3DFVF_XYZRHW, quad())
    assert pixel(device) == WHITE
