"""The quadratic approximation, the likelihood interval, and tests of the guess as θ₀."""

from dataclasses import dataclass

from mlegui.core.histograms import Range
from mlegui.core.hypotheses import Verdicts, observed_information, uncalibrated, verdicts_on
from mlegui.core.intervals import normal_quantile
from mlegui.core.types import Reason
from mlegui.study.estimating.curves import cut_for, probe, section
from mlegui.study.estimating.options import Along, Guess
from mlegui.study.refining import refined


@dataclass(frozen=True, eq=False)
class Plausible:
    information: float | Reason  # observed, in the whole sample
    fall: float  # in ℓ, from its peak to the interval's ends
    stretches: list[Range]
    doubt: Reason | None  # why the level is not the interval's confidence


@refined(slowly=True, refits=True)
def plausible(along: Along, level: float) -> Plausible:
    cut, fall = cut_for(along), normal_quantile(level) ** 2 / 2
    stretches = cut.stretches(section(along).section, fall)
    return Plausible(observed_information(cut), fall, stretches, uncalibrated(cut))


@refined()
def verdicts(along: Along, where: Guess) -> Verdicts:
    null = probe(along, where)
    return verdicts_on(cut_for(along), null.theta, null.loglik, null.slope)
