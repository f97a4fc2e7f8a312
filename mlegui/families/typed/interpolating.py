"""Moments for thousands of θ that lie close together, from a few dozen integrals."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from mlegui.core.model import Model
from mlegui.core.types import Array, Values
from mlegui.families.typed.law import Law

_SIDES = {1: (16, 48), 2: (14, 24)}  # points along each parameter, by how many are free
_TOLERANCE = 1e-7
_LEAST_HALF = 0.7  # of a box, on the log or logit scale or in a parameter's own


def interpolated(
    law: Law, order: int, model: Model, theta: Array, scales: dict[int, float]
) -> Callable[..., Array]:
    """The moments, by Chebyshev series in a box around these θ, if the series converge.

    Boxes are rounded, so that one serves many batches, and many frames of a drag.
    """
    exact = functools.partial(law.moments, order)
    if model.integers or any(isinstance(value, np.ndarray) for value in model.known):
        return exact
    low, high = np.quantile(_on_line(model, theta), [0.002, 0.998], axis=1)
    least = _LEAST_HALF * np.array([scales.get(i, 1) for i in model.free])
    for widening in (1, 0.5):
        half = 2 ** (np.ceil(2 * np.log2(widening * np.maximum(1.1 * (high - low), least))) / 2)
        middle = np.round((low + high) / half) * half / 2
        for side in _SIDES.get(len(half), ()):
            worthwhile = side ** len(half) < max(3 * theta.shape[1], 200)
            if worthwhile and (found := _in_box(law, order, model, (*middle,), (*half,), side)):
                return found
    return exact


def _on_line(model: Model, theta: Values) -> Array:
    return np.array([model.family.parameters[i].domain.to_line(theta[i]) for i in model.free])


@functools.lru_cache(maxsize=64)
def _in_box(
    law: Law, order: int, model: Model, middle: Values, half: Values, side: int
) -> Callable[..., Array] | None:
    size, middle, half = len(half), np.array(middle)[:, None], np.array(half)[:, None]
    points = np.reshape(np.meshgrid(*[chebpts1(side)] * size, indexing="ij"), (size, -1))
    places = zip(model.free, middle + half * points, strict=True)
    moved = {i: model.family.parameters[i].domain.from_line(u) for i, u in places}
    theta = [moved.get(i, known) for i, known in enumerate(model.known)]
    if not (series := _Series.through(law.moments(order, *theta), side, size)):
        return None

    def quick(*at: Array) -> Array:
        found = series(t := (_on_line(model, at) - middle) / half)
        if (outside := ~(np.abs(t) <= 1).all(axis=0)).any():
            found[:, outside] = law.moments(order, *np.array(at)[:, outside])
        return found

    return quick


class _Series:
    """For the mean, and for the log of each even moment."""

    def __init__(self, coefficients: Array, origin: float) -> None:
        self._coefficients, self._origin = coefficients, origin

    @classmethod
    def through(cls, moments: Array, side: int, size: int) -> _Series | None:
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
