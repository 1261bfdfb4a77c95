"""The least GLSL around a translation that lets a driver compile it, with no device."""


def framed(shader, translation):
    lines = ["#version 330 core", "uniform vec4 data[4];", "out vec4 result;"]
    lines += [f"vec4 in_{name} = data[0];" for name in translation.inputs]
    lines += [f"vec4 out_{name};" for name in translation.outputs]
    functions = ["vec4 constant(int i)"]
    functions += ["ivec4 int_constant(int i)"] * translation.uses_int_constants
    functions += ["bool bool_constant(int i)"] * translation.uses_bool_constants
    functions += ["mat2 bump_matrix(int s)", "vec2 bump_luminance(int s)"] * translation.uses_bump
    functions += ["vec4 pixel_position()", "float pixel_face()"] * shader.is_pixel
    for n in translation.samplers:
        functions += [f"vec4 sample{n}(vec4 c)", f"vec4 sample{n}_lod(vec4 c, float lod)"]
        if shader.is_pixel:
            functions += [f"vec4 sample{n}_bias(vec4 c, float b)", f"vec4 sample{n}_grad(vec4 c, vec4 x, vec4 y)"]
        if shader.version < (1, 4):
            functions += [f"vec4 project{n}(vec4 c)"]
    lines += [f"{function} {{ return {function.split()[0]}(data[1]); }}" for function in functions]
    total = " + ".join(f"out_{name}" for name in translation.outputs)
    lines += [
        translation.glsl,
        f"void main() {{ run_shader(); {'result' if shader.is_pixel else 'gl_Position'} = {total}; }}",
    ]
    return "\n".join(lines)


def compile_in(context, shader, translation):
    """Raises moderngl's error if the driver refuses the translation."""
    source, empty = framed(shader, translation), "#version 330 core\nvoid main() {}"
    vertex, fragment = (
        ("#version 330 core\nvoid main() { gl_Position = vec4(0); }", source) if shader.is_pixel else (source, empty)
    )
    context.program(vertex_shader=vertex, fragment_shader=fragment).release()
