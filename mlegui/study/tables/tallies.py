"""Data given as counts: a table of values and counts, or "65 successes in 100"."""

import re

import numpy as np
from numpy.typing import NDArray

from mlegui.errors import Refusal
from mlegui.study.dataset import MAX_VALUES, Dataset
from mlegui.study.tables.sheet import too_large

_WHOLE = r"(\d{1,3}(?:,\d{3}){1,4}|\d{1,15})"
_SUCCESSES = re.compile(
    rf"\s*{_WHOLE}(?: +(?:([^\W\d]+) +)??(?:in|out +of|of|from) +| ?/ ?){_WHOLE}"
    r"(?: +[^\W\d]+){0,3}\.?\s*",
    re.IGNORECASE,
)


def count_faults(counts: NDArray[np.float64]) -> dict[int, str]:
    wrong = np.flatnonzero((counts < 0) | (counts % 1 > 0))
    return dict.fromkeys(wrong.tolist(), "is not a count (0, 1, 2, …)")


def expand(values: NDArray[np.float64], counts: NDArray[np.float64] | None) -> NDArray[np.float64]:
    """Each value as often as its count says, or once, within the limit on a sample's size."""
    if counts is None:
        if len(values) > MAX_VALUES:
            raise too_large(f"There are {len(values):,} values")
    elif counts.max(initial=0) > MAX_VALUES or counts.sum() > MAX_VALUES:
        raise too_large("The counts add up to too many values")
    else:
        values = np.repeat(values, counts.astype(np.intp))
    if not len(values):
        raise Refusal("There are no values to read.")
    return values


def parse_successes(text: str, source: str) -> Dataset | None:
    if len(text) > 200 or not (found := _SUCCESSES.fullmatch(text)):
        return None
    successes, trials = (int(found[group].replace(",", "")) for group in (1, 3))
    return successes_in_trials(successes, trials, source, found[2] or "successes")


def successes_in_trials(
    successes: int, trials: int, source: str, name: str = "successes"
) -> Dataset:
    if trials < max(successes, 1):
        raise Refusal(
            f"There cannot be {successes:,} successes in {trials:,} trials: there must be at "
            "least one trial, and no more successes than trials."
        )
    return Dataset(np.array([float(successes)]), name, source, trials=trials)
