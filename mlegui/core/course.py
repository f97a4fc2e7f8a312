"""What the textbook optimisers run on: one sample's ℓ, over the free parameters of a model."""

from functools import cached_property

import numpy as np

from mlegui.core.exponential import exponential_form
from mlegui.core.fit import Fit
from mlegui.core.information import at_peak, expected_information
from mlegui.core.likelihood import Local
from mlegui.core.model import Model
from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Mask, Reason, Values
from mlegui.errors import Refusal

AT_PEAK = 1e-6  # ℓ this close to its maximum is at it
_AT_REST = 1e-9  # standard errors moved in one step


class Course:
    """Points have the shape (free parameter, batch).

    A run ends once ℓ is within `arrival` of its maximum. With 0, it goes on until θ is at rest.
    """

    def __init__(self, fit: Fit, model: Model, arrival: float = AT_PEAK) -> None:
        for parameter in (model.family.parameters[i] for i in model.integers):
            raise Refusal(
                f"As {parameter.symbol} is a whole number, ℓ has no slope for an optimiser to "
                "follow. The estimate comes from comparing neighbours."
            )
        self.fit, self.model, self.free = fit, model, list(model.free)
        self.ways = model.directions
        self.rounding = 4e-15 * abs(fit.loglik)
        self.arrival = max(arrival, self.rounding) if arrival else -1.0
        self._summit = model.complete(fit.theta)
        # Optimisers often pass through the same points, so lone ones are worked out once.
        self._slopes: dict[bytes, tuple[Array, Array]] = {}
        self._locals: dict[bytes, Local] = {}
        self._awaited: list[Array] = []

    def whole(self, points: Array) -> Array:
        """θ, with the known values in their places."""
        if len(points) == len(self._summit):
            return points
        theta = self._summit.repeat(points.shape[1], axis=1)
        theta[self.free] = points
        return theta

    def slope(self, points: Array) -> tuple[Array, Array]:
        """ℓ and its gradient. For weights, that is the gradient within their simplex."""
        if points.shape[1] > 1:
            return self._slope(points)
        if (key := points.tobytes()) not in self._slopes:
            self._slopes[key] = self._slope(points)
        return self._slopes[key]

    def await_slope(self, point: Array) -> None:
        """It will be asked for, so it may as well be worked out with the next batch of trials."""
        self._awaited.append(point)

    def first_above(self, trials: Array, value: Array, rises: Array) -> tuple[Array, Values]:
        """For each of a batch, its first trial to rise so far above `value`, and if there is one.

        `trials` has the shape (free parameter, batch, trial).
        """
        if trials.shape[1] > 1:
            logliks = self.fit.likelihood(self.whole(trials.reshape(len(trials), -1)))
            enough = logliks.reshape(rises.shape) - value[:, None] >= rises
            return trials[:, np.arange(len(value)), enough.argmax(axis=1)], enough.any(axis=1)
        awaited, self._awaited, count = self._awaited, [], trials.shape[2]
        points = np.concatenate([trials[:, 0], *awaited], axis=1)
        logliks, slopes = self._slope(points)
        enough = logliks[:count] - value >= rises[0]
        first = enough.argmax()
        for k in (first, *range(count, len(logliks))):  # the next steps will want these
            self._slopes.setdefault(points[:, k].tobytes(), (logliks[k, None], slopes[:, k, None]))
        return trials[..., first], enough[first, None]

    def local(self, points: Array) -> Local:
        key = points.tobytes() if points.shape[1] == 1 else b""
        if not key or key not in self._locals:
            self._locals[key] = self.fit.likelihood.local(self.whole(points), self.model.free)
        return self._locals[key]

    def information(self, points: Array) -> Array:
        """Expected of the whole sample; nan where there is none. Shape: (free, free, batch)."""
        theta, n = self.whole(points), self.fit.likelihood.n
        form = exponential_form(self.model)
        if not isinstance(form, Reason) and (exact := form.information(theta)) is not None:
            return n * exact
        found = np.full((len(points), *points.shape), np.nan)
        for k in np.flatnonzero(np.isfinite(points).all(axis=0)):
            checkpoint()
            if self.model.family.admits(theta[:, k]):
                each = expected_information(self.model, theta[:, k])
                found[..., k] = np.nan if isinstance(each, Reason) else n * each
        return found

    def solve(self, curvature: Array, slope: Array) -> Array:
        """The move that levels a parabola with this downward curvature; nan if there is none."""
        if len(slope) == 1:
            return np.where(curvature[0] == 0, np.nan, slope / curvature[0])
        if curvature.shape == (2, 2, 1) and not self.model.family.simplex:
            # Cramer's rule in plain floats is many times faster, where it keeps its digits.
            (a, b, c, d), (u, v) = curvature.ravel().tolist(), slope.ravel().tolist()
            if max(1e-3 * abs(a * d), 1e-100) < abs(whole := a * d - b * c) < 1e100:
                return np.array([[(d * u - b * v) / whole], [(a * v - c * u) / whole]])
        matrices, sides = self.reduced(curvature), (slope.T @ self.ways)[..., None]
        try:
            moves = np.linalg.solve(matrices, sides)
        except np.linalg.LinAlgError:
            matrices[np.linalg.slogdet(matrices).sign == 0] = np.nan
            moves = np.linalg.solve(matrices, sides)
        return self.ways @ moves[..., 0].T

    def reduced(self, matrices: Array) -> Array:
        """From (free, free, batch) to (batch, way, way)."""
        return self.ways.T @ matrices.transpose(2, 0, 1) @ self.ways

    def project(self, points: Array) -> Array:
        """The nearest points, in plain distance, that the constraints allow."""
        if not self.model.family.simplex:
            return np.minimum(np.maximum(points, self.bounds[0]), self.bounds[1])
        # Lower all weights alike, until those that are still positive have the right total.
        excess = np.sort(points, axis=0)[::-1].cumsum(axis=0) - self.total
        lowering = (excess / np.arange(1, len(points) + 1)[:, None]).max(axis=0)
        return np.minimum(np.maximum(points - lowering, 0), self.total)

    def allows(self, points: Array) -> Mask:
        return ((points >= self.bounds[0]) & (points <= self.bounds[1])).all(axis=0)

    @cached_property
    def total(self) -> float:
        """Of the free weights."""
        return 1 - sum(self.model.known_values.values())

    @cached_property
    def bounds(self) -> Array:
        """Each parameter's domain, cut off where the support would lose an observation."""
        domains = [self.model.family.parameters[i].domain for i in self.free]
        ends = np.array([[d.low for d in domains], [d.high for d in domains]], dtype=float)
        for k, i in enumerate(self.free):
            if self.model.irregularity(i):
                beside = np.nextafter(self.fit.theta[i], [-np.inf, np.inf])
                cliffs = self.fit.likelihood(self.model.moved(self.fit.theta, {i: beside}))
                ends[cliffs == -np.inf, k] = self.fit.theta[i]
        return ends[..., None]

    @cached_property
    def peak(self) -> Local:
        return at_peak(self.fit, self.model.free)

    @cached_property
    def units(self) -> Array:
        """A column with about one standard error for each parameter."""
        units = np.abs(self.peak.hessian[..., 0].diagonal())[:, None] ** -0.5
        if (usable := (units > 0) & (units < np.inf)).all():
            return units
        likelihood = self.fit.likelihood
        return np.where(usable, units, (likelihood.samples.width[0] or 1) / likelihood.n**0.5)

    def rest(self, share: float) -> Array:
        """A column of moves so small that θ is at rest."""
        rounding = 1e-15 * np.abs(self._summit[self.free])
        return share * _AT_REST * self.units + np.where(rounding < np.inf, rounding, 0)

    def _slope(self, points: Array) -> tuple[Array, Array]:
        value, gradient = self.fit.likelihood.score(self.whole(points), self.model.free)
        if self.model.family.simplex:
            return value, gradient - gradient.sum(axis=0) / len(gradient)
        return value, gradient
