"""What the user may say about how a table is read."""

from dataclasses import dataclass

from mlegui.errors import Refusal
from mlegui.study.tables.wording import listed, quoted

ALL_COLUMNS = "all"
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": ""}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Choices:
    """Whatever is left as None is worked out from the table."""

    column: str | None = None  # a name, a number from 1, a letter, or ALL_COLUMNS
    counts: str | None = None  # the column that says how often each value occurs
    sheet: str | None = None  # a name, or a number from 1
    separator: str | None = None  # a name in SEPARATORS, or the character
    decimal: str | None = None  # a name in DECIMAL_MARKS, or the character
    header: int | None = None  # the row of column names, from 1; 0 says that there is none

    @property
    def separator_character(self) -> str | None:
        choice = self.separator
        if choice is not None and len(choice) == 1 and choice not in '"\r\n':
            return choice
        return _character("tab" if choice == r"\t" else choice, SEPARATORS, "separator")

    @property
    def decimal_character(self) -> str | None:
        return _character(self.decimal, DECIMAL_MARKS, "decimal mark")


AUTOMATIC = Choices()


def _character(choice: str | None, by_name: dict[str, str], what: str) -> str | None:
    if choice is None or choice in by_name.values():
        return choice
    if choice.lower() in by_name:
        return by_name[choice.lower()]
    raise Refusal(f"{quoted(choice)} is not a {what}. Use {listed(list(by_name), 'or')}.")
