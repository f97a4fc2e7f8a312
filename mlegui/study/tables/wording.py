"""Pieces of the messages and notes."""

from collections.abc import Sequence

_LONGEST_QUOTE = 50


def quoted(text: str) -> str:
    """The user's text on one short line, with nothing in it that a terminal would act on."""
    shown = text[:_LONGEST_QUOTE]
    if not shown.isprintable():
        shown = "".join(c if c.isprintable() else " " for c in shown)
    return f"“{shown}{'…' if len(text) > _LONGEST_QUOTE else ''}”"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], conjunction: str = "and", total: int | None = None) -> str:
    """As in “a, b and c”. Of a long list, of `total` items, only the start is spelled out."""
    shown = list(items[:12])
    if more := (total or len(items)) - len(shown):
        shown.append(f"{more:,} more")
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}" if shown[1:] else shown[0]
