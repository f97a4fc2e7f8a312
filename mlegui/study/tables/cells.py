"""What the text of one cell means."""

import re
import unicodedata
from typing import NamedTuple

from mlegui.study.tables.sheet import Stored

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null"})
CURRENCIES = frozenset({"$", "€", "£", "¥", "₹", "usd", "eur", "gbp", "chf", "kr"})

# A closed list, so that the typing error "12o" and the label "3rd" stay text.
_UNIT = (
    r"%|[$€£¥₹]|usd|eur|gbp|chf|kr|°[cf]?|[nμmck]?m[23]?|in|ft|mi|[μmk]?g|lbs?|oz|[μmcd]?l"
    r"|[nμm]?s|secs?|mins?|h|hrs?|(?:second|minute|hour|day|week|month|year)s?|yrs?"
    r"|k?m/[sh]|mph|[mk]?[vw]|ma|[km]?hz|[hkm]?pa|k?j|k?cal|db|bpm|ppm|mmhg"
)
_UNIT_HEADING = re.compile(rf"{_UNIT}|[(\[](?![\d.,]+[)\]]).*[)\]]|units?:?|[-–]?", re.IGNORECASE)
_TYPESET = str.maketrans("−–‐‑‒’", "-----'", "\u200b\u200e\u200f\ufeff")
_POWER_OF_TEN = re.compile(r" ?[×x*·] ?10(?:\^|(?=[⁺⁻⁰¹²³⁴-⁹]))")
_RAISED = re.compile(r"[\d.,][⁰¹²³⁴-⁹₀-₉]")
_LONGEST_NUMBER = 400
_BOTCHED = re.compile(r"[-+−–<>~≈≤≥(]? ?[\d.,]*\d.{0,2}?[\d.,]*\W*|[lO][\d.,]+|#[A-Z/0]+[!?]")


def _number_pattern(mark: str, grouper: str) -> re.Pattern[str]:
    return re.compile(
        rf"""(?P<sign>[-+]?)\ ?(?:(?P<currency>[$€£¥₹]|usd|eur|gbp|chf)\ ?(?P<late_sign>-?))?
        (?=[{mark}]?\d)
        (?P<whole>\d*|[1-9]\d{{0,2}}(?P<grouper>[{grouper}'\ ])\d{{3}}(?:(?P=grouper)\d{{3}})*)
        (?:[{mark}](?P<fraction>\d*))?(?:e(?P<power>[-+]?\d{{1,9}}))?
        (?P<last_sign>-?)\ ?(?P<unit>{_UNIT})?""",
        re.VERBOSE,
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


class Quantity(NamedTuple):
    value: float  # infinite if the cell says so, or overflows
    unit: str = ""
    grouper: str = ""  # the thousands separator


def parse(cell: str, mark: str) -> Quantity | None:
    """The number in a cell written with this decimal mark, if it holds one."""
    if isinstance(cell, Stored):
        return Quantity(float(cell))
    if len(cell) > _LONGEST_NUMBER:
        return None
    if "10" in cell:
        cell = _POWER_OF_TEN.sub("e", cell)
    if not cell.isascii():
        if _RAISED.search(cell):  # a power or a footnote mark, which would turn into a digit
            return None
        cell = unicodedata.normalize("NFKC", cell).translate(_TYPESET)
    cell = cell.lower().strip(" \0").lstrip("'")
    if cell.lstrip("+-") in ("inf", "infinity", "∞"):
        return Quantity(float("inf"))
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = "-" + cell[1:-1]
    if not (found := _NUMBER[mark].fullmatch(cell)):
        return None
    sign, currency, late_sign, whole, grouper, fraction, power, last_sign, unit = found.groups("")
    sign += late_sign + last_sign
    if len(sign) > 1:
        return None
    if unit == "%":
        power = str(int(power or 0) - 2)
    value = float(f"{sign}{whole.replace(grouper, '')}.{fraction}e{power or 0}")
    return Quantity(value, currency + unit, grouper)


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    return bool(cell and (parse(cell, ".") or parse(cell, ",")))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def is_botched(cell: str) -> bool:
    """Whether text looks like a failed attempt at a number, as "1l.75" or "<5" do."""
    return len(cell) < 40 and bool(_BOTCHED.fullmatch(cell))


def is_unit(cell: str) -> bool:
    """Whether the cell could stand in a row of units under the column names."""
    return bool(_UNIT_HEADING.fullmatch(unicodedata.normalize("NFKC", cell)))
