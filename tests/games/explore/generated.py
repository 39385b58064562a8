"""Random rules, as text, with as much of Python in them as designers might use."""

import linecache
import random
from itertools import count

PRELUDE = """
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple
from oddsmith import RIVAL, Deck, chance, choose, d, draw, figures, roll, state

TABLE = {0: 3, 1: -2, 2: 2.5, 3: True}
ROWS = [[1, 2], [3, 4], [5, 6]]
NAMES = ("ann", "bob", "cy")

class Pair(NamedTuple):
    x: int
    y: int = 1

@dataclass(frozen=True)
class Hero:
    hp: int
    mana: int

def clamp(x, low=-4, high=9):
    if x < low:
        return low
    return high if x > high else x

@cache
def cached(x, y):
    return (x * 3 + y) % 5

def attack(bonus):
    total = roll(d(2)) + bonus
    while total > 3:
        total -= 3
    return total

def bump(items, at):
    items[at % len(items)] += 1
    return items

def onward(n, a):
    return 1 + other(n, a % 3)

@state
def other(n, a, *, twice=False):
    return rule(n, a, twice) if chance("1/3") else a
"""

NUMBERS = """
a | b | n | a | b | 0 | 1 | -3 | 7 | True | ts[0] | xs[-1] | len(xs) | p.x | h.hp | len(word)
{N} + {N} | {N} - {N} | {N} * {N} | {N} // -3 | {N} % -4 | -{N} | {N} // ({N} or 2) | {N} % 5
{N} & {N} | {N} ^ {N} | {N} >> 1 | {N} << 61 | {N} ** 2 | {N} * 10**18 | {N} + 2**62 | ~int({N})
abs({N}) | max({N}, {N}) | min({N}, {N}, {N}) | sum({S}) | max({S}) | min({S}) | {S}[{N} % 2]
{S}.count({N}) | ({N} if {B} else {N}) | ({N} or {N}) | ({N} and {N}) | {B} | {B} + {B}
clamp({N}) | clamp({N}, high={N}) | cached({N}, {N}) | int(TABLE.get({N}, 1)) | int({N} / 4)
ROWS[{N} % 3][{N} % 2] | sum(x * {N} for x in {S} if x > {N}) | sum(a for a in {S}) | len(set({S}))
len(str({N})) | len(f"{{{N}}}") | divmod({N}, 3)[{N} % 2] | max(Counter({S}).values())
max({S}, key=lambda x: -x * b) | (c := {N}) + c | sum(i * x for i, x in enumerate({S}))
round({N} * 0.3) | int(Fraction({N}, 3)) | near({N}) | sorted({S})[1] | xs.index(max(xs))
"""
TRUTHS = """
{N} < {N} | {N} == {N} | {N} >= {N} | {N} < {N} <= {N} | {N} in {S} | {N} not in (1, 2) | not {N}
({B} and {B}) | ({B} or {B}) | type({N}) is int | isinstance({N}, bool) | {N} is True | a > 0
word == "bob"
word < "b" | any(x > {N} for x in {S}) | all({S}) | {N} in range(3) | ts < ({N}, {N})
tuple({S}) == ts | {N} / 2 > 1 | b % 2 == 0
"""
SEQUENCES = """
ts | xs | ts | xs | ({N}, {N}) | [{N}, {N}, {N}] | sorted({S}) | sorted({S}, reverse=True)
{S}[::-1] | (*{S}, {N}) | [x + {N} for x in {S}] | tuple({S}) + ({N},) | ts[: a % 2] + ts
[x - y for x, y in zip({S}, {S})] | [x for x in {S} if x % 2] + [0, 1] | list({S}) * 2 | p
max(combinations({S}, 2))
"""
FORKS = """
roll(d(2)) | roll(d(3)) - {N} | roll(d(2 + {N} % 2)) | roll(f"d2+{{{N} % 3}}") | chance(0.25)
choose([{N}, {N}]) | choose(range(1 + {N} % 3), by=RIVAL) | choose({S}, by=n % 2) | attack({N} % 3)
sum(roll(d(2).pool(1 + n % 2))) | draw(Deck([1, 1, {N} % 3 + 0]))[0] | ({B} and roll(d(2)))
any(chance(0.5) for _ in ts) | sum(roll(d(2)) for x in ts if x > 0) | choose([roll(d(2)), {N}])
"""
STATEMENTS = """
a = {N} | b = {N} | a += {N} | b -= {N} | a, b = b, {N} | a = b = {N} | ts = tuple({S})[:2]
xs[{N} % 2] = {N} | xs[{N} % 2] += {N} | xs.append({N}) | xs.sort() | xs += [{N}] | xs = list({S})
xs[0], xs[1] = xs[1], xs[0] | a, *rest = {S} | bump(xs, {N}) | ys = xs; ys[0] = {N}
ys = bump(xs, a); ys[1] = 0 | xs.insert(0, {N}); b = xs.pop() | xs.append(a); xs.remove(a)
word = NAMES[{N} % 3] | p = p._replace(y={N}) | p = Pair({N}) | h = replace(h, hp={N})
seen = {{1: a}}; seen[b] = {N}; a = sum(seen.values()) | grid = [xs, xs]; grid[0][0] = {N}
grid = [list(ts), [0, 0]]; grid[a % 2][0] += 1; b = grid[0][0]
b = 12 // ({N} - n) | a = ts[a + n]
if {B}:\\n {X}\\nelse:\\n {X} | if {B}:\\n {X} | if {B}:\\n return {R}
for i in range({N} % 3):\\n {X} | for x in {S}:\\n if x > {N}:\\n  break\\n a += x\\nelse:\\n b += 1
for i, x in enumerate(xs):\\n xs[i] = x + {N} | for x in xs:\\n xs[-1] += 1\\n a += x
while 0 < a < 20:\\n a -= 3\\n if a % 2:\\n  continue\\n b += 1
match {S}:\\n case [0, a, *_]:\\n  b += 1\\n case [x, y] if x < y:\\n  {X}\\n case _:\\n  pass
try:\\n a = 6 // b\\nexcept ZeroDivisionError:\\n a = 0 | a = int(ts is tuple(ts))
"""
RESULTS = """
{N} | {B} | {N} / 4 | word | ({N}, word) | {C} | {C} | {C} | {C} | 1 - {C} | {N} + {C} | {C} * 0.5
({C} if {B} else {N}) | figures(x={N}) + {C} | figures({{word: {N}}}) | choose([{C}, 1 + {C}, 2])
onward(n - 1, {N}) | other(n - 1, {N} % 2, twice={B})
"""
CALLS = """
rule(n - 1, {N} % 7, clamp({N}), (ts[1], {N} % 3), word)
rule(n - 1, {N}, {B}, tuple(x % 3 for x in xs[:2]), word, p=Pair(p.x % 2, p.y % 2))
rule(n - 1, a % 5 - 2, b % 4, ts, h=Hero(h.hp % 3, {N} % 2))
"""
_GRAMMAR = {
    letter: [choice for line in text.strip().splitlines() for choice in line.split(" | ")]
    for letter, text in zip(
        "NBSFXRC", (NUMBERS, TRUTHS, SEQUENCES, FORKS, STATEMENTS, RESULTS, CALLS), strict=True
    )
}
_serial = count()


def _written(letter, rng, depth):
    choices = _GRAMMAR[letter]
    if depth <= 0:
        choices = [x for x in choices if "{" not in x] or choices
    first, *pieces = rng.choice(choices).replace("{{", "«").replace("}}}", "}»").split("{")
    for piece in pieces:
        inner = _written(piece[0], rng, depth - rng.randint(1, 2))
        indent = first.rpartition("\\n")[2]
        inner = inner.replace("\\n", "\\n" + indent) if piece[0] == "X" else f"({inner})"
        first += inner + piece[2:]
    return first.replace("}}", "»")


def source(seed):
    rng = random.Random(seed)
    lines = [_written("X", rng, 3) for _ in range(rng.randint(1, 4))]
    for name in rng.sample("ab", 2):
        lines.insert(rng.randint(0, len(lines)), f"{name} += {_written('F', rng, 2)}")
    lines += [f"if {_written('B', rng, 2)}:\\n return {_written('R', rng, 3)}"]
    lines += [f"return {_written('C', rng, 3)}"]
    body = "\n".join(lines).replace("\\n", "\n").replace("«", "{").replace("»", "}")
    return f"""{PRELUDE}
@state
def rule(n=2, a=0, b=1, ts=(1, 2), word="ann", p=Pair(0), h=Hero(2, 1)):
    def near(x):
        return abs(x - a) < 2

    if n <= 0:
        return a
    xs = [a, b, n]
    {body.replace(chr(10), chr(10) + "    ")}

def start():
    return rule(2, roll(d(5)) - 3, roll(d(2)), (roll(d(2)), 0))
"""


def loaded(text):
    """The names that some text defines, with the text kept where a notebook would keep it."""
    file, names = f"<generated {next(_serial)}>", {"__name__": __name__}
    linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    exec(compile(text, file, "exec"), names)
    return names
