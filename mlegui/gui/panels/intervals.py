"""Every target's estimate with its three intervals: as a table, and drawn for one target."""

import itertools
from collections.abc import Sequence

import numpy as np

from mlegui.core.histograms import hull
from mlegui.core.intervals import Interval
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui import theme
from mlegui.gui.panels.estimates import truth_entry
from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.marks import Label, Mark, Points, Rule, Trail
from mlegui.gui.plotting.picture import Axis, Entry, Picture
from mlegui.gui.store import Store
from mlegui.study import menus, wording
from mlegui.study.fitting import Bootstrap, Inference, bootstrap, inferences
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

_KINDS = {
    "Wald": "The estimate ± so many standard errors. It can be poor for a small n.",
    "Profile likelihood": "The values that a likelihood-ratio test would not reject.",
    "Bootstrap": "Percentiles of the estimates from samples drawn from the fitted model.",
}
_INKS = [theme.Ink(colour, 5) for colour in (theme.WALD, theme.RATIO, theme.BOOTSTRAP)]
_ERROR = "From the curvature of ℓ at its peak (the observed information)."

type Found = Interval | Reason | None


def _requests(scene: Scene) -> Sequence[Request]:
    targets = tuple(quantity.formula for quantity in scene.targets)
    return (
        ask(inferences, scene.problem, targets, scene.level),
        ask(bootstrap, scene.problem, targets, scene.level, scene.repeats),
    )


def _intervals(rows: Sequence[Inference], refits: Bootstrap | Reason | None, k: int) -> list[Found]:
    return [
        rows[k].wald,
        rows[k].profile,
        refits.intervals[k] if isinstance(refits, Bootstrap) else refits,
    ]


class IntervalTable(Table):
    optional = 1

    def __init__(self) -> None:
        super().__init__("Estimates and intervals", most_rows=14)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return _requests(scene)

    def show_results(
        self, scene: Scene, rows: Sequence[Inference], refits: Bootstrap | Reason | None
    ) -> None:
        headings = [
            Cell("Quantity"),
            Cell("Estimate", "By maximum likelihood."),
            Cell("Standard error", _ERROR),
        ]
        headings += [
            Cell(f"{kind.split()[0]} {100 * scene.level:.4g}%", tip) for kind, tip in _KINDS.items()
        ]
        lines = []
        for k, row in enumerate(rows):
            value, error = row.estimate.value, row.estimate.error
            chosen = row.target == scene.target
            name = menus.target_label(scene.model, row.target)
            line = [Cell(name, row.target, theme.ACCENT if chosen else theme.TEXT, chosen)]
            if isinstance(error, Reason):
                line += [Cell(wording.number(value, 5), headings[1].tip), _none(error)]
            else:
                line += [
                    Cell(wording.number(value, 5, error), headings[1].tip),
                    Cell(wording.number(error), _ERROR),
                ]
            line += map(_cell, _intervals(rows, refits, k), _KINDS.values(), strict=True)
            lines.append(_said_once(line))
        self.show_rows(headings, lines)


def _said_once(cells: Sequence[Cell]) -> list[Cell]:
    """Neighbours that give the same reason become one."""
    runs = itertools.groupby(cells, lambda cell: cell if cell.colour == theme.MUTED else object())
    return [same[0]._replace(span=len(same)) for same in ([*run] for _, run in runs)]


def _none(reason: Reason) -> Cell:
    return Cell(f"none: {reason.text}", wording.sentence(reason), theme.MUTED)


def _cell(found: Found, tip: str) -> Cell:
    if not isinstance(found, Interval):
        return Cell("…") if found is None else _none(found)
    text = wording.interval(found)
    return (
        Cell(f"⚠ {text}", found.flag, theme.WARNING) if found.flag else Cell(text, f"{text}\n{tip}")
    )


class IntervalPanel(Panel):
    optional = 1

    def __init__(self, store: Store) -> None:
        super().__init__(
            store, "Confidence intervals", "\n".join(f"{k}: {v}" for k, v in _KINDS.items())
        )

    def requests(self, scene: Scene) -> Sequence[Request]:
        return _requests(scene)

    def draw(
        self, scene: Scene, rows: Sequence[Inference], refits: Bootstrap | Reason | None
    ) -> Picture:
        k = [row.target for row in rows].index(scene.target)
        estimate, truth, found = rows[k].estimate.value, rows[k].truth, _intervals(rows, refits, k)
        name = menus.target_label(scene.model, scene.target)
        if np.isnan(estimate):
            raise Refusal(f"The fitted model has no {name}.")
        spans = [(each.low, each.high) for each in found if isinstance(each, Interval)]
        span = hull(spans, estimate, estimate if truth is None else truth)
        if not np.isfinite(spans).all():  # leave room for a bar to run off the plot
            span = span[0], span[1] + (span[1] - span[0] + abs(span[1]))
        marks: list[Mark] = [Rule(theme.ESTIMATE, x=estimate)]
        width = span[1] - span[0]
        text = f"estimate {wording.number(estimate, resolving=width)}"
        key = [Entry(text, theme.ESTIMATE, line=True)]
        if truth is not None:
            marks.append(Rule(theme.TRUTH, x=truth))
            key.append(truth_entry(scene, truth, width))
        for row, (kind, each, ink) in enumerate(zip(_KINDS, found, _INKS, strict=True)):
            level = 2.3 - row
            if isinstance(each, Interval):
                ends, levels = np.array([each.low, each.high]), np.full(2, level)
                marks += [Trail(ends, levels, ink), Points(ends, levels, ink, 5.5)]
                text = f"{kind}: {wording.interval(each)}" + (
                    f".  {each.flag}" if each.flag else ""
                )
            else:
                text = f"{kind}: " + ("working…" if each is None else f"none, as {each.text}")
            marks.append(Label(-np.inf, level + 0.25, text, ink.colour, bold=True))
        title = f"{100 * scene.level:.4g}% confidence intervals for {name}"
        return Picture(Axis(name, span), Axis("", (0, 3), (0, 0), ticks=False), marks, key, title)
