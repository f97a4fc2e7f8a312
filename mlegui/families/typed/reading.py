"""A definition as syntax trees and domains, with each mistake at its place."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from mlegui.core.domains import Domain, Support
from mlegui.errors import Refusal
from mlegui.families.typed.definition import (
    MAX_CELLS,
    MAX_NAME,
    MAX_PARAMETERS,
    Definition,
    Mistake,
    Place,
    symbol_for,
)
from mlegui.formula.latex import latex
from mlegui.formula.syntax import (
    COMPARISONS,
    MAX_LENGTH,
    Call,
    FormulaError,
    Name,
    Number,
    Tree,
    functions_in,
    names_in,
    parse,
    walk,
    words_in,
)


@dataclass(frozen=True, eq=False)
class Reading:
    definition: Definition
    symbols: Mapping[str, str]  # by parameter, in order
    domains: tuple[Domain, ...]
    tree: Tree
    support: str
    bounds: Support

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.symbols)

    @property
    def place(self) -> Place:
        """Of a mistake in the formula as a whole."""
        return Place("cells" if self.definition.cells else "density")

    @property
    def latex(self) -> str:
        return f"f(x) = {latex(self.tree, self.symbols)}"


def read(definition: Definition) -> Reading:
    name = definition.name
    if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
        raise Mistake(f"Give it a name: one line, of up to {MAX_NAME} characters.", Place("name"))
    symbols = _symbols([name for name, _ in definition.parameters])
    names = {spelling: name for name, symbol in symbols.items() for spelling in (name, symbol)}
    if definition.cells:
        tree, support = _cells(definition.cells, names), f"1..{len(definition.cells)}"
    else:
        with _at(Place("density"), definition.density):
            tree, support = parse(definition.density, {"x": "x", **names}), definition.support
    with _at(Place("support"), support):
        bounds = _support(support, names)
    domains = tuple(_domain(k, *pair) for k, pair in enumerate(definition.parameters))
    reading = Reading(definition, symbols, domains, tree, support, bounds)
    _check_use(reading)
    return reading


@contextmanager
def _at(place: Place, text: str, what: str = "") -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        at = max(text.find(error.text), 0) + error.at
        problem = f"{error.problem[0].upper()}{error.problem[1:]}."
        raise Mistake(problem, Place(place.part, place.index, at), f"{what}{error}") from None
    except Refusal as refusal:
        raise Mistake(str(refusal), place, f"{what}{refusal}") from None


def _symbols(names: list[str]) -> dict[str, str]:
    if len(names) > MAX_PARAMETERS:
        listed = ", ".join(name[:20] for name in names[: MAX_PARAMETERS + 3])
        problem = f"A model can have {MAX_PARAMETERS} parameters, and this has more: {listed}."
        raise Mistake(problem, Place("parameters", MAX_PARAMETERS))
    for index, name in enumerate(names):
        if name in ("x", "inf", "∞") or len(name) > 20 or words_in(name) != [(name, 0)]:
            problem = f"“{name[:20]}” cannot name a parameter: use one short word, other than x."
            raise Mistake(problem, Place("parameters", index))
    symbols = [symbol_for(name) for name in names]
    return {n: s if symbols.count(s) == 1 else n for n, s in zip(names, symbols, strict=True)}


def _cells(cells: tuple[str, ...], names: Mapping[str, str]) -> Tree:
    if not 2 <= len(cells) <= MAX_CELLS:
        raise Mistake(f"List from 2 to {MAX_CELLS} cells, not {len(cells)}.", Place("cells"))
    trees = []
    for index, text in enumerate(cells):
        with _at(Place("cells", index), text, f"Cell {index + 1}. "):
            trees.append(parse(text, names))
    tree = trees.pop()
    for value in range(len(trees), 0, -1):
        tree = Call("if", (Call("==", (Name("x"), Number(value))), trees[value - 1], tree))
    return tree


def _support(text: str, names: Mapping[str, str]) -> Support:
    if len(text) > MAX_LENGTH // 5:
        raise Refusal(f"A support or a range can have {MAX_LENGTH // 5} characters.")
    bounds = Support.read(text, names)
    if not bounds.parameters:
        ends = bounds.at({})
        if not ends.low < ends.high:
            raise Refusal(f"In “{text}” the first end must be below the second.")
        if any(1e100 < abs(end) < math.inf for end in (ends.low, ends.high)):
            raise Refusal(f"In “{text}” an end is beyond 1e100 in size. Write inf for no end.")
        if ends.integer and any(e % 1 for e in (ends.low, ends.high) if math.isfinite(e)):
            raise Refusal(f"In “{text}” the ends must be whole numbers.")
    return bounds


def _domain(index: int, name: str, text: str) -> Domain:
    with _at(Place("parameters", index), text, f"The range of {name}, in numbers. "):
        ends = _support(text, {}).at({})
    low, high = float(ends.low), float(ends.high)
    closed = (ends.closed[0] and low > -math.inf, ends.closed[1] and high < math.inf)
    return Domain(low, high, closed, ends.integer)


def _check_use(reading: Reading) -> None:
    if not reading.names:
        raise Mistake("There is no parameter to estimate. Use one, such as theta.", reading.place)
    for index, name in enumerate(reading.names):
        if name not in names_in(reading.tree) | reading.bounds.parameters:
            problem = (
                f"The parameter {name} is never used, so it is not identifiable: "
                "the data can say nothing about it."
            )
            raise Mistake(problem, Place("parameters", index))
    for node, _ in walk(reading.tree):
        if isinstance(node, Call) and node.function in COMPARISONS and "if" in functions_in(node):
            raise Mistake("An if cannot stand inside a comparison.", reading.place)
