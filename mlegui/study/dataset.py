"""The user's own observations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 1_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """A column of finite numbers. Compared by identity, so it is a cheap cache key."""

    values: NDArray[np.float64]
    name: str = "x"  # what was measured: the column's header
    source: str = ""  # where it came from: a file's name, or an example's title
    notes: tuple[str, ...] = ()  # what was left out or assumed, or a credit; a sentence each
    skipped: int = 0  # missing cells
    trials: int | None = None  # set by "65 successes in 100"

    def __post_init__(self) -> None:
        self.values.setflags(write=False)
