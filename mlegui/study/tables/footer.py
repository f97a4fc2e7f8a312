"""Rows among and below the data that are not observations: totals, comments and footnotes."""

import re
from collections.abc import Sequence

from mlegui.study.tables.cells import is_number, is_text
from mlegui.study.tables.header import is_comment
from mlegui.study.tables.sheet import Row

_TOTALS = (
    "total|totals|subtotal|sub-total|grand total|sum|summe|gesamt|insgesamt|totale|totaal|somme"
    "|suma|summa|итого|合计|合計"
)
_SUMMARIES = (
    rf"{_TOTALS}|mean|average|avg|median|variance|standard deviation|st(?:d|\.)?\.? ?dev"
    r"|mittelwert|durchschnitt|moyenne|σ"
)
# Looked up in every row, so a set of spellings and not a pattern.
_TOTAL_LABELS = frozenset(
    spell(word) + end
    for word in _TOTALS.split("|")
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":")
)
_SUMMARY = re.compile(rf"(?:overall |sample )?(?:{_SUMMARIES})\b", re.IGNORECASE)
# These could name a person or a group, so they count only beside a summary or among numbers.
_DOUBTFUL = re.compile(r"(?:n|count|min|max|minimum|maximum|sd|std|se|var|all)\W*", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[*†‡©]+ ?[^\W\d]|(?:notes?|sources?|quelle|n ?=)(?!\w)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{2,}")


def find_asides(rows: Sequence[Row], body: list[int]) -> dict[int, str]:
    """What each row that is not an observation is instead, by index."""
    if not body:
        return {}
    asides = _below_data(rows, body)
    odd = [i for i in body if rows[i][0][:1] == "#" or not _TOTAL_LABELS.isdisjoint(rows[i])]
    comments = {i for i in odd if is_comment(rows[i])}
    totals = [i for i in odd if not _TOTAL_LABELS.isdisjoint(rows[i]) and _has_number(rows[i])]
    if 2 * len(totals) > len(body):  # then "Total" is a category
        return dict.fromkeys(comments, "comment")
    return asides | dict.fromkeys(totals, "total") | dict.fromkeys(comments, "comment")


def _below_data(rows: Sequence[Row], body: list[int]) -> dict[int, str]:
    first = rows[body[0]][:50]
    labelled = is_text(next(filter(None, first), ""))
    asides = {}
    for index in reversed(body[1:][-50:]):
        row = rows[index][:50]
        label = next(filter(is_text, row), "")
        leading = next(filter(None, row), "")
        if label and label == next(filter(is_text, first), None):  # a remark on every row
            break
        if _SUMMARY.match(label) and re.search(r"\d", "".join(row)):
            asides[index] = "total"
        elif _DOUBTFUL.fullmatch(label) and label == leading:
            asides[index] = "doubtful"
        elif label and label == leading and _is_note(rows, index, labelled):
            asides[index] = "footnote"
        else:
            break
    beside_summary = "total" in asides.values()
    if labelled and not beside_summary:
        last_doubt = max((i for i, kind in asides.items() if kind == "doubtful"), default=-1)
        return {index: kind for index, kind in asides.items() if index > last_doubt}
    return {index: "total" if kind == "doubtful" else kind for index, kind in asides.items()}


def _is_note(rows: Sequence[Row], index: int, labelled: bool) -> bool:
    text = " ".join(filter(None, rows[index][:50]))
    if labelled and _has_number(rows[index]):
        return bool(re.match(r"\w+:", text) and _NOTE_MARK.match(text))
    fewest_words = 3 if rows[index - 1] else 2
    return bool(_NOTE_MARK.match(text)) or len(_WORD.findall(text)) >= fewest_words


def _has_number(row: Row) -> bool:
    return any(map(is_number, row))
