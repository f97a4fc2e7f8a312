"""What samples are drawn from, which need not be what the model says."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.family import Family
from mlegui.core.types import Array


@dataclass(frozen=True)
class Population:
    """A family at θ. Each value has a chance, `share`, of being replaced by `outlier`."""

    family: Family
    theta: tuple[float, ...]
    share: float = 0.0
    outlier: float = 0.0

    def sample(self, generator: np.random.Generator, size: tuple[int, int]) -> Array:
        values = self.family.sample(generator, size, self.theta)
        if self.share:
            return np.where(generator.random(size) < self.share, self.outlier, values)
        return values

    def ideal_sample(self, n: int, offset: float) -> Array:
        """The quantiles at (k + offset)/n, with the outliers last."""
        clean = n - int(n * self.share + offset)
        levels = (np.arange(clean) + offset) / clean
        return np.r_[self.family.value_at(levels, self.theta), np.full(n - clean, self.outlier)]
