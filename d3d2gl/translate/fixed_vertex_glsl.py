"""Fixed-function vertex processing as GLSL."""

from d3d2gl.api.names import *
from d3d2gl.translate.keys import FixedVertexKey, LightingKey, TexcoordKey, VertexKey
from d3d2gl.translate.needs import Body, Needs
from d3d2gl.translate.templates import block, render

_GENERATED = {
    D3DTSS_TCI_CAMERASPACENORMAL: "normal",
    D3DTSS_TCI_CAMERASPACEPOSITION: "position.xyz",
    D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR: "reflect(-to_viewer, normal)",
    D3DTSS_TCI_SPHEREMAP: "sphere_map(reflect(-to_viewer, normal))",
}
_LIGHT_FUNCTIONS = {D3DLIGHT_POINT: "point", D3DLIGHT_SPOT: "spot", D3DLIGHT_DIRECTIONAL: "directional"}
_MATERIAL_PARTS = "diffuse", "ambient", "specular", "emissive"
_BLEND_INDICES = {
    D3DDECLTYPE_D3DCOLOR: "ivec4(in_blendindices0.bgra * 255.0 + 0.5)",
    D3DDECLTYPE_UBYTE4N: "ivec4(in_blendindices0 * 255.0 + 0.5)",
    # The last beta of an FVF without a D3DFVF_LASTBETA flag: four bytes in a float's place.
    D3DDECLTYPE_FLOAT1: "ivec4(floatBitsToInt(in_blendindices0.x)) >> ivec4(0, 8, 16, 24)",
}


def fog_glsl(mode: int) -> str:
    return render("fog.glsl", linear=mode == D3DFOG_LINEAR, squared=mode == D3DFOG_EXP2)


def _padded(vector: str, components: int, padding: list[str]) -> str:
    """The first components of a vector, then padding, as a vec4."""
    if components == 4:
        return vector
    head = [f"{vector}.{'xyz'[:components]}"] if components else []
    return f"vec4({', '.join([*head, *padding][: 4 - components + len(head)])})"


def _texcoord(key: TexcoordKey) -> list[str]:
    output = f"out_texcoord{key.stage}"
    source = _GENERATED[key.generation] if key.generation else f"in_{key.source}"
    if not key.components:
        return [f"{output} = vec4(0.0, 0.0, 0.0, {float(key.projected)});"]
    zeros = ["0.0"] * 3
    if key.transformed:
        # The 1 comes right after the last component, so a 2D translation lies in the matrix's third row.
        padded = _padded(source, key.components, ["1.0", *zeros])
        lines = [f"{output} = MATRIX(u_texture_matrices, {4 * key.stage}) * {padded};"]
        if key.results < 4:
            lines.append(f"{output} = {_padded(output, key.results, [*zeros[key.results :], '1.0'])};")
    else:
        lines = [f"{output} = {f'vec4({source}, 1.0)' if key.generation else source};"]
    if key.projected and key.results < 4:
        lines.append(f"{output}.w = {output}.{'xyz'[key.results - 1]};")
    return lines


def _lighting(key: LightingKey) -> str:
    material = {
        part: f"in_{source}" if source else f"RECORD({4 + index})"
        for index, (part, source) in enumerate(zip(_MATERIAL_PARTS, key.sources, strict=True))
    }
    return render(
        "lighting.glsl",
        light_count=len(key.light_types),
        lights=block([f"add_{_LIGHT_FUNCTIONS[kind]}_light({n});" for n, kind in enumerate(key.light_types)]),
        has_directional=D3DLIGHT_DIRECTIONAL in key.light_types,
        has_positional=bool(set(key.light_types) - {D3DLIGHT_DIRECTIONAL}),
        has_spot=D3DLIGHT_SPOT in key.light_types,
        has_specular=key.specular,
        **material,
    )


def _copied_outputs(fixed: FixedVertexKey, attributes: dict[str, int], varyings: tuple[str, ...]) -> list[str]:
    """Outputs that are just the vertex's own data."""
    computed = {"position0", *(f"texcoord{texcoord.stage}" for texcoord in fixed.texcoords)}
    names = {*varyings, "psize0"} - computed if fixed.pretransformed else {"color0", "color1", "psize0"}
    return [f"out_{name} = in_{name};" for name in sorted(names & attributes.keys())]


def fixed_vertex_glsl(key: VertexKey, varyings: tuple[str, ...]) -> Body:
    fixed, attributes = key.fixed, dict(key.attributes)
    assert fixed is not None
    common = {
        "copies": block(_copied_outputs(fixed, attributes, varyings)),
        "texcoords": block([line for texcoord in fixed.texcoords for line in _texcoord(texcoord)]),
        "specular_fog": fixed.fog == D3DFOG_NONE and not (fixed.pretransformed and "fog0" in attributes),
        "specular_alpha": "in_color1.a" if "color1" in attributes else "1.0",
    }
    if fixed.pretransformed:
        return Body(render("pretransformed.glsl", **common), Needs())
    glsl = render(
        "fixed_vertex.glsl",
        **common,
        weights=fixed.weights,
        indexed=fixed.indexed,
        blends=fixed.weights or fixed.indexed,
        blend_weights="in_blendweight0" if "blendweight0" in attributes else "vec4(0.0)",
        blend_indices=_BLEND_INDICES.get(attributes.get("blendindices0", -1), "ivec4(in_blendindices0)"),
        tweens=fixed.tweens,
        has_normal="normal0" in attributes,
        tweens_normal="normal1" in attributes,
        normalizes=fixed.normalizes,
        local_viewer=fixed.local_viewer,
        lighting=_lighting(fixed.lighting) if fixed.lighting else "",
        maps_sphere=any(texcoord.generation == D3DTSS_TCI_SPHEREMAP for texcoord in fixed.texcoords),
        texture_matrices=max((each.stage + 1 for each in fixed.texcoords if each.transformed), default=0),
        fog=fog_glsl(fixed.fog) if fixed.fog else "",
        range_fog=fixed.range_fog,
        scales_points=fixed.scales_points,
        clips=key.clip_planes,
    )
    return Body(glsl, Needs())
