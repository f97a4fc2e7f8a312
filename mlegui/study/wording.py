"""Numbers as people read them."""

import math

from mlegui.core.intervals import Interval
from mlegui.core.performance import Figure
from mlegui.core.types import Reason


def number(value: float, digits: int = 4, resolving: float | None = None) -> str:
    """To `digits` significant figures, or to as many more as show a change of `resolving`."""
    value = float(value)  # numpy's own scalars are several times slower
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if resolving and value and math.isfinite(resolving):
        places = math.ceil(math.log10(abs(value)) - math.log10(abs(resolving)))
        digits = min(max(digits, places + 2), 15)
    whole = value == round(value) and abs(value) < 1e13 and (resolving is None or digits > 6)
    if whole or 10**digits - 0.5 <= abs(value) < 1e6:
        return f"{value + 0.0:,.0f}".replace("-", "−")
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(power)}" if power else mantissa).replace("-", "−")


def likelihood(loglik: float) -> str:
    """L worked out from ℓ, so that it never underflows: 0.0491, or 3.02e−5444."""
    if not math.isfinite(loglik):
        return "0"
    if abs(loglik) < 9:
        return number(math.exp(loglik), 3)
    if abs(loglik) > 1e12:  # ℓ's own digits no longer fix L's first one
        return f"exp({number(loglik)})"
    power, rest = divmod(loglik / math.log(10), 1)
    mantissa, _, carry = f"{10**rest:.2e}".partition("e")
    return f"{mantissa}e{int(power) + int(carry)}".replace("-", "−")


def with_error(value: float, error: float | None) -> str:
    if not error:
        return number(value)
    return f"{number(value, resolving=error)} ± {number(error, 3)}"


def simulated(figure: Figure) -> str:
    """A Monte Carlo figure, cut off where its error makes further digits noise."""
    value, error = figure
    if not error:
        return number(value)
    places = 1 - math.floor(math.log10(error))
    shown = [round(part, places) + 0.0 for part in (value, error)]
    if 0 <= places <= 7:
        return " ± ".join(f"{part:,.{places}f}" for part in shown).replace("-", "−")
    return f"{number(shown[0], 2, error * 10)} ± {number(shown[1], 2, error * 10)}"


def rounded(figure: Figure) -> str:
    """Without the digits that its error leaves in doubt."""
    value, error = figure
    return (
        number(round(value, -math.ceil(math.log10(2 * error))), 4, 100 * error)
        if error
        else number(value)
    )


def percent(probability: float) -> str:
    return f"{number(round(100 * probability, 3), 3)}%"


def share(figure: Figure) -> str:
    """A simulated share, in percent."""
    value, error = figure
    return simulated(Figure(100 * value, error and 100 * error)) + "%"


def interval(found: Interval) -> str:
    width = found.high - found.low
    return " to ".join(number(end, resolving=width) for end in (found.low, found.high))


def sentence(reason: Reason | str) -> str:
    text = reason.text if isinstance(reason, Reason) else reason
    first = text[0].upper() if text[0].isascii() else text[0]  # a Greek capital is another symbol
    return first + text[1:] + "." * (not text.endswith("."))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
