"""What the command line prints: a report is both a readable table and strict JSON."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mlegui.core.coverage import KINDS
from mlegui.core.intervals import Interval
from mlegui.core.model import Model
from mlegui.core.performance import Figure
from mlegui.core.simulate import Experiment
from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.dataset import Dataset
from mlegui.study.fitting import Inference, bootstrap, fit_summary, inferences
from mlegui.study.laboratory.coverage import Coverage, run_coverage
from mlegui.study.requests import ask
from mlegui.study.sampling import Sampling, run_contest
from mlegui.study.scene import Contest, Problem, Repeats


@dataclass(frozen=True)
class Report:
    fields: Any
    text: str

    @property
    def json(self) -> str:
        return json.dumps(_plain(self.fields), indent=2, allow_nan=False)


def fit_report(
    problem: Problem, targets: Sequence[str], level: float, repeats: Repeats | None
) -> Report:
    """On the free parameters and on `targets`; with `repeats`, bootstrap intervals too."""
    model, data, summary = problem.model, problem.source, fit_summary(problem)
    assert isinstance(data, Dataset)
    names = tuple(dict.fromkeys((*(model.family.names[i] for i in model.free), *targets)))
    rows: tuple[Inference, ...] = ask(inferences, problem, names, level).result()
    intervals: dict[str, Sequence[Any]] = {
        "wald": [row.wald for row in rows],
        "profile": [row.profile for row in rows],
    }
    if repeats:
        intervals["bootstrap"] = ask(bootstrap, problem, names, level, repeats).result().intervals
    percent, notes = f"{100 * level:.10g}", _Notes(*summary.remarks, *data.notes)
    table = [["", "estimate", "standard error", *(f"{kind} {percent}%" for kind in intervals)]]
    for k, row in enumerate(rows):
        error = row.estimate.error
        value = wording.number(row.estimate.value, 6, None if isinstance(error, Reason) else error)
        table.append(
            [row.target, value, *map(notes.cell, (error, *(c[k] for c in intervals.values())))]
        )
    heading = f"{_name(model)}, {wording.count(summary.n, 'value')}{_known(model)}"
    text = [heading, text_table(table), f"log-likelihood {wording.number(summary.loglik, 10)}"]
    fields = {
        "model": model.family.name,
        "known": model.known_values,
        "n": summary.n,
        "skipped": data.skipped,
        "status": "boundary" if summary.boundary else "ok",
        "boundary": [model.family.names[i] for i in summary.boundary],
        "loglik": summary.loglik,
        "estimate": {row.target: row.estimate.value for row in rows},
        "se": {row.target: row.estimate.error for row in rows},
        **{kind + percent: dict(zip(names, each, strict=True)) for kind, each in intervals.items()},
        "notes": notes.lines,
    }
    return Report(fields, "\n\n".join(filter(None, [*text, "\n".join(notes.lines)])))


def simulation_report(
    experiment: Experiment, contest: Contest, level: float | None = None
) -> Report:
    """With a `level`, also how often intervals of that level hold the truth."""
    found: Sampling = ask(run_contest, experiment, contest).result()
    model, notes, entries = experiment.model, _Notes(), []
    table = [["estimator", "bias", "variance", "MSE", "boundary", "failed"]]
    for name, distribution in zip(contest.estimators, found.distributions, strict=True):
        if isinstance(distribution, Reason):
            raise Refusal(f"The estimator “{name}” cannot be used: {distribution.text}.")
        done = distribution.performance
        figures = {"bias": done.bias, "variance": done.variance, "mse": done.mse}
        entry: dict[str, Any] = {"name": name, "boundary": done.boundary, "failed": done.failed}
        for key, figure in figures.items():
            entry[key], entry[f"{key}_mcse"] = (
                (None, None) if isinstance(figure, Reason) else figure
            )
        entries.append(entry)
        table.append(
            [name, *map(notes.cell, figures.values()), f"{done.boundary:,}", f"{done.failed:,}"]
        )
    truths = {model.family.names[i]: model.ordered(experiment.truth)[i] for i in model.free}
    truths[contest.target] = found.truth
    heading = (
        f"{_name(model)}{_known(model)}: {experiment.replicates:,} samples of size "
        f"{experiment.n:,}, seed {experiment.seed}\n"
        + "truth: "
        + ", ".join(f"{name} = {wording.number(value, 6)}" for name, value in truths.items())
    )
    text = [heading, text_table(table), f"Cramér–Rao bound {notes.cell(found.bound)}"]
    fields: dict[str, Any] = {"truth": found.truth, "crlb": found.bound, "estimators": entries}
    if level is not None:
        covered: Coverage = ask(run_coverage, experiment, contest.target, level).result()
        shares = dict(zip(KINDS, covered.shares, strict=True))
        for part, key in enumerate(("coverage", "coverage_mcse")):
            fields[key] = {k: s if isinstance(s, Reason) else s[part] for k, s in shares.items()}
        rows = [[kind, notes.cell(share)] for kind, share in shares.items()]
        text.append(text_table([[f"{100 * level:.10g}% interval", "coverage"], *rows]))
    fields["notes"] = notes.lines
    return Report(fields, "\n\n".join(filter(None, [*text, "\n".join(notes.lines)])))


class _Notes:
    """Footnotes: the reasons and warnings that do not fit in a table's cells."""

    def __init__(self, *remarks: str) -> None:
        self.lines = list(remarks)
        self._marks: dict[str, str] = {}

    def cell(self, value: float | Figure | Interval | Reason | None) -> str:
        match value:
            case Reason():
                return f"none {self._mark(wording.sentence(value))}"
            case Interval(flag=flag):
                return wording.interval(value) + (f" {self._mark(flag)}" if flag else "")
            case Figure():
                return wording.simulated(value)
        return "" if value is None else wording.number(value, 6)

    def _mark(self, note: str) -> str:
        if note not in self._marks:
            self._marks[note] = f"[{len(self._marks) + 1}]"
            self.lines.append(f"{self._marks[note]} {note}")
        return self._marks[note]


def _name(model: Model) -> str:
    return model.family.title + ("" if model.family.definition else " model")


def _known(model: Model) -> str:
    return "".join(f", {name} = {value:.12g} known" for name, value in model.known_values.items())


def text_table(rows: list[list[str]]) -> str:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)
    return "\n".join(lines)


def _plain(value: Any) -> Any:
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list():
            return [_plain(each) for each in value]
        case Interval(low, high):
            return _plain([low, high])
        case Reason():
            return None
        case float() if not math.isfinite(value):
            return None if math.isnan(value) else str(float(value))
    return value
