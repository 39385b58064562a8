"""A Dask cluster as an executor."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from oddsmith.advice import Option
from oddsmith.errors import OddsmithError, quoted

PATIENCE = 5  # seconds


@contextmanager
def dask_executor(address: str | None) -> Iterator[Executor | None]:
    """The executor of the scheduler at this address, or None if there is no address."""
    if address is None:
        yield None
        return
    # Dask would fill in a missing host or port for itself.
    if not re.fullmatch(r"(\w+://)?[^\s/]+:\d{1,5}(/\S*)?", address):
        raise OddsmithError(f"Write the scheduler's address as HOST:PORT, not {quoted(address)}.")
    try:
        from distributed import Client
    except ImportError:
        raise OddsmithError(
            f"{Option('scheduler')} needs Dask. Install Oddsmith with its dask extra: pip install"
            " '.[dask]'",
            option="scheduler",
        ) from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise OddsmithError(
            f"Cannot reach a Dask scheduler at {quoted(address)}. Start one with `dask scheduler`,"
            " and give the address that it prints as HOST:PORT."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise OddsmithError(
                f"The Dask scheduler at {address} has no workers. Start some: dask worker {address}"
            ) from None
        yield client.get_executor(pure=False)
