"""Coordinates for the free parameters in which no step can leave their domain."""

import numpy as np

from mlegui.core.likelihood import Local
from mlegui.core.model import Model
from mlegui.core.types import Array


class BoxChart:
    """Each parameter stretched over the line on its own."""

    def __init__(self, model: Model) -> None:
        self._domains = {i: model.family.parameters[i].domain for i in model.free}
        # Coordinates that are logarithms have no units, so a step in them can be capped.
        self.unitless = np.array([not d.unbounded for d in self._domains.values()], dtype=bool)

    def pull(self, theta: Array, local: Local) -> Local:
        """Derivatives in θ as derivatives in these coordinates."""
        slopes, bends = np.empty((2, *local.gradient.shape))
        for k, (i, domain) in enumerate(self._domains.items()):
            slopes[k], bends[k] = domain.stretch(theta[i])
        hessian = local.hessian * slopes * slopes[:, None]
        diagonal = np.arange(len(slopes))
        hessian[diagonal, diagonal] += local.gradient * bends
        return Local(local.value, local.gradient * slopes, hessian)

    def move(self, theta: Array, step: Array) -> Array:
        moved = theta.copy()
        for change, (i, domain) in zip(step, self._domains.items(), strict=True):
            moved[i] = domain.from_line(domain.to_line(theta[i]) + change)
        return moved


class SimplexChart:
    """Log-weights, rescaled after each step to keep their total."""

    def __init__(self, model: Model) -> None:
        self._free = list(model.free)
        self.unitless = np.ones(len(self._free), dtype=bool)

    def pull(self, theta: Array, local: Local) -> Local:
        weights = theta[self._free]
        shares = weights / weights.sum(axis=0)
        identity = np.eye(len(weights))[:, :, None]
        jacobian = weights[:, None] * (identity - shares)
        gradient = np.einsum("kib,kb->ib", jacobian, local.gradient)
        hessian = np.einsum("kib,klb,ljb->ijb", jacobian, local.hessian, jacobian)
        cross = gradient[:, None] * shares
        hessian += identity * gradient - cross - cross.transpose(1, 0, 2)
        # Raising every log-weight alike changes nothing: give that direction a curvature.
        hessian -= shares[:, None] * shares * (1 + np.abs(local.gradient * weights).sum(axis=0))
        return Local(local.value, gradient, hessian)

    def move(self, theta: Array, step: Array) -> Array:
        moved, weights = theta.copy(), theta[self._free] * np.exp(step)
        moved[self._free] = weights * (theta[self._free].sum(axis=0) / weights.sum(axis=0))
        return moved


def chart_for(model: Model) -> BoxChart | SimplexChart:
    return SimplexChart(model) if model.family.simplex else BoxChart(model)
