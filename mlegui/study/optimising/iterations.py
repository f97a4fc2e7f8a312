"""An optimiser's iterates as a table, to check a hand calculation against."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mlegui.core.optimisers import OPTIMISERS
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.optimising.options import Heat
from mlegui.study.optimising.race import Race, deferral, raced, solo
from mlegui.study.reports import Report, text_table
from mlegui.study.scene import Problem

_MOST_STEPS = 10**6
_FIRST_LISTED, _LAST_LISTED = 20, 3  # of a long path, in the readable report
_DIGITS = 7
_ROOMY = 8  # columns: with more, the derivatives get fewer digits


@dataclass(frozen=True)
class Column:
    heading: str
    about: str
    cells: list[str]


def columns(found: Race, name: str, rows: list[int], digits: int = _DIGITS) -> list[Column]:
    """For some of the iterates: θ, ℓ, and the derivatives that the next step is made from."""
    course, path = found.course, found.paths[name]
    theta, free = path.theta[:, rows], course.free
    symbols = [course.model.family.parameters[i].symbol for i in free]
    value, gradient, hessian = course.local(theta[free])
    figures = [(s, f"The iterate of {s}.", theta[i]) for s, i in zip(symbols, free, strict=True)]
    figures.append(("ℓ", "The log-likelihood of the whole sample there.", value))
    if name != "em":
        figures += [
            (f"∂ℓ/∂{s}", f"The slope of ℓ in {s}.", slope)
            for s, slope in zip(symbols, gradient, strict=True)
        ]
    if name in ("newton", "scoring") and len(free) <= 2:
        letter, about, matrix = "H", "second derivative of ℓ", hessian
        if name == "scoring":
            letter, about = "nI", "Fisher information in the whole sample"
            matrix = course.information(theta[free])
        for a, b in zip(*np.triu_indices(len(free)), strict=True):
            heading = letter + f"({symbols[a]}, {symbols[b]})" * (len(free) > 1)
            figures.append((heading, f"The {about}.", matrix[a, b]))
    # Digits enough to see θ and ℓ settle, however large they are.
    changes = [*(course.units[:, 0] / 100), 0.01]
    made = [Column("k", "How many steps have been taken.", list(map(str, rows)))]
    for k, (heading, about, values) in enumerate(figures):
        if k < len(changes):
            cells = [wording.number(each, digits, changes[k]) for each in values.tolist()]
        else:  # where L = 0, ℓ has no derivatives
            pairs = zip(values.tolist(), value > -np.inf, strict=True)
            kept = digits if len(figures) <= _ROOMY else digits - 3
            cells = [wording.number(each, kept) if there else "" for each, there in pairs]
        made.append(Column(heading, about, [cell.replace(",", "") for cell in cells]))
    return made


def iteration_table(heat: Heat) -> Iterator[list[Column] | None]:
    """Of the race's one optimiser."""
    [name] = heat.names
    yield from deferral(heat)
    found = raced(heat)
    yield columns(found, name, list(range(found.steps + 1)))


@np.errstate(all="ignore")
def with_path(
    report: Report,
    problem: Problem,
    name: str,
    start: Mapping[str, float],
    step_size: float | None,
    most_steps: int,
) -> Report:
    """The report on a fit, and then one optimiser's run."""
    if not 1 <= most_steps <= _MOST_STEPS:
        raise Refusal(f"The most steps must be from 1 to {_MOST_STEPS:,}, not {most_steps:,}.")
    found, optimiser = solo(problem, name, start, step_size, most_steps), OPTIMISERS[name]
    path, names = found.paths[name], problem.model.family.names
    every = range(path.steps + 1)
    listed = columns(found, name, sorted({*every[:_FIRST_LISTED], *every[-_LAST_LISTED:]}), 10)
    table = [list(row) for row in zip(*([c.heading, *c.cells] for c in listed), strict=True)]
    if len(table) <= len(every):
        table.insert(1 + _FIRST_LISTED, ["…"] * len(listed))
    size = f", step size {found.step_size:.12g}" * optimiser.sized
    fields = {
        "optimiser": name,
        "step_size": found.step_size if optimiser.sized else None,
        "path": [
            {names[i]: point[i] for i in problem.model.free} for point in path.theta.T.tolist()
        ],
        "outcome": path.fate.outcome,
        "verdict": path.verdict,
    }
    heading = f"{optimiser.title}{size}: {path.verdict}\n{optimiser.rule}"
    return Report(report.fields | fields, "\n\n".join([report.text, heading, text_table(table)]))
