"""One parameter of a family."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string import digits

from mlegui.core.domains import Domain, domain

REAL = domain("(-inf, inf)")
POSITIVE = domain("(0, inf)")
NON_NEGATIVE = domain("[0, inf)")
POSITIVE_OR_INFINITE = domain("(0, inf]")
PROBABILITY = domain("[0, 1]")


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    symbol: str
    domain: Domain
    default: float
    slider: tuple[float, float]  # the typical range
    known: bool = False  # by default
    at_edge: Mapping[float, str] = field(default_factory=dict)  # what an estimate there means
    worded: bool = True  # its name says more than its symbol, as rate does and theta does not

    @property
    def label(self) -> str:
        worded = self.worded and self.name != self.symbol
        return f"{self.name.rstrip(digits)} {self.symbol}" if worded else self.symbol


def spellings(parameters: Iterable[Parameter]) -> dict[str, str]:
    """A formula may call a parameter by its name or by its symbol."""
    pairs = [(spelling, p.name) for p in parameters for spelling in (p.name, p.symbol)]
    return dict(pairs)
