"""A model as its author wrote it, and the mistakes that can be found in it."""

import difflib
import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mlegui.errors import Refusal
from mlegui.formula.syntax import CONSTANTS, FUNCTIONS, MAX_LENGTH, letters_in, words_in

GROUP = "Your models"
MAX_PARAMETERS = 5
MAX_CELLS = 30
MAX_NAME = 60

_GREEK = dict(
    re.findall(
        r"(\w+) (\w)",
        "alpha α beta β gamma γ delta δ epsilon ε zeta ζ eta η theta θ kappa κ lambda λ mu μ nu ν "
        "xi ξ pi π rho ρ sigma σ tau τ phi φ chi χ psi ψ omega ω",
    )
)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RESERVED = {"x", "ln", "π", "∞", "Γ", *CONSTANTS, *FUNCTIONS.keys() - _GREEK.keys()}


@dataclass(frozen=True, kw_only=True)
class Definition:
    """Either a density with its support, or the probabilities of the values 1, 2, 3, …"""

    name: str
    density: str = ""
    support: str = ""
    cells: tuple[str, ...] = ()
    parameters: tuple[tuple[str, str], ...] = ()  # each name, with its range


@dataclass(frozen=True)
class Place:
    """`part` is a field of the definition, and `index` says which cell or parameter."""

    part: str
    index: int | None = None
    at: int | None = None  # the character


class Mistake(Refusal):
    """`problem` is the message for someone who is looking at the place."""

    def __init__(self, problem: str, place: Place, message: str = "") -> None:
        super().__init__(message or problem)
        self.problem, self.place = problem, place


def symbol_for(name: str) -> str:
    """The name theta is shown as θ, and mu1 as μ₁."""
    stem = name.rstrip("0123456789")
    letter = _GREEK.get(stem.removesuffix("_") if stem != name else stem)
    return letter + name[len(stem) :].translate(_SUBSCRIPTS) if letter else name


def usual_range(name: str, in_cells: bool) -> str:
    stem = symbol_for(name.rstrip("0123456789_"))
    if in_cells or stem in ("p", "q", "w", "weight"):
        return "(0, 1)"
    return "(-inf, inf)" if stem in ("μ", "mean", "location") else "(0, inf)"


def cells_in(text: str) -> list[tuple[str, int]]:
    """Each item of a list, with its place. A comma inside brackets is a function's own."""
    starts, depth = [0], 0
    for at, sign in enumerate(text):
        depth += (sign == "(") - (sign == ")")
        if sign in ",;" and depth <= 0:
            starts.append(at + 1)
    items = ((text[a : b - 1], a) for a, b in itertools.pairwise([*starts, len(text) + 1]))
    return [(item.strip(), at + len(item) - len(item.lstrip())) for item, at in items]


def parameters_in(formulas: Iterable[str], declared: Sequence[str] = ()) -> list[str]:
    """The words that look like parameters. A likely slip is left out, for the parser to explain.

    Of two words that are nearly the same, a Greek letter or one `declared` before is the real one.
    """
    bare: dict[str, bool] = {}  # whether it is ever written with no bracket after it
    for text in formulas:
        for word, at in words_in(text[:MAX_LENGTH]):
            called = text[at + len(word) :].lstrip().startswith("(")
            named = (word in declared or word not in _RESERVED) and not (
                called and word in FUNCTIONS
            )
            for each in letters_in(word) if named else ():
                bare[each] = bare.get(each, False) or not called
    words = [word for word in bare if word not in ("x", "π")][: 3 * MAX_PARAMETERS]
    sure = [
        word for word in words if len(word) == 1 or symbol_for(word) != word or word in declared
    ]
    for word in words:
        if word not in sure and bare[word] and not _slip(word, sure):
            sure.append(word)
    letters = {symbol_for(word) for word in sure if symbol_for(word) != word}
    ordered = dict.fromkeys([*declared, *words])
    return [word for word in ordered if word in sure and word not in letters]


def _slip(word: str, names: list[str]) -> bool:
    if word[-1].isdigit():
        return False
    joined = re.fullmatch("(?:" + "|".join(map(re.escape, ["x", *names])) + "){2,3}", word)
    return bool(joined or difflib.get_close_matches(word, [*names, *FUNCTIONS], cutoff=0.8))
