"""The numbers in a lesson's text that follow the scene."""

import math
from typing import NamedTuple

from mlegui.core.targets import Target
from mlegui.core.types import Reason
from mlegui.study import wording
from mlegui.study.fitting import fitted
from mlegui.study.landscape import guess
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, estimates_here, sampling
from mlegui.study.scene import Contest, Point, Problem, Scene

_OF_THE_SAMPLE = ("n", "truth", "fit", "guess", "likelihood", "loglik")
_SIMULATED = ("bias", "variance", "mse")
KINDS = (*_OF_THE_SAMPLE, "estimate", *_SIMULATED, "bound")
AWAITED, ABSENT, HIDDEN = "…", "(none here)", "(hidden)"


class Live(NamedTuple):
    kind: str  # one of KINDS
    of: str = ""  # a formula: by default the scene's target, or its first estimator

    def request(self, scene: Scene) -> Request:
        if self.kind in _OF_THE_SAMPLE:
            target = self.of or scene.target
            return ask(_of_the_sample, self.kind, target, scene.problem, scene.axes, scene.guess)
        contest, _ = self._entry(scene)
        if self.kind == "estimate":
            return ask(estimates_here, scene.problem, contest, scene.seed)
        return ask(sampling, scene.problem, contest, scene.repeats)

    def text(self, scene: Scene, result: object) -> str:
        """`result` is the latest from `request`, or None while it is awaited."""
        _, place = self._entry(scene)
        if self.kind == "truth" and scene.truth_hidden:
            return HIDDEN
        match result:
            case None:
                return AWAITED
            case str():
                return result
            case Sampling() if self.kind == "bound":
                return _number(result.bound)
            case Sampling():
                found = result.distributions[place]
                if isinstance(found, Distribution):
                    figure = getattr(found.performance, self.kind)
                    return ABSENT if isinstance(figure, Reason) else wording.simulated(figure)
            case tuple() if not isinstance(result, Reason):
                return _number(result[place])
        return ABSENT

    def _entry(self, scene: Scene) -> tuple[Contest, int]:
        """The scene's own contest if the estimator is in it, so that the panels' run is shared."""
        chosen = [offer.formula for offer in scene.offers]
        if chosen and self.of in ("", *chosen):
            return scene.contest, chosen.index(self.of) if self.of else 0
        return Contest(scene.target, (self.of or "mle",)), 0


def _number(value: float | Reason) -> str:
    return ABSENT if isinstance(value, Reason) or math.isnan(value) else wording.number(value)


def _of_the_sample(
    kind: str, formula: str, problem: Problem, axes: tuple[int, ...], point: Point
) -> str:
    if kind == "n":
        return wording.number(problem.n)
    if kind in ("likelihood", "loglik"):
        loglik = guess(problem, axes, point).loglik
        return wording.likelihood(loglik) if kind == "likelihood" else _number(loglik)
    target = Target.read(problem.model.family, formula)
    if kind == "truth":
        return ABSENT if problem.truth is None else _number(float(target(problem.truth)))
    theta = fitted(problem).theta if kind == "fit" else guess(problem, axes, point).theta
    return _number(float(target(theta)))
