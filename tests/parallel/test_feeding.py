import pickle
from io import BytesIO
from types import SimpleNamespace

import pytest

from oddsmith.parallel import workers


def fed(jobs, *replies):
    queue = workers._JobQueue(jobs, 2)
    helper = SimpleNamespace(stdin=BytesIO(), stdout=BytesIO(b"".join(map(pickle.dumps, replies))))
    workers._feed(helper, b"", queue)
    return queue


def test_a_helper_that_stops_leaves_its_jobs_to_the_leader():
    queue = fed([1, 2], [])
    assert (list(queue.for_leader()), queue.troubles) == ([1, 0, 1], [])


def test_jobs_that_cannot_be_sent_are_owned_up_to():
    assert "pickle" in fed([lambda: 1], []).troubles[0].lower()


def test_a_fault_of_ours_is_not_swallowed():
    with pytest.raises(ValueError, match="zip"):
        fed([1], [], ["one answer", "too many"])
