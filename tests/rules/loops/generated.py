"""Random rules with finite loops, small enough to be checked by following every path."""

from random import Random

HEAD = """
from collections import Counter
from itertools import count
from oddsmith import RIVAL, chance, choose, d, roll

LIMIT = 2

class Box:
    def __init__(self, n):
        self.n = n

    def fill(self, times):
        for _ in range(times):
            self.n += roll(d(2))
        return self.n

def streak(most, xs=None):
    n = 0
    while n < most and chance("1/2"):
        n += 1
        if xs:
            xs[0] += 1
    return n

def pair(a):
    t = 0
    for i in range(2):
        t += 1
        if roll(d(2)) == 1:
            return a + i, t
    return a, t

def pick(a):
    b = a + 1
    return choose([b, 2 - a])

def apply(f, times):
    for _ in range(times):
        if chance("1/3"):
            return f(1)
    return f(0)

def rule(p=2):
    a, b, t, u = 0, 1, 0, 0
    xs, bag, seen, box = [0, 1], Counter(), set(), Box(0)
    ys = xs
    zs = [2]

    def bump(by=1):
        nonlocal u
        u += by
        return u

    def inner():
        nonlocal a
        for k in (1, 2):
            if chance("1/2"):
                a += k
                return k
        return b
"""

FORKS = [
    "roll(d(2))",
    "roll(d(2))",
    'chance("1/3")',
    "choose([0, 1])",
    "choose([1, 2], by=RIVAL)",
    "streak(2)",
    "streak(1, ys)",
    "pick(a)",
    "inner()",
    "box.fill(1)",
    "apply(lambda x: x + p, 1)",
    "sum(streak(1) for _ in range(2))",
    "sum(roll(d(2)) * i for i in (1, 2) if i != b)",
    "max(streak(1) + i for i in xs[:2])",
    "any(streak(1) for _ in 'ab')",
    "[streak(1) for _ in range(1)][0]",
    "(b := roll(d(2)))",
]
QUIET = ["a", "b", "1", "p", "LIMIT", "xs[0]", "ys[-1]", "sum(zs)", "zs[0]", "len(seen)", "box.n"]
QUIET += ["bag[1]", "bump()", "next(iter(bag), 0)", "max(xs, key=lambda x: x * a)", "t"]
SIMPLE = [
    "a = {}",
    "a += {}",
    "b = {}",
    "t += {}",
    "t += {}",
    "t -= 2 * {}",
    "t = t + {}",
    "t += u; u = {}",
    "t, u = u, t + {}",
    "u += {}",
    "bump({})",
    "xs[0] += {}",
    "xs[a % 2] = {}",
    "ys.append({})",
    "zs.append({})",
    "zs += [{}]",
    "ys = [{}, 1]",
    "ys = zs; a = {}",
    "bag[{}] += 1",
    "seen.add({})",
    "box.n = {}",
    "a, u = pair({})",
]
SOURCES = ["_ in range(2)", "i in range(1, 3)", "i in range(b % 3)", "a in (2, 1)", "b in xs[:2]"]
SOURCES += [
    "i, b in enumerate(pool)",
    "a, i in zip(pool, 'ab')",
    "b in reversed(pool)",
    "b in pool",
]
RESULTS = ["t", "t", "t + a", "2 * t - u", "t / 2 + u * p", "t if a else u", "t > 1", "0", "t * b"]
RESULTS += ["t + sum(xs) + zs[-1]", "t + box.n + max(bag.values(), default=0)", "t + (xs is ys)"]


class Writer:
    def __init__(self, seed):
        self.random, self.forks_left, self.loops = Random(seed), 3, 0

    def value(self, depth=0):
        pick, luck = self.random.choice, self.random.random()
        if luck < 0.35 and self.forks_left:
            self.forks_left -= 1
            return pick(FORKS)
        if luck < 0.75 or depth > 1:
            return pick(QUIET)
        form = pick(["({} + {})", "({} and {})", "({} or {})", "({} if {} else 2)", "({} < {})"])
        return form.format(self.value(depth + 1), self.value(depth + 1))

    def block(self, depth, in_loop):
        lines = [
            x for _ in range(self.random.randint(1, 3)) for x in self.statement(depth, in_loop)
        ]
        return [f"    {line}" for line in lines]

    def statement(self, depth, in_loop):
        pick, luck = self.random.choice, self.random.random()
        if luck < 0.15 and depth < 3:
            return self.loop(depth, in_loop)
        if luck < 0.25 and depth < 3:
            lines = [f"if {self.value()}:", *self.block(depth + 1, in_loop)]
            return lines + (["else:", *self.block(depth + 1, in_loop)] if luck < 0.2 else [])
        if luck < 0.38:
            ways = [f"return {pick(RESULTS)}", *["break", "continue"] * in_loop]
            return [f"if {self.value()} == 1:", f"    {pick(ways)}"]
        return [pick(SIMPLE).format(self.value())]

    def loop(self, depth, in_loop):
        self.loops += 1
        n, luck = f"n{self.loops}", self.random.random()
        if luck < 0.5:
            lines = ["pool = [1, 2]", f"for {self.random.choice(SOURCES)}:", "    pool[1] = a"]
        elif luck < 0.6:
            lines = [f"for {n} in count(1):", f"    if {n} > 2: break"]
        else:
            lines = [f"{n} = 0", f"while {n} < 2 and {self.value()} != 2:", f"    {n} += 1"]
        if depth == 1 and self.forks_left:
            self.forks_left -= 1
            lines.append("    " + self.random.choice(SIMPLE).format(self.random.choice(FORKS)))
        lines += self.block(depth + 1, True)
        if self.random.random() < 0.2:
            lines += ["else:", *self.block(depth + 1, in_loop)]
        return lines


def rule_text(seed):
    writer = Writer(seed)
    lines = [*writer.loop(1, False), *writer.statement(1, False)]
    lines.append(f"return {writer.random.choice(RESULTS)}")
    return HEAD + "".join(f"    {line}\n" for line in lines)
