"""The scene: all that the user has chosen, and the only state there is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from mlegui.core.family import Family, Quantity
from mlegui.core.histograms import Range
from mlegui.core.model import Model
from mlegui.families.typed import Definition
from mlegui.study import menus
from mlegui.study.dataset import Dataset
from mlegui.study.knobs import Knob, Offer
from mlegui.study.typed import Typed, typed_estimators, typed_targets

# A value for each parameter. None leaves the choice to the app, which places it near the fit.
type Point = tuple[float | None, ...]


class Simulated(NamedTuple):
    truth: tuple[float, ...]
    n: int
    seed: int
    draw: int
    hidden: bool = False  # the truth draws samples, and nothing else may depend on it


class Problem(NamedTuple):
    """A model and one sample."""

    model: Model
    source: Dataset | Simulated
    rough: bool = False  # a sketch of a large sample will do for ℓ

    @property
    def exact(self) -> Problem:
        return Problem(self.model, self.source)

    @property
    def truth(self) -> tuple[float, ...] | None:
        if isinstance(self.source, Simulated) and not self.source.hidden:
            return self.model.ordered(self.source.truth)
        return None

    @property
    def n(self) -> int:
        return self.source.n if isinstance(self.source, Simulated) else len(self.source.values)


class Contest(NamedTuple):
    """Estimators of one target, as formulas."""

    target: str
    estimators: tuple[str, ...]


class Repeats(NamedTuple):
    replicates: int
    seed: int


class Lock(NamedTuple):
    """A panel's axes, held at chosen ranges."""

    panel: str
    labels: tuple[str, str]
    ranges: tuple[Range, Range]


@dataclass(frozen=True, kw_only=True)
class Scene:
    family: Family
    models: tuple[Definition, ...] = ()  # those that the user has typed or opened
    values: tuple[float, ...]  # the truth, which includes the known parameters
    known: frozenset[str]
    n: int
    seed: int = 1
    draw: int = 0  # how many times New sample has been pressed
    replicates: int = 10_000

    data: Dataset | None = None  # kept while simulating, to come back to
    own_data: bool = False
    resamples: int = 10_000  # takes the place of `replicates` with own data

    target: str
    estimators: tuple[str, ...]  # formulas from the menu, knobs and all
    knobs: frozenset[tuple[Knob, float]] = frozenset()  # those that have been turned
    typed: tuple[Typed, ...] = ()
    level: float = 0.95

    guess: Point
    start: Point
    preferred_axes: tuple[int, ...] = ()
    profiled: bool = False
    options: frozenset[Any] = frozenset()  # the views' own settings: one frozen dataclass a type

    view: str = "Overview"
    enlarged: str | None = None  # the title of a panel that fills the window
    hide_truth: bool = False
    locks: frozenset[Lock] = frozenset()
    ghost: Scene | None = None

    @property
    def truth_hidden(self) -> bool:
        return self.hide_truth and not self.own_data

    @cached_property
    def model(self) -> Model:
        named = self.family.named(self.values)
        return Model.of(self.family, {name: named[name] for name in self.known})

    @cached_property
    def problem(self) -> Problem:
        if self.own_data and self.data:
            return Problem(self.model, self.data)
        source = Simulated(self.values, self.n, self.seed, self.draw, self.hide_truth)
        return Problem(self.model, source)

    @cached_property
    def targets(self) -> tuple[Quantity, ...]:
        """Those on offer: the model's usual ones, then the user's."""
        usual = menus.targets(self.model)
        listed = {quantity.formula for quantity in usual}
        return *usual, *(
            q for q in typed_targets(self.model, self.typed) if q.formula not in listed
        )

    @cached_property
    def menu(self) -> tuple[Offer, ...]:
        """The estimators on offer: the target's usual ones, then the user's."""
        usual = menus.estimators(self.model, self.target)
        own, listed = (
            typed_estimators(self.model, self.target, self.typed),
            {o.formula for o in usual},
        )
        return *usual, *(offer for offer in own if offer.formula not in listed)

    @cached_property
    def offers(self) -> tuple[Offer, ...]:
        """The chosen estimators."""
        return tuple(offer for offer in self.menu if offer.formula in self.estimators)

    @cached_property
    def contest(self) -> Contest:
        settings = {knob: self.knob(knob) for offer in self.offers for knob in offer.knobs}
        return Contest(self.target, tuple(offer.tuned(settings) for offer in self.offers))

    def knob(self, knob: Knob) -> float:
        return dict(self.knobs).get(knob, self.usual(knob)[0])

    def usual(self, knob: Knob) -> tuple[float, Range]:
        """A knob's default and the range of its slider."""
        if knob.suit and self.own_data and self.data:
            return knob.suit(self.model, self.data)
        return knob.default, knob.slider

    @property
    def repeats(self) -> Repeats:
        return Repeats(self.resamples if self.own_data else self.replicates, self.seed)

    @property
    def axes(self) -> tuple[int, ...]:
        """The one or two free parameters that the likelihood is drawn over."""
        free = self.model.free
        ordered = dict.fromkeys(i for i in (*self.preferred_axes, *free) if i in free)
        return tuple(ordered)[: min(self.model.dimension, 2)]

    def option[Options](self, kind: type[Options]) -> Options:
        return next((each for each in self.options if type(each) is kind), None) or kind()
