"""The sample and the simulated estimates as CSV, to the last digit and a part at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mlegui.core.estimators import Batch
from mlegui.core.pacing import checkpoint
from mlegui.core.simulate import Experiment, estimate_batch, measured_batches
from mlegui.core.types import Array, Reason, Status
from mlegui.errors import Refusal
from mlegui.study import wording
from mlegui.study.dataset import Dataset
from mlegui.study.exporting.csv_text import inert, lines, marked
from mlegui.study.fitting import experiment_for, observations
from mlegui.study.laboratory.options import Laboratory
from mlegui.study.laboratory.wrong_models import Mischief, wrong_experiment
from mlegui.study.sampling import entrants
from mlegui.study.scene import Scene
from mlegui.study.tables import read_text

_ROWS = 5000  # at a time


class Part(NamedTuple):
    text: str
    share: float  # of the file, up to its end


def data(scene: Scene) -> Iterator[Part]:
    source, values = scene.problem.source, observations(scene.problem)
    yield Part(_heading(source.name if isinstance(source, Dataset) else "x"), 0)
    # Among decimals, 980.0 keeps its point: beside a bare 980, 1.250 could mean thousands.
    suffix = ".0" * bool((values == np.round(values)).all())
    for first in range(0, len(values), _ROWS):
        checkpoint()
        part = values[first : first + _ROWS].tolist()
        text = "".join(repr(value).removesuffix(suffix) + "\n" for value in part)
        yield Part(text, (first + len(part)) / len(values))


def _heading(name: str) -> str:
    """The data's name, unless it would be read back as something else, as "2024" would."""
    heading = lines([[inert(name)]])
    with suppress(Refusal):
        found = read_text(heading + "1.5\n4.5\n2.5\n")
        if (found.name, found.values.tolist()) == (inert(name), [1.5, 4.5, 2.5]):
            return marked(heading)
    return "x\n"


def estimates(scene: Scene) -> Iterator[Part]:
    """A row for each replicate, with every chosen estimator's estimate and its status."""
    experiment = _experiment(scene)
    field = entrants(scene.model, scene.contest, experiment.n)
    if not field.runners:
        why = next(each for each in field.estimators if isinstance(each, Reason))
        raise Refusal(f"There are no estimates to save. {wording.sentence(why)}")

    def measure(batch: Batch, index: int) -> Sequence[Array]:
        found = estimate_batch(batch, field.runners, field.target, experiment.seed, index)
        return [part for each in found for part in each]

    names = [inert(text + part) for text in scene.contest.estimators for part in ("", " status")]
    yield Part(marked(lines([["replicate", *names]])), 0)
    for rows, found in measured_batches(experiment, measure):
        checkpoint()
        columns = [[str(row + 1) for row in range(rows.start, rows.stop)]]
        for each in field.placed(zip(found[::2], found[1::2], strict=True)):
            columns += _columns(each, len(columns[0]))
        text = "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))
        yield Part(text, rows.stop / experiment.replicates)


def _experiment(scene: Scene) -> Experiment:
    observations(scene.problem)  # refuses a truth that cannot be drawn from
    if scene.view == "Sampling" and scene.option(Laboratory).topic == "wrong":
        return wrong_experiment(scene.problem, Mischief.of(scene), scene.repeats)
    return experiment_for(scene.problem, scene.repeats)


def _columns(found: tuple[Array, Array] | Reason, count: int) -> list[list[str]]:
    if isinstance(found, Reason):
        return [[""] * count, ["unavailable"] * count]
    statuses = [Status.NAMES[status] for status in found[1].tolist()]
    pairs = zip(found[0].tolist(), statuses, strict=True)
    return [["" if s == "failed" else repr(v).replace("inf", "Inf") for v, s in pairs], statuses]
