"""Small types that the whole core shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]
type Values = Any  # a number, or an array that broadcasts against the batch
type Theta = Sequence[Values] | Array  # a value for each parameter, in order


@dataclass(frozen=True)
class Reason:
    """Stands in for a quantity that does not exist, and says why."""

    text: str


class Status:
    """Plain numbers, which numpy compares many times faster than an enum's members."""

    OK, BOUNDARY, FAILED = range(3)
    NAMES = ("ok", "boundary", "failed")
