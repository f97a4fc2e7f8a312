"""The user's own observations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

MAX_VALUES = 1_000_000
TYPED, PASTED, EDITED = "Typed data", "Pasted data", " (edited)"  # in a source


@dataclass(frozen=True, eq=False)
class Dataset:
    """A column of finite numbers. Compared by identity, so it is a cheap cache key."""

    values: NDArray[np.float64]
    name: str = "x"  # what was measured: the column's header
    source: str = ""  # where it came from: a file's name, or an example's title
    notes: tuple[str, ...] = ()  # what was left out or assumed, or a credit; a sentence each
    skipped: int = 0  # missing cells
    trials: int | None = None  # set by "65 successes in 100"

    @property
    def made_here(self) -> bool:
        """Whether there is no file to get these values from again."""
        return self.source in (TYPED, PASTED) or self.source.endswith(EDITED)

    def edited(self, values: NDArray[np.float64]) -> Dataset:
        """The notes described the data as they were, and an example's credit no longer fits."""
        source = self.source.removesuffix(EDITED) or TYPED
        return Dataset(values, self.name, source + EDITED * (source != TYPED), trials=self.trials)

    def __post_init__(self) -> None:
        self.values.setflags(write=False)
