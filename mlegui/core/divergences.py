"""How far a model is from the empirical distribution of a sample of whole numbers."""

from dataclasses import dataclass

import numpy as np

from mlegui.core.family import Family
from mlegui.core.pacing import checkpoint
from mlegui.core.types import Array


@dataclass(frozen=True, eq=False)
class Empirical:
    values: Array  # distinct
    shares: Array

    @classmethod
    def of(cls, x: Array) -> Empirical:
        values, counts = np.unique(x, return_counts=True)
        return cls(values, counts / len(x))

    @property
    def entropy(self) -> float:
        """KL(empirical ‖ model) is the cross-entropy −ℓ/n, less this."""
        return float(-self.shares @ np.log(self.shares))

    @np.errstate(all="ignore")
    def reverse_divergence(self, family: Family, theta: Array) -> Array:
        """KL(model ‖ empirical) for each column of θ: ∞ if any mass is on an unseen value."""
        support, zeros = family.support_at(theta), np.zeros(theta.shape[1])
        seen = np.searchsorted(self.values, support.high + zeros, "right")
        seen -= np.searchsorted(self.values, support.low + zeros)
        # Counted, since the mass of a far value rounds to 0. On an edge, the support can shrink.
        covered = seen == support.high - support.low + 1
        pairs = zip(family.parameters, theta, strict=True)
        on_edge = np.any([np.isin(row, p.domain.edges) & (row < np.inf) for p, row in pairs], 0)
        found = np.full(theta.shape[1], np.inf)
        if (hopeful := (covered | on_edge) & family.admits(theta)).any():
            checkpoint()
            logs = family.log_pdf(self.values, theta[:, hopeful, None])
            mass = np.exp(logs)
            terms = np.where(mass > 0, mass * (logs - np.log(self.shares)), 0)
            whole = covered[hopeful] | (mass.max(axis=1) == 1)
            found[hopeful] = np.where(whole, np.maximum(terms.sum(axis=1), 0), np.inf)
        return found
