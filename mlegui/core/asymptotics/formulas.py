"""An estimator's formula, with each summary of the sample replaced by its limit."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from mlegui.core.asymptotics import fits
from mlegui.core.asymptotics.matching import Matching, often_fails
from mlegui.core.asymptotics.pieces import (
    LOCKS,
    Breach,
    Piece,
    typical,
    unknown,
)
from mlegui.core.asymptotics.population import Population, itself
from mlegui.core.asymptotics.slices import breach_of
from mlegui.core.estimators import SUMMARIES
from mlegui.core.pacing import checkpoint
from mlegui.core.targets import Target
from mlegui.core.types import Array, Values
from mlegui.formula.arrays import OPERATIONS, evaluate
from mlegui.formula.syntax import Call, Name, Number, Tree, names_in

HUGE = 2.0**34  # an n at which limits have been reached; a power of 2, so that 1 − 1/n is exact
_X, _N = Name("x"), Name("n")


class Formula:
    """An estimator as a plain function of n and of its pieces, which are named #0, #1 and so on."""

    def __init__(self, population: Population, tree: Tree, target: Target) -> None:
        self.population, self._target = population, target
        self._known = population.model.known_values
        self._all: dict[str, Piece] = {}
        self._reduced: dict[Tree, Tree] = {}
        self._tree = self._reduce(tree)
        self.pieces = {name: p for name, p in self._all.items() if name in names_in(self._tree)}

    def __call__(self, pieces: Mapping[str, Values], n: float) -> Any:
        return self._evaluate(self._tree, pieces, n)

    def _evaluate(self, tree: Tree, values: Mapping[str, Values], n: float) -> Any:
        operations = {**OPERATIONS, "target": self._apply_target}
        return evaluate(tree, {**self._known, **values, "n": n}, operations)

    def drawn(self, n: float, exactly: bool = False) -> dict[str, Values]:
        """Unless it is asked for `exactly`, a piece that locks has done so."""
        return {
            name: piece.centre if piece.rate == LOCKS and not exactly else piece.at(n)
            for name, piece in self.pieces.items()
        }

    def breaches(self, pieces: Mapping[str, Piece]) -> tuple[Breach, ...]:
        return tuple(dict.fromkeys(breach for p in pieces.values() for breach in p.breaches))

    def _apply_target(self, *theta: Values) -> Array:
        return self._target(np.broadcast_arrays(*(np.asarray(v, dtype=float) for v in theta)))

    def _named(self, piece: Piece) -> Name:
        name = f"#{len(self._all)}"
        self._all[name] = piece
        return Name(name)

    def _reduce(self, tree: Tree) -> Tree:
        if tree not in self._reduced:
            checkpoint()
            self._reduced[tree] = self._reduce_anew(tree)
        return self._reduced[tree]

    def _reduce_anew(self, tree: Tree) -> Tree:
        match tree:
            case Name("mle"):
                return self._fitted(fits.maximum_likelihood(self.population))
            case Name("moments"):
                return self._matched()
            case Call("noise"):
                return self._named(self.population.noise())
            case Call("sum", (term,)):
                return Call("*", (_N, self._reduce(Call("mean", (term,)))))
            case Call("sd", (term,)):
                return Call("sqrt", (self._reduce(Call("var", (term,))),))
            case Call("var", (term,)):
                stretch = Call("/", (_N, Call("-", (_N, Number(1.0)))))
                return Call("*", (stretch, self._spread(term)))
            case Call("mean", (Call("^", (Call("-", (a, Call("mean", (b,)))), Number(2))),)) if (
                a == b
            ):
                return self._spread(a)
            case Call("mean", (Call("*" | "/" as sign, (a, b)),)) if "x" not in names_in(b):
                return Call(sign, (self._reduce(Call("mean", (a,))), self._reduce(b)))
            case Call("mean", (Call("*", (a, b)),)) if "x" not in names_in(a):
                return self._reduce(Call("mean", (Call("*", (b, a)),)))
            case Call(summary, (term, *options)) if summary in SUMMARIES:
                moving = (term,) if summary == "[]" else (term, *options)
                if any("n" in names_in(part) for part in moving):  # a new summary at every n
                    return self._named(unknown())
                settings = [float(self._evaluate(option, {}, HUGE)) for option in options]
                return self._named(self._summary(summary, self._reduce(term), settings))
            case Call(function, arguments):
                return Call(function, tuple(map(self._reduce, arguments)))
        return tree

    def _spread(self, term: Tree) -> Tree:
        """The variance as two means, which keeps its second-order part."""

        def squared(part: Tree) -> Tree:
            return Call("^", (Call("-", (part, Number(centre))), Number(2.0)))

        mean = self._reduce(Call("mean", (term,)))
        centres = {name: piece.centre for name, piece in self._all.items()}
        centre = float(self._evaluate(mean, centres, HUGE))
        return Call("-", (self._reduce(Call("mean", (squared(term),))), squared(mean)))

    def _summary(self, summary: str, term: Tree, settings: list[float]) -> Piece:
        """Other summaries inside the term are taken at their centres, then allowed for."""
        population = self.population
        inner = {name: self._all[name] for name in sorted(names_in(term) & self._all.keys())}
        centres = {name: piece.centre for name, piece in inner.items()}
        levels = {"min": 0.0, "median": 0.5, "max": 1.0}
        methods: dict[str, Callable[..., Piece]] = {
            "mean": population.mean,
            "quantile": population.quantile,
            "trimmed": population.trimmed,
            "[]": population.observation,
        }

        def given(held: Mapping[str, float]) -> Piece:
            def each(x: Array) -> Array:
                return self._evaluate(term, {**held, "x": x}, HUGE) + np.zeros(x.shape)

            function = itself if term == _X else each
            if summary in levels:
                return population.quantile(function, levels[summary])
            return methods[summary](function, *settings)

        if any(piece.rate.power <= 0 or math.isnan(piece.centre) for piece in inner.values()):
            return unknown(*self.breaches(inner))
        piece, slopes = given(centres), {}
        for name, part in inner.items():
            if step := typical(np.ravel(part.at(400) - part.centre)):
                below, above = (given({**centres, name: part.centre + s}) for s in (-step, step))
                slopes[name] = (above.centre - below.centre) / (2 * step)

        def at(n: float) -> Values:
            shifts = (slope * (inner[name].at(n) - centres[name]) for name, slope in slopes.items())
            return piece.at(n) + sum(shifts)

        return replace(piece, at=at, exact=False) if slopes else piece

    def _matched(self) -> Tree:
        """On an edge, a match that would cross it is made again with that parameter held there."""
        population = self.population
        model, theta = population.model, population.theta
        if len(population.x) == 1:
            return self._fitted(fits.without_chance(population, "moments"))
        edges = [i for i in model.free if theta[i] in model.family.parameters[i].domain.edges]
        matching = Matching(population, model)
        breaches = [*matching.breaches, *(b for i in edges for b in breach_of(model, theta, i))]
        if len(edges) > 1 or (breaches and often_fails(population)):
            return self._named(unknown(*breaches))
        if not edges:
            tree = self._linear(matching, self._target)
            if isinstance(tree, Number):  # with no slope, it is the target's curvature that counts
                return self._target_of(
                    {i: self._linear(matching, itemgetter(i)) for i in model.free}
                )
            return tree
        [edge] = edges
        held = Matching(population, model.holding({edge: theta[edge]}))
        inward = self._linear(
            matching, lambda t: 1 / t[edge] if np.isinf(theta[edge]) else abs(t[edge] - theta[edge])
        )
        branches = (self._linear(each, self._target, *breaches) for each in (matching, held))
        return Call("if", (Call(">", (inward, Number(0.0))), *branches))

    def _linear(
        self, matching: Matching, quantity: Callable[[Array], Values], *breaches: Breach
    ) -> Tree:
        """Its true value, plus a multiple of each matched moment's error."""
        gains = matching.gains(quantity)
        if gains is None:
            return self._named(unknown(*matching.breaches))
        tree: Tree = Number(float(quantity(self.population.theta)))
        for gain, piece in zip(gains, matching.pieces, strict=True):
            if gain:
                name = self._named(replace(piece, breaches=piece.breaches + breaches))
                error = Call("-", (name, Number(piece.centre)))
                tree = Call("+", (tree, Call("*", (Number(float(gain)), error))))
        return tree

    def _fitted(self, pieces: Mapping[int, Piece]) -> Tree:
        return self._target_of({i: self._named(piece) for i, piece in pieces.items()})

    def _target_of(self, fitted: Mapping[int, Tree]) -> Tree:
        theta, used = self.population.theta, self._target.depends_on(self.population.model)

        def argument(i: int) -> Tree:
            if i not in used:
                return Number(float(theta[i]))
            return Call("/", (Number(1.0), fitted[i])) if np.isinf(theta[i]) else fitted[i]

        return Call("target", tuple(map(argument, range(len(theta)))))
