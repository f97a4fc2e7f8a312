"""Targets and estimators that the user types."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from mlegui.core.estimators import Estimator
from mlegui.core.family import Family, Quantity
from mlegui.core.model import Model
from mlegui.core.parameter import REAL, spellings
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.formula.syntax import FormulaError, respelt, words_in
from mlegui.study.knobs import Knob, Offer

MOST_TYPED = 12
_MOST_LETTERS = 4


class Typed(NamedTuple):
    """A target or, with `estimator`, an estimator of that target.

    It is kept when the model changes, and is on offer wherever it makes sense.
    """

    target: str
    estimator: str | None = None


def read_target(model: Model, text: str) -> Quantity:
    if not Target.read(model.family, text).depends_on(model):
        free = ", ".join(model.family.names[i] for i in model.free)
        raise Refusal(f"A target must use a parameter that is being estimated: {free}.")
    return Quantity(text, text)


def read_estimator(model: Model, text: str) -> Offer:
    """Each letter that means nothing else becomes a knob."""
    names = spellings(model.family.parameters)
    for word, at in words_in(text):
        if names.get(word) in model.free_names and not text[at + len(word) :].lstrip().startswith(
            "("
        ):
            problem = f"an estimator cannot use {names[word]}, which is not known"
            raise FormulaError(problem, text, at)
    letters = _free_letters(model.family, text)
    if len(letters) > _MOST_LETTERS:
        raise Refusal(f"An estimator can have {_MOST_LETTERS} free letters, not {len(letters)}.")
    try:  # n stands in for each letter, which leaves every character in its place
        Estimator.parse(model.family, respelt(text, dict.fromkeys(letters, "n")))
    except FormulaError as mistake:
        raise FormulaError(mistake.problem, text, mistake.at) from None
    offer = Offer(text, text, tuple(map(_knob, letters)))
    try:
        Estimator.read(model, offer.tuned({}))
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(offer.tuned({}), text)) from None
    return offer


def typed_targets(model: Model, typed: tuple[Typed, ...]) -> list[Quantity]:
    texts = (each.target for each in typed if each.estimator is None)
    return [q for text in texts if (q := _usable(read_target, model.pattern, text))]


def typed_estimators(model: Model, target: str, typed: tuple[Typed, ...]) -> list[Offer]:
    texts = (each.estimator for each in typed if each.estimator and each.target == target)
    return [o for text in texts if (o := _usable(read_estimator, model.pattern, text))]


@functools.lru_cache(maxsize=8 * MOST_TYPED)
def _usable(read: Callable[[Model, str], Any], model: Model, text: str) -> Any:
    try:
        return read(model, text)
    except Refusal:
        return None


def _free_letters(family: Family, text: str) -> list[str]:
    taken = {"x", "n", "e", "π", "Γ", *spellings(family.parameters)}
    words = (word for word, _ in words_in(text))
    return list(dict.fromkeys(w for w in words if len(w) == 1 and w.isalpha() and w not in taken))


def _knob(letter: str) -> Knob:
    return Knob(letter, letter, 1.0, (0, 2), REAL, f"The letter {letter} in your estimator.")
