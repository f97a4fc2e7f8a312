"""Round numbers along an axis."""

import math

from mlegui.core.histograms import Range
from mlegui.gui.plotting.picture import Axis
from mlegui.study import wording


def ticks(axis: Axis, span: Range, most: int) -> list[tuple[float, str]]:
    if not axis.ticks:
        return []
    rough = (span[1] - span[0]) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    if axis.log and span[1] - span[0] < 1.5:  # too few powers of ten: round values instead
        plain = ticks(Axis("", span), (10 ** span[0], 10 ** span[1]), most)
        return [(math.log10(value), text) for value, text in plain if value > 0]
    step = max(step, 1) if axis.integer or axis.log else step
    first = math.ceil(max(span[0], axis.least_tick) / step - 1e-9)
    values = [k * step for k in range(first, math.floor(span[1] / step + 1e-9) + 1)]
    if axis.log:
        return [
            (v, f"1e{v:.0f}".replace("-", "−") if abs(v) > 4 else wording.number(10**v))
            for v in values
        ]
    return [(value, _text(value, step, max(map(abs, span)))) for value in values]


def _text(value: float, step: float, largest: float) -> str:
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    if value == 0:
        return "0"
    if largest < 1e-3 or step >= 1e6:
        digits = max(0, math.floor(math.log10(largest)) - math.floor(math.log10(step) + 1e-9))
        mantissa, _, power = f"{value:.{digits}e}".partition("e")
        short = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        return f"{short}e{int(power)}".replace("-", "−")
    return f"{value:,.{places}f}".replace("-", "−")
