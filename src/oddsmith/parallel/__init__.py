"""Sharing independent jobs among this computer's cores, an executor or a Dask cluster."""

from oddsmith.parallel.cluster import dask_executor
from oddsmith.parallel.workers import Crew

__all__ = ["Crew", "dask_executor"]
