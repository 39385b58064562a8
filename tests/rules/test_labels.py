from oddsmith import Deck, chance, choose, d, draw, roll
from oddsmith.rules.replay import labelled, replaying


def labels(rule):
    """Along the first path."""
    with replaying() as replay:
        shape = replay.trace(rule).shape
    return [fork.label for fork in shape[: shape.index(None)]]


def test_forks_on_one_line_each_get_their_own_variable():
    def rule():
        a, b, up = roll(d(2)), roll(d(2)), roll(d(2))
        return a + b + up

    assert labels(rule) == ["a", "b", "up"]


def test_every_way_of_assigning_gives_a_label():
    def rule():
        card, _rest = draw(Deck([1, 2]))
        hit: bool = chance(
            0.5,
        )
        if (move := choose([roll(d(2)), 3])) > 2:
            return card
        return move + hit

    assert labels(rule) == ["card", "hit", "", "move"]


def test_a_result_that_is_changed_before_it_is_assigned_has_no_label():
    def rule():
        total = roll(d(2)) + 1
        best = max(roll(d(2)), 2)
        low, high = roll(d(2).pool(2))
        return total + best + low + high

    assert labels(rule) == ["", "", ""]


def test_a_caller_can_give_a_label():
    def toss():
        side = roll(d(2))
        return side  # noqa: RET504

    def rule():
        first = toss()
        with labelled("the second toss"):
            second = toss()
        return first + second + toss()

    assert labels(rule) == ["side", "the second toss", "side"]
