"""How far a loop with an endless counter must be followed, as in `return rolls > 10`.

Let m_t(s) be the chance of being in state s after t steps, so that m_(t+1)(s') is the sum over s
of m_t(s) P(s, s'). Every option of a choice counts as certain, which bounds m_t under any play.
Once the sum of m_t is negligible, the states met so far are all that matter.
"""

from collections import defaultdict
from math import log10
from operator import truediv
from typing import Any

from oddsmith.rules.long_paths import FADED, NEGLIGIBLE, size_of
from oddsmith.rules.loops.outside import Outside
from oddsmith.rules.loops.reading.obstacles import cannot_merge, kept_outside
from oddsmith.rules.mistakes import definition
from oddsmith.rules.replay import Replay, replaying
from oddsmith.rules.states import Call, Part, Placeholder, Rule, state_key
from oddsmith.rules.trees import ends, ways_of

Key = tuple[Rule, Any]

_SPARE_MOVES = 20_000
_SETTLED = 1e-12  # the most that the last steps may add to the average


class Survey:
    """A look along a game's likeliest paths."""

    def __init__(self, start: Call, outside: Outside) -> None:
        self._start, self._outside = start, outside
        first = start.rule, state_key(start.values)
        self.calls: dict[Key, Call] = {first: start}
        self.followed: dict[Key, tuple[dict[Key, float], float]] = {}
        self.hidden = False
        self._chances = {first: 1.0}
        self._gains: list[float] = []  # the most that each step added to the average
        self._moves = 0.0

    @property
    def has_faded(self) -> bool:
        """Whether some states are still unseen, and play hardly ever gets to them."""
        is_whole = len(self.followed) == len(self.calls)
        has_parts = any(type(rule) is Part for rule, _ in self.calls)
        return not (is_whole or has_parts) and sum(self._chances.values()) < NEGLIGIBLE

    @property
    def is_growing(self) -> bool:
        """Whether the results grow as fast as their chances fade."""
        return max(self._gains[-1 - len(self._gains) // 10 :]) > _SETTLED

    def go_on(self, pace: int) -> None:
        """It gives up unless what is still in play shrinks tenfold for every `pace` moves."""
        with replaying() as replay:
            while len(self.followed) < len(self.calls) and not replay.hidden:
                left = sum(self._chances.values())
                if left < FADED or (left < NEGLIGIBLE and self._moves > _SPARE_MOVES):
                    break
                if not self._step(replay, pace * (0.2 - log10(min(left, 1)))):
                    break
            self.hidden = replay.hidden
        self.check_outside()

    def _step(self, replay: Replay, moves: float) -> bool:
        after: dict[Key, float] = defaultdict(float)
        gain = 0.0
        for key, chance in self._chances.items():
            if self._moves > moves:
                return False
            if key not in self.followed:
                self._follow(key, replay)
            onward, size = self.followed[key]
            self._moves += len(onward) / 30
            gain += chance * size if chance else 0
            for target, p in onward.items():
                after[target] += chance * p
        self._chances = {key: min(chance, 1.0) for key, chance in after.items()}
        self._gains.append(gain)
        return True

    def _follow(self, key: Key, replay: Replay) -> None:
        try:
            trace = replay.trace(*self.calls[key], cut=True)
        finally:
            if (count := len(self.followed)) & (count - 1) == 0:
                self.check_outside()
        onward: dict[Key, float] = defaultdict(float)
        size = 0.0
        for result, path in ends(trace):
            chance = truediv(*ways_of(path))
            if type(result) is Placeholder:
                self.calls.setdefault(target := (result.rule, result.key), result.call)
                onward[target] += chance * max(1.0, size_of(result.scale))
            size += chance * size_of(result.shift if type(result) is Placeholder else result)
        self.followed[key] = onward, size
        self._moves += len(trace.results)

    def check_outside(self) -> None:
        if name := self._outside.changed():
            raise cannot_merge(kept_outside(name), definition(self._start.rule))
