"""Short ways to read a file that exists only in a test."""

import pytest

from oddsmith import fair
from oddsmith.errors import OddsmithError
from oddsmith.rolls import Source, read_rolls


def read(content, name="mine.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_rolls([Source(name, data)], **options)


def dice(content, **options):
    """Each die's name, with its kind and its counts."""
    return {t.name: (t.die_name, list(t.counts)) for t in read(content, **options).tallies}


def judged(content, name="mine.csv", **options):
    return fair(Source(name, content.encode() if isinstance(content, str) else content), **options)


def notes(content, **options):
    return " ".join(read(content, **options).notes)


def doubts(content, **options):
    return " ".join(map(str, judged(content, **options).doubts))


def refusal(content, **options):
    with pytest.raises(OddsmithError) as caught:
        judged(content, **options)
    return str(caught.value)
