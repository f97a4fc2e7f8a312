"""What kind of surface ℓ is in each parameter, which decides how it is searched."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlegui.core.family import Family
from mlegui.core.model import Model
from mlegui.families.typed.checks import Probes
from mlegui.families.typed.shape import Shape
from mlegui.formula.syntax import names_in


@dataclass(frozen=True, eq=False)
class Terrain:
    family: Family
    shape: Shape
    probes: Probes

    @cached_property
    def peaky(self) -> frozenset[int]:
        """The parameters in which the log-density is concave on neither their own scale nor its
        log: ℓ can have several peaks in these.
        """
        family, theta = self.family, self.probes.theta[:, :3]
        x = family.value_at(np.linspace(0.001, 0.999, 25)[:, None], theta)
        steps, peaky = np.linspace(-1.5, 1.5, 13)[:, None, None], set()
        for i, parameter in enumerate(family.parameters):
            domain, bends = parameter.domain, []
            warped = domain.from_line(domain.to_line(theta[i]) + steps)
            for values in (warped, np.linspace(warped[0], warped[-1], len(steps))):
                logs = family.log_pdf(x, [*theta[:i], values, *theta[i + 1 :]])
                bend = np.diff(np.where(np.isfinite(logs), logs, np.nan), 2, axis=0)
                bends.append((bend > 1e-9).any())
            if all(bends) or parameter.name in family.jumps:
                peaky.add(i)
        return frozenset(peaky)

    @cached_property
    def cliffs(self) -> frozenset[str]:
        """The parameters that move an end at which the density need not vanish.

        Where it always does, ℓ falls away smoothly as that end nears the data.
        """
        bounds, theta = self.family.bounds, self.probes.theta[:, self.probes.reach < 1.8]
        if bounds.integer or not bounds.parameters or not theta.size:
            return bounds.parameters
        middle, found = self.family.value_at(0.5, theta), set[str]()
        for tree, end in zip((bounds.low, bounds.high), self.shape.ends(theta), strict=True):
            nearer, near = self.shape.log(end + (middle - end) * np.array([[1e-9], [1e-6]]), theta)
            found |= set() if (nearer <= near - 1).all() else names_in(tree)
        return frozenset(found)

    def rough(self, model: Model) -> tuple[int, ...]:
        """The free parameters with no slope. The ends of the support are the quickest: last."""
        names, kinks = self.family.names, self.shape.kinks
        rough = (i for i in model.free if i in model.integers or names[i] in kinks | self.cliffs)
        return tuple(sorted(rough, key=lambda i: names[i] not in kinks))

    def smooth(self, model: Model) -> Model:
        return model.holding(dict.fromkeys(self.rough(model), np.nan))

    @cached_property
    def separate(self) -> frozenset[int]:
        """Corners whose best place does not depend on the other parameters, as a Laplace's.

        The others then only scale the change in the log-density from one place to another.
        """
        family, theta, found = self.family, self.probes.theta[:, :4], set()
        x = family.value_at(np.linspace(0.02, 0.98, 25)[:, None], theta[:, :1])
        for i, name in enumerate(family.names):
            if name in self.shape.kinks and not (self.probes.limited or family.bounds.parameters):
                logs = [self.shape.log(x, [*theta[:i], at, *theta[i + 1 :]]) for at in theta[i]]
                changes = np.diff(logs, axis=0).reshape(-1, theta.shape[1])
                changes /= np.linalg.norm(changes, axis=0)
                if np.allclose(changes, changes[:, :1], rtol=0, atol=1e-9):
                    found.add(i)
        return frozenset(found)
