"""Writes seeded programs twice, as HLSL and as Python, with nested branches, loops, jumps and calls."""

import random

_VARIABLES = ("a", "b", "c", "g[0]", "g[1]")


class Writer:
    """Every number stays whole and small, so that both languages compute exactly."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self._functions = 0
        self._counters = 0
        self.hlsl = ["int n; bool flag; static float g[2]; float wrap(float x) { return x - 8 * floor(x / 8); }"]
        self.python = ["g = [0, 0]", "def wrap(x): return x % 8"]
        for number in range(3):
            self._emit(f"float f{number}(float a, float b, inout float c) {{", f"def f{number}(a, b, c):", 0)
            self._block(1, ())
            self._return(1, ())
            self.hlsl.append("}")
            self._functions += 1
        self.hlsl.append(
            "float3 start; float4 result(float4 t) { float c = start.z; float r = f2(start.x, start.y, c);"
        )
        self.hlsl.append("return float4(r, c, g[0], g[1]); }")

    def expected(self, start, n, flag):
        names = {"n": n, "flag": flag}
        exec("\n".join(self.python), names)
        return [*names["f2"](*start), *names["g"]]

    def _emit(self, hlsl, python, depth):
        self.hlsl.append(hlsl)
        self.python += ["    " * depth + line for line in python.splitlines()]

    def _value(self, counters):
        terms = [self._random.choice((*_VARIABLES, *counters, "1", "3")) for _ in range(2)]
        return f"wrap({terms[0]} {self._random.choice('+-*')} {terms[1]} + {self._random.randrange(8)})"

    def _condition(self, counters):
        comparison = self._random.choice(("<", ">=", "==", "!="))
        return self._random.choice(("flag", *[f"{self._value(counters)} {comparison} {self._value(counters)}"] * 4))

    def _return(self, depth, counters):
        self._emit(f"return {(value := self._value(counters))};", f"return {value}, c", depth)

    def _block(self, depth, counters):
        for _ in range(self._random.randint(1, 3) + (depth == 1)):
            self._statement(depth, counters)

    def _statement(self, depth, counters):
        choose = self._random.choice
        kind = choose(
            ("set", "set", "swap", "call", "element", *("if", "if", "jump", "jump", "loop", "loop") * (depth < 4))
        )
        target = choose(_VARIABLES)
        if kind == "swap":
            self._emit(f"{{ float t = a; a = {target}; {target} = t; }}", f"a, {target} = {target}, a", depth)
        elif kind == "call" and self._functions and not counters[1:]:
            name, value = f"f{self._random.randrange(self._functions)}", self._value(counters)
            self._emit(f"a = {name}({value}, c, b);", f"a, b = {name}({value}, c, b)", depth)
        elif kind == "element":
            line = f"g[{self._value(counters)} < 4] = {self._value(counters)}"
            self._emit(f"{line};", line, depth)
        elif kind in ("if", "jump"):
            self._if(depth, counters, kind == "jump")
        elif kind == "loop" and not counters[1:]:
            self._loop(depth, counters)
        else:
            self._emit(f"{target} = {(value := self._value(counters))};", f"{target} = {value}", depth)

    def _if(self, depth, counters, jumps):
        hint, condition = self._random.choice(("", "[branch]", "[flatten]")), self._condition(counters)
        self._emit(f"{hint} if ({condition}) {{", f"if {condition}:", depth)
        self._statement(depth + 1, counters)
        if jumps and (jump := self._random.choice(("return", *("break", "continue") * 2 * bool(counters)))) != "return":
            self._emit(f"{jump};", jump, depth + 1)
        elif jumps:
            self._return(depth + 1, counters)
        if self._random.random() < 0.4:
            self._emit("} else {", "else:", depth)
            self._block(depth + 1, counters)
        self.hlsl.append("}")

    def _loop(self, depth, counters):
        self._counters += 1
        i, bound = f"i{self._counters}", self._random.choice(("2", "3", "n", "n + 1"))
        hint = self._random.choice(("", "[loop]", "[unroll]"))
        if self._random.random() < 0.7:
            self._emit(f"{hint} for (int {i} = 0; {i} < {bound}; {i}++) {{", f"for {i} in range({bound}):", depth)
        else:
            self._emit(f"int {i} = 0; {hint} while ({i}++ < {bound}) {{", f"for {i} in range(1, {bound} + 1):", depth)
        self._block(depth + 1, (*counters, i))
        self.hlsl.append("}")
