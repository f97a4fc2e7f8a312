"""The glossary's terms, and where they are mentioned in a text."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    means: str
    also: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:] if self.name[0].isascii() else self.name

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.name, *self.also


@cache
def terms() -> tuple[Term, ...]:
    """In alphabetical order."""
    entries = tomllib.loads((files("mlegui.resources") / "glossary.toml").read_text("utf-8"))
    made = (Term(name, e["means"], tuple(e.get("also", ()))) for name, e in entries.items())
    return tuple(sorted(made, key=lambda term: _plain(term.name)))


def mentions(text: str) -> Iterator[tuple[Term, int, int]]:
    """Each with its start and end. The longest spelling wins: “score test” is not “score”."""
    pattern, meant = _finder()
    for match in pattern.finditer(text):
        assert match.lastindex
        yield meant[match.lastindex - 1], *match.span()


def found_in(texts: Iterable[str]) -> list[Term]:
    return list(dict.fromkeys(term for text in texts for term, _, _ in mentions(text)))


def search(query: str) -> list[Term]:
    """The terms that hold every word: those so named first, and then those so defined."""
    whole, words = _plain(query), _plain(query).split()

    def holds(*texts: str) -> bool:
        return all(word in _plain(" ".join(texts)) for word in words)

    def remoteness(term: Term) -> tuple[bool, ...]:
        exact = whole in map(_plain, term.spellings)
        return not exact, not holds(term.name), not holds(*term.spellings)

    return sorted((term for term in terms() if holds(term.means, *term.spellings)), key=remoteness)


def _plain(text: str) -> str:
    """As it might be typed: without capitals, accents or dashes."""
    letters = unicodedata.normalize("NFD", text.casefold().replace("’", "'"))
    return re.sub("[-–]", " ", "".join(c for c in letters if not unicodedata.combining(c))).strip()


@cache
def _finder() -> tuple[re.Pattern[str], list[Term]]:
    spelt = sorted(((s, t) for t in terms() for s in t.spellings), key=lambda pair: -len(pair[0]))
    groups = (f"((?{'i' * s.islower()}:{re.escape(s)})s?)" for s, _ in spelt)
    return re.compile(rf"(?<!\w)(?:{'|'.join(groups)})(?!\w)"), [term for _, term in spelt]
