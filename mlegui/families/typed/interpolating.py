"""Moments for thousands of θ that lie close together, from a few dozen integrals."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from mlegui.core.model import Model
from mlegui.core.types import Array, Values

_SIDES = {1: (16, 48), 2: (12, 24)}  # points along each parameter, by how many are free
_TOLERANCE = 1e-7


def interpolated(moments: Callable[..., Array], model: Model, theta: Array) -> Callable[..., Array]:
    """`moments`, by Chebyshev series in a box around these θ, if the series converge."""
    free, count = list(model.free), theta.shape[1]
    if model.integers or any(isinstance(value, np.ndarray) for value in model.known):
        return moments
    domains = [model.family.parameters[i].domain for i in free]

    def on_line(values: Values) -> Array:
        return np.array(
            [domain.to_line(values[i]) for i, domain in zip(free, domains, strict=True)]
        )

    low, high = np.quantile(on_line(theta), [0.002, 0.998], axis=1, keepdims=True)
    for widening in (0.9, 0.55):
        middle, half = (low + high) / 2, (high - low) * widening
        for side in (side for side in _SIDES.get(len(free), ()) if side ** len(free) < 3 * count):
            points = np.reshape(
                np.meshgrid(*[chebpts1(side)] * len(free), indexing="ij"), (len(free), -1)
            )
            places = zip(free, domains, middle + half * points, strict=True)
            values = moments(*model.moved(theta[:, 0], {i: d.from_line(u) for i, d, u in places}))
            if series := _Series.through(values, side, len(free)):

                def quick(*at: Array, box: tuple[Array, Array] = (middle, half)) -> Array:
                    assert series is not None
                    found = series(t := (on_line(at) - box[0]) / box[1])
                    if (outside := ~(np.abs(t) <= 1).all(axis=0)).any():
                        found[:, outside] = moments(*np.array(at)[:, outside])
                    return found

                return quick
    return moments


class _Series:
    """For the mean, and for the log of each even moment."""

    def __init__(self, coefficients: Array, origin: float) -> None:
        self._coefficients, self._origin = coefficients, origin

    @classmethod
    def through(cls, moments: Array, side: int, size: int) -> "_Series | None":
        if not np.isfinite(moments).all():
            return None
        values, origin = moments.copy(), float(moments[0, 0])
        values[0] -= origin
        values[1::2] = np.log(values[1::2])
        coefficients = values.reshape(len(values), *[side] * size)
        inverse = np.linalg.inv(chebvander(chebpts1(side), side - 1))
        for _ in range(size):
            coefficients = np.tensordot(coefficients, inverse, (1, 1))
        last = functools.reduce(np.maximum, np.indices([side] * size)) >= side - 2
        scales = np.ones(len(values))
        spread = max(np.std(values[0]), np.sqrt(moments[1:2].max(initial=0)))
        scales[::2] = spread ** np.arange(1, len(values) + 1, 2)
        settled = (np.abs(coefficients[:, last]).max(axis=1) <= _TOLERANCE * scales).all()
        return cls(coefficients, origin) if settled else None

    def __call__(self, t: Array) -> Array:
        first, *second = (chebvander(row, self._coefficients.shape[-1] - 1) for row in t)
        values = self._coefficients @ (second or [first])[0].T
        values = np.einsum("kib,bi->kb", values, first) if second else values
        values[0] += self._origin
        values[1::2] = np.exp(values[1::2])
        return values
