import re

from tests.promises.surface import facts, pinned


def test_what_is_public_only_ever_grows():
    promised, kept = pinned(), facts()
    assert len(promised) > 500
    # An argument that had to be given may gain a default: no program can tell.
    kept |= {re.sub(r"( takes \w+)=.*?( at \d+)?$", r"\1\2", fact) for fact in kept}
    assert sorted(fact for fact in promised - kept if not needs_no_more(fact, kept)) == []


def needs_no_more(promise, kept):
    called, _, then = promise.partition(" needs only ")
    now = [fact.partition(" needs only ")[2] for fact in kept if fact.startswith(f"{called} needs")]
    return bool(then and now) and names(now[0]) <= names(then)


def names(listed):
    return set(listed.strip("()").split(", ")) - {""}
