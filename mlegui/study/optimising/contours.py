"""Contours over a grid, which may be curved, and may have holes marked by nan."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator

from mlegui.core.types import Array
from mlegui.study.landscape import Band

_FORMAT = "ChunkCombinedOffset"


class Contours:
    """Levels that the grid never reaches are left out."""

    def __init__(self, x: Array, y: Array, z: Array) -> None:
        heights = np.ma.masked_invalid(z.reshape(x.shape))
        self._generator: Any = contour_generator(
            x, y, heights, line_type=_FORMAT, fill_type=_FORMAT
        )

    def lines(self, levels: Iterable[float]) -> tuple[Band, ...]:
        return _found(map(self._generator.lines, levels))

    def bands(self, floor: float, levels: Iterable[float]) -> tuple[Band, ...]:
        """The regions from `floor` up to each level."""
        return _found(self._generator.filled(floor, level) for level in levels)


def _found(chunks: Iterable[Any]) -> tuple[Band, ...]:
    return tuple((points, offsets) for [points], [offsets] in chunks if points is not None)
