"""The settings of the Sampling view, and the edits that take more than setting one."""

from dataclasses import dataclass

from mlegui.core.simulate import MAX_REPLICATES
from mlegui.errors import Refusal
from mlegui.study import edits
from mlegui.study.knobs import Knob
from mlegui.study.scene import Scene


@dataclass(frozen=True)
class Laboratory:
    topic: str = "draw"
    drawn: int = 1  # samples drawn so far, by hand
    opened: int | None = None  # which of them is on show, from 0; None for the latest
    overlaid: bool = False
    epsilon: tuple[str, float] | None = None  # the band's half-width, with the target it suits
    against: str = "n"  # what a sweep varies: "n", "truth NAME" or "knob LABEL"
    coverage_against: str = ""  # "truth NAME"; by default one that the target involves
    source: str = ""  # the family that a wrong model's data come from; by default its own
    source_values: tuple[float, ...] = ()
    outliers: float = 0.05  # their share
    distance: float = 5.0  # of the outliers from the median, in interquartile ranges

    @property
    def on_show(self) -> int:
        return self.drawn - 1 if self.opened is None else self.opened


def draw_more(scene: Scene, count: int) -> Scene:
    drawn = scene.option(Laboratory).drawn + count
    if drawn > MAX_REPLICATES:
        raise Refusal(f"At most {MAX_REPLICATES:,} samples can be drawn.")
    return edits.set_options(scene, Laboratory, drawn=drawn, opened=None)


def open_sample(scene: Scene, replicate: int, among: int) -> Scene:
    """Show the sample behind one of `among` estimates."""
    return edits.set_options(scene, Laboratory, topic="draw", opened=replicate, drawn=among)


def set_epsilon(scene: Scene, epsilon: float) -> Scene:
    if not 0 <= epsilon < float("inf"):
        raise Refusal(f"ε is a distance, so it must be 0 or more, not {epsilon:.6g}.")
    return edits.set_options(scene, Laboratory, epsilon=(scene.target, epsilon))


def chosen_epsilon(scene: Scene, default: float) -> float:
    target, value = scene.option(Laboratory).epsilon or (None, default)
    return value if target == scene.target else default


def with_knob_in_play(scene: Scene, knob: Knob) -> Scene:
    """Tick an estimator that has this knob, unless one is ticked."""
    if any(knob in offer.knobs for offer in scene.offers):
        return scene
    offer = next(o for o in scene.menu if knob in o.knobs)
    return edits.set_estimator(scene, offer.formula, True)
