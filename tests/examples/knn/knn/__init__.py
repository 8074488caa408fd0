"""Nearest-neighbour search on a GPU."""

import ctypes
from collections.abc import Sequence
from pathlib import Path

_search = ctypes.CDLL(str(Path(__file__).with_name("libknn.so"))).knn_search
_search.restype = ctypes.c_char_p


def search(points: Sequence[Sequence[float]], query: Sequence[float], k: int) -> list[int]:
    """Returns the indices of the k points that are nearest to the query, the nearest first."""
    row = ctypes.c_float * len(query)
    if any(len(point) != len(query) for point in points):
        raise ValueError(f"every point must have {len(query)} values, as the query has")
    rows = (row * len(points))(*(row(*point) for point in points))
    nearest = (ctypes.c_int * k)()
    if error := _search(rows, len(points), len(query), row(*query), k, nearest):
        raise RuntimeError(error.decode())
    return list(nearest)
