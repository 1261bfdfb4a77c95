"""Writes seeded vector code twice, as HLSL and for numpy. Its swizzles, masks and loops strain register allocation."""

import random

import numpy as np

_UNIFORMS = {"p": [2, -1, 0.5, 3], "q": [-2, 1, 1.5, 0]}
_TABLE = [[1, 2, 3, 4], [-1, 0.5, 2, 0], [3, -2, 1, 1], [0, 1, -3, 2]]
_HEAD = """float4 p = {2, -1, 0.5, 3}, q = {-2, 1, 1.5, 0};
float4 k[4] = {1, 2, 3, 4, -1, 0.5, 2, 0, 3, -2, 1, 1, 0, 1, -3, 2};
int n = 2; bool on = true, off = false;"""
_FORMULAS = {
    "{} + {}": lambda x, y: x + y,
    "{} - {}": lambda x, y: x - y,
    "{} * {}": lambda x, y: x * y,
    "{} * {} + {}": lambda x, y, z: x * y + z,
    "-{}": lambda x: -x,
    "abs({})": abs,
    "floor({})": np.floor,
    "saturate({})": lambda x: x.clip(0, 1),
    "min({}, {})": np.minimum,
    "max({}, {})": np.maximum,
    "lerp({}, {}, {})": lambda x, y, share: x + (y - x) * share,
    "{} > {} ? {} : {}": lambda x, y, z, w: np.where(x > y, z, w),
    "step({}, {})": lambda x, y: 1.0 * (y >= x),
    "dot({}, {}) + {}": lambda x, y, z: x @ y + z,
}


class VectorWriter:
    """Variables are kept to quarters between -4 and 4, so that both languages compute exactly."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self.inputs = {name: [self._random.randint(-8, 8) / 4 for _ in range(4)] for name in "ab"}
        text, run = self._block(8, 0)
        self.hlsl = f"""{_HEAD} float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {{
            float4 u = a * 2, v = b.wzyx, w = 1; {text} return u + v.yzwx * 16 + w * 256; }}"""
        values = {name: np.array(each, float) for name, each in (self.inputs | _UNIFORMS).items()}
        values |= {"u": values["a"] * 2, "v": values["b"][::-1].copy(), "w": np.ones(4)}
        run(values)
        self.expected = (values["u"] + np.roll(values["v"], -1) * 16 + values["w"] * 256).tolist()

    def _block(self, length, depth):
        texts, runs = zip(*(self._statement(depth) for _ in range(length)), strict=True)
        return "\n".join(texts), lambda values: [run(values) for run in runs]

    def _statement(self, depth):
        chance = self._random
        if depth < 2 and chance.random() < 0.2:
            text, run = self._block(chance.randint(1, 3), depth + 1)
            heading, rounds = chance.choice((
                (f"for (int i{depth} = 0; i{depth} < n; i{depth}++)", lambda _: 2),
                (f"for (int i{depth} = 0; i{depth} < n; i{depth}++)", lambda _: 2),
                ("if (on)", lambda _: 1),
                ("if (off)", lambda _: 0),
                ("[branch] if (u.x > v.y)", lambda values: int(values["u"][0] > values["v"][1])),
            ))  # fmt: skip
            return f"{heading} {{ {text} }}", lambda values: [run(values) for _ in range(rounds(values))]
        name, mask = chance.choice("uvw"), chance.sample(range(4), chance.randint(1, 4))
        mask = sorted(mask) if chance.random() < 0.6 else mask
        text, compute = self._value(len(mask), depth := chance.randint(0, 2))

        def assign(values):
            values[name][mask] = np.floor(compute(values).clip(-4, 4) * 4) / 4 if depth else compute(values)

        text = f"floor(clamp({text}, -4, 4) * 4) / 4" if depth else text
        return f"{name}.{_letters(mask)} = {text};", assign

    def _value(self, size, depth):
        chance = self._random
        if depth and chance.random() < 0.8:
            form, function = chance.choice(list(_FORMULAS.items()))
            texts, parts = zip(*(self._value(size, depth - 1) for _ in range(form.count("{}"))), strict=True)
            return f"({form.format(*texts)})", lambda values: function(*(part(values) for part in parts))
        kind = chance.random()
        if size > 1 and kind < 0.25:
            cut = chance.randrange(1, size)
            (left, first), (right, second) = self._value(cut, depth), self._value(size - cut, depth)
            return f"float{size}({left}, {right})", lambda values: np.append(first(values), second(values))
        if kind < 0.4:
            numbers = np.array([chance.choice((0, 1, 1, -1, 2, 0.5, 3)) for _ in range(size)], float)
            return f"({_constructor(numbers)})", lambda _: numbers
        order = chance.choice((list(range(size)), [chance.randrange(4)] * size, chance.choices(range(4), k=size)))
        name, lane = chance.choice("uuvvwwabpq"), chance.randrange(4)
        if kind < 0.5:
            text = f"k[clamp({name}.{_letters([lane])}, 0, 3)].{_letters(order)}"
            return text, lambda values: np.array(_TABLE, float)[int(values[name][lane].clip(0, 3))][order]
        return f"{name}.{_letters(order)}", lambda values: values[name][order]


def _letters(components):
    return "".join("xyzw"[component] for component in components)


def _constructor(numbers):
    return f"float{len(numbers) if len(numbers) > 1 else ''}({', '.join(map(str, numbers))})"
