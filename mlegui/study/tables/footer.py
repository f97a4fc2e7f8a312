"""Rows among and below the data that are not observations: totals, comments and footnotes."""

import re
from collections.abc import Sequence

from mlegui.study.tables.cells import is_number, is_text
from mlegui.study.tables.header import is_comment
from mlegui.study.tables.sheet import Row, paced

_TOTALS = (
    "total|totals|subtotal|sub-total|grand total|sum|summe|gesamt|insgesamt|totale|totaal|somme"
    "|suma|summa|итого|合计|合計"
)
_SUMMARIES = (
    rf"{_TOTALS}|mean|average|avg|median|variance|standard deviation|st(?:d|\.)?\.? ?dev"
    r"|mittelwert|durchschnitt|moyenne|σ"
)
_SUMMARY = re.compile(rf"(?:overall |sample )?(?:{_SUMMARIES})\b", re.IGNORECASE)
# These could name a person or a group, so they count only beside a summary or among numbers.
_DOUBTFUL = re.compile(r"(?:n|count|min|max|minimum|maximum|sd|std|se|var|all)\W*", re.IGNORECASE)
_NOTE_MARK = re.compile(r"[*†‡©]+ ?[^\W\d]|(?:notes?|sources?|quelle|n ?=)(?!\w)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{2,}")


def _spellings(words: str) -> frozenset[str]:
    """For labels that are looked up in every row, where a pattern would be slow."""
    cases = (str.lower, str.upper, str.title, str.capitalize)
    return frozenset(case(w) + end for w in words.split("|") for case in cases for end in ("", ":"))


_TOTAL_LABELS = _spellings(_TOTALS)


def find_asides(rows: Sequence[Row], body: list[int]) -> dict[int, str]:
    """What each row that is not an observation is instead, by index."""
    if not body:
        return {}
    labelled = is_text(next(filter(None, rows[body[0]]), ""))
    # Among labelled rows, "Average" may be a grade.
    labels = _TOTAL_LABELS if labelled else _TOTAL_LABELS | _spellings("mean|average")
    odd = [i for i in body if not labels.isdisjoint(row := rows[i]) or "#" in row[0]]
    comments = dict.fromkeys((i for i in odd if is_comment(rows[i])), "comment")
    totals = [i for i in paced(odd) if _is_total(rows[i], labels)]
    if 2 * len(totals) > len(body):  # then "Total" is a category
        return comments
    return _below_data(rows, body, labelled) | dict.fromkeys(totals, "total") | comments


def _is_total(row: Row, labels: frozenset[str]) -> bool:
    return (row[0] in labels or not _TOTAL_LABELS.isdisjoint(row)) and _has_number(row)


def _below_data(rows: Sequence[Row], body: list[int], labelled: bool) -> dict[int, str]:
    asides = {}
    for index in reversed(body[1:][-50:]):
        row = rows[index][:50]
        label = next(filter(is_text, row), "")
        leads = label == next(filter(None, row), None)
        if label and any(label in rows[other] for other in body[:200] if other < index):
            break  # a category
        summary = _SUMMARY.match(label) if leads else _SUMMARY.fullmatch(label)
        if summary and re.search(r"\d", "".join(row)):
            asides[index] = "total"
        elif leads and _DOUBTFUL.fullmatch(label):
            asides[index] = "doubtful"
        elif leads and _is_note(rows, index, labelled):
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
