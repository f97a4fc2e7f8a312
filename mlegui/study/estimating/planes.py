"""A grid over two parameters, on which to trace where a function of θ has some value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from contourpy import contour_generator

from mlegui.core.histograms import Range
from mlegui.core.model import Model
from mlegui.core.types import Array

SIDE = 71


@dataclass(frozen=True, eq=False)
class Plane:
    grid: Sequence[Array]
    theta: Array  # nan where it is impossible

    @classmethod
    def through(
        cls,
        model: Model,
        theta: Array,
        axes: tuple[int, ...],
        spans: Sequence[Range],
        count: int = SIDE,
    ) -> Plane:
        """Dense over the spans, and sparse well beyond them, with `count` points a side."""
        t, parameters = np.linspace(-1, 1, count), model.family.parameters
        sides = []
        for i, (low, high) in zip(axes, spans, strict=True):
            side, domain = (low + high) / 2 + (high - low) * (0.6 * t + t**7), parameters[i].domain
            sides.append(np.clip(side, domain.low + 1e-9 * (high - low), domain.high))
        grid = np.meshgrid(*sides)
        points = model.moved(theta, {i: each.ravel() for i, each in zip(axes, grid, strict=True)})
        if model.family.simplex:
            points[:, (points < 0).any(axis=0)] = np.nan
        return cls(grid, points.reshape(-1, count, count))

    def lines(self, values: Array, level: float) -> list[Array]:
        if not np.isfinite(level):
            return []
        excess = np.ma.masked_invalid(values - level + np.zeros(self.theta.shape[1:]))
        contours: Any = contour_generator(self.grid[0], self.grid[1], excess, line_type="Separate")
        return list(contours.lines(0.0))
