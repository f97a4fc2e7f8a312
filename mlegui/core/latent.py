"""Families in which each value comes from one of several components, unseen: what EM needs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array, Theta

_CHUNK = 2**17  # values worked on at once


@dataclass(frozen=True, kw_only=True)
class Latent:
    """x is one sample, and θ has a column for each member of a batch.

    Results by component have the shape (component, batch, value).
    """

    labels: tuple[str, ...]  # of the components
    joint: Callable[..., Array]  # (x, θ): the log of each component's weight times its density
    refit: Callable[..., Theta]  # (x, responsibilities, known): the M step
    places: tuple[tuple[int, int], ...] = ()  # in θ, each component's centre and spread, if any

    def logs(self, x: Array, theta: Array) -> Array:
        return self.joint(x, *theta[..., None])

    def expect(self, x: Array, theta: Array) -> tuple[Array, Array]:
        """The E step: each value's log-density, and the chance that each component gave it."""
        logs = self.logs(x, theta)
        largest = logs.max(axis=0)
        parts = np.exp(logs - largest)
        total = parts.sum(axis=0)
        return largest + np.log(total), parts / total

    def lower_bound(self, x: Array, touching: Array, theta: Array) -> Array:
        """What the M step maximises: never above ℓ, and equal to it at the one θ `touching`."""
        _, shares = self.expect(x, touching[:, None])
        sums = []
        for part in np.array_split(theta, 1 + theta.shape[1] * x.size // _CHUNK, axis=1):
            checkpoint()
            terms = shares * (self.logs(x, part) - np.log(shares))
            sums.append(np.where(shares > 0, terms, 0).sum(axis=(0, 2)))
        return np.concatenate(sums)
