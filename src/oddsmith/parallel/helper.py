"""A helper process: reads batches of jobs from its parent, and writes back the answers."""

import os
import pickle
import sys

from oddsmith.parallel.parcels import run_batch


def serve() -> None:
    """Runs until the parent ends it or goes away, which closes the pipe."""
    orders, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a print() in a rule cannot garble the answers
    parcel = pickle.load(orders)
    jobs: list[object] = []  # the first reply is empty, and says that the imports are done
    while True:
        pickle.dump(run_batch(parcel, jobs), replies)
        replies.flush()
        jobs = pickle.load(orders)
