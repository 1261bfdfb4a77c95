"""Writes a random vertex shader that indexes constant arrays, beside Python that does the same."""

import random

import numpy as np

_ROWS = [[n + 1, n * n, 5 - n, n % 2] for n in range(4)]
_ORDER = [2, 0, 3, 1]


class AddressWriter:
    """Every index stays within 0 to 3. An expression reads the same in both languages."""

    def __init__(self, seed):
        self._chance = random.Random(seed)
        hlsl, python = self._block("")
        names = {"T": np.array(_ROWS), "U": _ORDER, "N": -np.array(_ORDER), "x": np.zeros(4), "i": 1, "j": 2, "k": 0}
        exec(f"{python}x += i + j * 2 + k * 3", names)
        self.expected = names["x"].tolist()
        self.inputs = {"texcoord0": [1, 2, 0, 0]}
        self.hlsl = f"""
            float4 T[4] = {{{str(sum(_ROWS, []))[1:-1]}}};
            int U[4] = {{{str(_ORDER)[1:-1]}}}, N[4] = {{{str([-n for n in _ORDER])[1:-1]}}};
            float4 main(int3 a : TEXCOORD0) : POSITION {{
                int i = a.x, j = a.y, k = a.z; float4 x = 0; {hlsl} return x + i + j * 2 + k * 3;
            }}"""

    def _index(self, depth=0):
        if depth == 2 or self._chance.random() < 0.5:
            return self._chance.choice("ijk")
        return self._chance.choice(("U[{}]", "(3 - {})", "abs({})", "(-N[{}])")).format(self._index(depth + 1))

    def _block(self, indent):
        return ["".join(side) for side in zip(*[self._statement(indent) for _ in range(4)], strict=True)]

    def _statement(self, indent):
        a, b, c = (self._index() for _ in range(3))
        if len(indent) == 2 or self._chance.random() < 0.75:
            name = self._chance.choice("ijk")
            moved = f"x += T[{name}] * 2; {name} = 3 - {name}; x += T[{name}]"
            text = self._chance.choice(
                (f"x += T[{a}] - T[{b}]", f"x = T[{a}] * T[{b}] + T[{c}] - x", f"{name} = {a}", moved)
            )
            return f"{text};\n", f"{indent}{text}\n"
        hlsl, python = self._block(indent + " ")
        if self._chance.random() < 0.5:
            return f"[branch] if ({a} > 1) {{ {hlsl} }}", f"{indent}if {a} > 1:\n{python}"
        n = f"n{len(indent)}"
        return f"[loop] for (int {n} = 0; {n} < 3; {n}++) {{ {hlsl} }}", f"{indent}for _ in range(3):\n{python}"
