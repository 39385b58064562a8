"""Whole races by brute force: every state in a dict, and every path of a turn replayed by hand.

The abilities are written once, against a `table` of verbs. The product gets the real verbs, and
the brute force its own, so the two share the rules of the game and no code that solves it.
"""

from types import SimpleNamespace

import oddsmith

SIDES = 3
TIE = 1e-11


def _abilities(table):  # noqa: C901
    def plain(move):
        return move()

    def picker(move):
        return table.choose([move(), move()])

    def chaser(move, me, rivals):
        return move() + (1 if me < max(rivals) else 0)

    def closer(move, me, track):
        return move() + (track - me) % 3 - 1

    def pusher(move, rivals):
        rolled = move()
        if rolled == 1:
            table.shove(rivals.index(max(rivals)), -2)
        return rolled

    def tower(move, me, rivals):
        table.shove(-1, 1)
        rolled = move()
        return rolled + sum(me < rival <= me + rolled for rival in rivals)

    def swapper(move, rivals):
        rolled = move()
        if rolled == 1 and (rival := table.choose([None, *range(len(rivals))])) is not None:
            table.swap(rival)
        return rolled

    def doubler(move):
        return 2 * move() if table.spend() else move()

    def heckler(move):
        rolled = move()
        return move() if table.spend() else rolled

    def tripper(move, me, rivals, mover):
        rolled = move()
        if rolled == 3 and rivals[mover] >= me:
            table.shove(mover, -1)
        return rolled

    every = plain, picker, chaser, closer, pusher, tower, swapper, doubler, heckler, tripper
    return {function.__name__: function for function in every}


TOKENS = {"doubler": 1, "heckler": 1}
ON_RIVALS = ("heckler", "tripper")
CAST = {
    name: oddsmith.ability(tokens=TOKENS.get(name), on="rivals" if name in ON_RIVALS else "me")(f)
    for name, f in _abilities(oddsmith).items()
}


class _ForkError(Exception):
    """The path so far has run out, at a roll (by None) or a choice among this many."""


class WholeRace:
    """A state is the seat to move, and the spaces, missed turns and tokens of every team."""

    def __init__(self, teams, track, board=None, landing=None, at_random=()):
        self.teams, self.track, self.at_random = teams, track, at_random
        self.board, self.landing = board or {}, landing
        self.verbs = SimpleNamespace()
        self.abilities = _abilities(self.verbs)
        tokens = tuple(tuple(TOKENS.get(name, 0) for name in team) for team in teams)
        zeros = (0,) * len(teams)
        self.starts = [(seat, zeros, zeros, tokens) for seat in range(len(teams))]
        self.trees, waiting = {}, list(self.starts)
        while waiting:
            if (state := waiting.pop()) not in self.trees:
                self.trees[state] = self._tree(state, (), waiting)
        self.values = dict.fromkeys(self.trees, [0.0] * len(teams))
        order = sorted(self.trees, key=lambda state: -sum(state[1]))
        for _ in range(400):
            before = dict(self.values)
            for state in order:
                self.values[state] = self._worth(self.trees[state])
            if all(
                abs(a - b) < 1e-13
                for s in order
                for a, b in zip(before[s], self.values[s], strict=True)
            ):
                break

    def wins(self, first=0):
        return self.values[self.starts[first]]

    def rounds_and_upset(self):
        """The mean rounds, and the chance that the first to reach halfway loses."""
        going, rounds, upset = {(self.starts[0], None, 1): 1.0}, 0.0, 0.0
        while going:
            onward = {}
            for (state, leader, round_), chance in going.items():
                for end, share in self._ends(self.trees[state], chance):
                    seats = [(state[0] + k) % len(self.teams) for k in range(len(self.teams))]
                    ahead = max(seats, key=lambda seat, end=end: end[1][seat])
                    first = ahead if leader is None and 2 * end[1][ahead] >= self.track else leader
                    if end[1][ahead] >= self.track:
                        rounds, upset = rounds + share * round_, upset + share * (first != ahead)
                    else:
                        key = end, first, round_ + (end[0] < state[0])
                        onward[key] = onward.get(key, 0) + share
            going = {key: chance for key, chance in onward.items() if chance > 1e-14}
        return rounds, upset

    def _ends(self, node, chance):
        if isinstance(node, tuple):
            yield node, chance
        else:
            for child in (taken := self._taken(node)):
                yield from self._ends(child, chance / len(taken))

    def _taken(self, node):
        by, *children = node
        if by is None or by in self.at_random:
            return children
        worths = [self._worth(child)[by] for child in children]
        return [c for c, worth in zip(children, worths, strict=True) if worth > max(worths) - TIE]

    def _worth(self, node):
        if isinstance(node, list):
            worths = [self._worth(child) for child in self._taken(node)]
            return [sum(column) / len(worths) for column in zip(*worths, strict=True)]
        seats = [(node[0] + k) % len(self.teams) for k in range(len(self.teams))]
        if (winner := next((s for s in seats if node[1][s] >= self.track), None)) is None:
            return self.values[node]
        return [float(seat == winner) for seat in range(len(self.teams))]

    def _tree(self, state, path, waiting):
        try:
            end = self._turn(state, iter(path))
        except _ForkError as fork:
            by, count = fork.args
            return [by, *(self._tree(state, (*path, at), waiting) for at in range(count))]
        if max(end[1]) < self.track:
            waiting.append(end)
        return end

    def _turn(self, state, path):  # noqa: C901
        mover, spaces, missing, tokens = state[0], *map(list, state[1:3]), [*map(list, state[3])]
        teams, acting = len(spaces), []

        def fork(by, count):
            if (at := next(path, None)) is None:
                raise _ForkError(by, count)
            return at

        def rival(number):
            return [(acting[-1][0] + k) % teams for k in range(1, teams)][number]

        def choose(options):
            options = list(dict.fromkeys(options))
            return options[fork(acting[-1][0], len(options))]

        def spend():
            seat, member = acting[-1]
            spends = tokens[seat][member] and fork(seat, 2)
            tokens[seat][member] -= spends
            return spends

        def shove(number, by):
            spaces[rival(number)] = min(max(spaces[rival(number)] + by, 0), self.track - 1)

        def swap(number):
            own, other = acting[-1][0], rival(number)
            spaces[own], spaces[other] = spaces[other], spaces[own]

        def play(stack):
            if not stack:
                return 1 + fork(None, SIDES)
            acting.append(stack[0])
            seat, member = stack[0]
            others = [rival(number) for number in range(teams - 1)]
            facts = {"me": spaces[seat], "rivals": [spaces[s] for s in others], "track": self.track}
            facts["mover"] = others.index(mover) if mover in others else None
            function = self.abilities[self.teams[seat][member]]
            wanted = function.__code__.co_varnames[1 : function.__code__.co_argcount]
            moved = function(lambda: play(stack[1:]), *map(facts.get, wanted))
            acting.pop()
            return moved

        def apply(effect, seat):
            *words, last = effect.split()
            if words == ["miss", "a"]:
                missing[seat] = 1
            elif words != ["roll"]:
                start, sign = {
                    "forward": (spaces[seat], 1),
                    "back": (spaces[seat], -1),
                    "go": (0, 1),
                }[words[0]]
                spaces[seat] = min(max(start + sign * int(last), 0), self.track)
            return words == ["roll"]

        vars(self.verbs).update(choose=choose, spend=spend, shove=shove, swap=swap)
        again = False
        if missing[mover]:
            missing[mover] = 0
        else:
            seats = [mover, *((mover - k) % teams for k in range(1, teams))]
            stack = [
                (seat, member)
                for seat in seats
                for member, name in enumerate(self.teams[seat])
                if (name in ON_RIVALS) == (seat != mover)
            ]
            move = play(stack)
            stood, spaces[mover] = spaces[mover], min(max(spaces[mover] + move, 0), self.track)
            if spaces[mover] != stood:
                again = spaces[mover] in self.board and apply(self.board[spaces[mover]], mover)
                hit = [s for s in seats[1:] if spaces[s] == spaces[mover] > 0]
                if hit and self.landing:
                    effect = self.landing.removeprefix("rival ")
                    for seat in [mover] if effect == self.landing else hit:
                        again |= apply(effect, seat)
        following = mover if again else (mover + 1) % teams
        return following, tuple(spaces), tuple(missing), tuple(map(tuple, tokens))
