"""Estimators with a number in them that the user can turn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mlegui.core.domains import Domain, domain
from mlegui.core.histograms import Range
from mlegui.core.model import Model
from mlegui.core.parameter import NON_NEGATIVE, REAL
from mlegui.formula.syntax import respelt
from mlegui.study.dataset import Dataset


@dataclass(frozen=True)
class Knob:
    name: str  # as formulas write it
    label: str
    default: float
    slider: Range
    domain: Domain
    about: str
    # Of a knob that has units: the default and the slider that suit the user's own data.
    suit: Callable[[Model, Dataset], tuple[float, Range]] | None = None


@dataclass(frozen=True)
class Offer:
    """An estimator in the menu."""

    label: str
    formula: str
    knobs: tuple[Knob, ...] = ()

    def tuned(self, settings: Mapping[Knob, float]) -> str:
        """The formula with a number in place of each knob."""
        values = {knob.name: f"({settings.get(knob, knob.default)!r})" for knob in self.knobs}
        return respelt(self.formula, values)


FACTOR = Knob("c", "factor a", 0.8, (0, 1.5), REAL, "Below 1, it trades bias for variance.")
DIVISOR = Knob("d", "d in n + d", 0.5, (-1, 4), REAL, "The sum of squares is divided by n + d.")
SHARE = Knob("share", "trimmed", 0.1, (0, 0.5), domain("[0, 0.5]"), "The share cut off each end.")
NOISE = Knob("spread", "noise sd", 0.5, (0, 3), NON_NEGATIVE, "Noise adds variance, but no bias.")

FOR_A_MEAN = (
    Offer("a · x̄", "c*mean(x)", (FACTOR,)),
    Offer("a · x₁", "c*x[1]", (FACTOR,)),
    Offer("x̄ plus noise", "mean(x) + spread*noise()", (NOISE,)),
)
FOR_A_CENTRE = (Offer("Trimmed mean, any share", "trimmed(x, share)", (SHARE,)),)
FOR_A_VARIANCE = (Offer("Divisor n + d", "sum((x - mean(x))^2)/(n + d)", (DIVISOR,)),)
