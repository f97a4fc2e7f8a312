"""The sampling distributions in full, with a band about the truth to drag."""

from collections.abc import Hashable, Sequence

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.panels.estimates import (
    ABOUT,
    left_out,
    titled,
    truth_entry,
    truth_ink,
)
from mlegui.gui.panels.estimators import COUNTS, ERROR, NAME, counts_cell, name_cell, reason_cell
from mlegui.gui.panels.laboratory.clicks import HINT, OpeningPanel
from mlegui.gui.panels.laboratory.shelves import EXACT, Shelves
from mlegui.gui.panels.table import Cell, Table
from mlegui.gui.plotting.batches import Blocks
from mlegui.gui.plotting.marks import Mark, Rule, Spot
from mlegui.gui.plotting.picture import Entry, Picture
from mlegui.gui.roster import roster
from mlegui.gui.store import Store
from mlegui.study import wording
from mlegui.study.laboratory.options import Laboratory, chosen_epsilon, set_epsilon
from mlegui.study.requests import Request, ask
from mlegui.study.sampling import Distribution, Sampling, Theory, sampling, theory
from mlegui.study.scene import Scene

EXACT_ROW = Cell("    exact", "From theory, with no simulation.", theme.MUTED)
_BAND = theme.Ink(theme.MUTED, 1.0, shape=theme.Shape.RING)
_MISS = "The share of the estimates that lie more than ε from the truth, outside the band."
_LEVELS = {"Lower quartile": 0.25, "Median": 0.5, "Upper quartile": 0.75}


def judged(scene: Scene) -> Sequence[Request]:
    """Simulation and theory. A display need not wait for the second."""
    return (
        ask(sampling, scene.problem, scene.contest, scene.repeats),
        ask(theory, scene.problem, scene.contest),
    )


def exact_cell(value: float | None, resolving: float | None = None) -> Cell:
    if value is not None and resolving and abs(value) < 1e-9 * resolving:
        value = 0.0
    text = "" if value is None else wording.number(value, resolving=resolving)
    return Cell(text, EXACT_ROW.tip, theme.MUTED)


class DistributionsPanel(OpeningPanel):
    tells_truth = True

    def __init__(self, store: Store) -> None:
        super().__init__(store, "Sampling distributions", ABOUT + HINT)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return judged(scene)

    def draw(self, scene: Scene, found: Sampling, known: Theory) -> Picture:
        self._shelves = shelves = Shelves(found, roster(scene), scene.option(Laboratory).overlaid)
        self.among, truth, epsilon = found.done, found.truth, chosen_epsilon(scene, known.epsilon)
        edges = truth - epsilon, truth + epsilon
        marks: list[Mark] = [
            Blocks(edges[0], 0, edges[1], shelves.rows, theme.tint(truth_ink(scene).colour, 0.1))
        ]
        laws = [known.of(k, each).law for k, each in enumerate(found.distributions)]
        for k, distribution in enumerate(found.distributions):
            marks += shelves.furniture(k, left_out(distribution, found.done, in_full=True))
            marks += [*shelves.histogram(k, laws[k]), *shelves.bias(k)]
        marks.append(Rule(truth_ink(scene), x=truth))
        tip = "Drag to change ε."
        marks += [Spot(x, 0.965 * shelves.rows, _BAND, grip="band", tip=tip) for x in edges]
        key = [
            truth_entry(scene, truth, found.span[1] - found.span[0]),
            Entry(f"band ± {wording.number(epsilon)}", _BAND, f"The truth, give or take ε. {tip}"),
            Entry("│ mean    → bias", tip="The arrow runs from the truth to the mean estimate."),
        ]
        if any(laws):
            ink = theme.THEORY if shelves.overlaid else EXACT
            curves = any(law and not law.discrete for law in laws)
            key.append(Entry("exact distribution", ink, EXACT_ROW.tip, line=curves))
        x = shelves.across(scene)
        return Picture(x, shelves.axis, marks, key, titled(scene, self.title))

    def drag(self, grip: Hashable, index: int, x: float, y: float) -> None:
        self.store.edit(set_epsilon, float(f"{abs(x - self._shelves.found.truth):.3g}"))

    def replicate_at(self, x: float, y: float) -> int | None:
        return self._shelves.replicate_at(x, y)


class SpreadTable(Table):
    """Summaries that exist however heavy the tails are."""

    tells_truth = True

    def __init__(self) -> None:
        super().__init__("Spread of the estimates", most_rows=6)

    def requests(self, scene: Scene) -> Sequence[Request]:
        return judged(scene)

    def show_results(self, scene: Scene, found: Sampling, known: Theory) -> None:
        epsilon, rows = chosen_epsilon(scene, known.epsilon), []
        quantiles = [
            Cell(name, f"{p:.0%} of the estimates lie below it.{ERROR}")
            for name, p in _LEVELS.items()
        ]
        for k, (entrant, each) in enumerate(zip(roster(scene), found.distributions, strict=True)):
            if not isinstance(each, Distribution) or not each.count:
                why = each if isinstance(each, Reason) else Reason("these samples have no estimate")
                rows.append([name_cell(entrant), reason_cell(why, 5)])
                continue
            row = [name_cell(entrant), Cell("no truth to miss", colour=theme.MUTED)]
            if finite := abs(found.truth) < float("inf"):
                row[1] = Cell(wording.share(each.beyond(found.truth, epsilon)), _MISS + ERROR)
            figures = [each.quantile(p) for p in _LEVELS.values()]
            row += [
                Cell(wording.simulated(f), q.tip) for f, q in zip(figures, quantiles, strict=True)
            ]
            rows.append([*row, counts_cell(each.performance.boundary, each.performance.failed)])
            if law := known.of(k, each).law:
                miss = wording.percent(law.beyond(found.truth, epsilon)) if finite else ""
                width = found.span[1] - found.span[0]
                exact = (exact_cell(float(law.quantile(p)), width / 5) for p in _LEVELS.values())
                rows.append([EXACT_ROW, EXACT_ROW._replace(text=miss), *exact])
        self.show_rows((NAME, Cell("P(|θ̂ − θ*| > ε)", _MISS + ERROR), *quantiles, COUNTS), rows)
