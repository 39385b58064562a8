"""Drawing from a randomizer in Python: streams, batches and saves."""
