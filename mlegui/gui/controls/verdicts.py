"""For each typed estimator that is ticked: whether simulation is consistent with "unbiased"."""

import numpy as np
from PySide6.QtWidgets import QLabel

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.text import described, label
from mlegui.study import wording
from mlegui.study.sampling import Distribution

_ERRORS = 3  # a truly unbiased estimator strays this far about 3 times in 1,000
_ABOUT = (
    "Whether the simulated bias lies within three Monte Carlo errors of 0, at these parameter "
    "values and this n. It is a hint, not a proof: unbiased means for every θ."
)


def verdict(distribution: Distribution | Reason) -> str:
    bias = distribution if isinstance(distribution, Reason) else distribution.performance.bias
    if isinstance(bias, Reason):
        return wording.sentence(bias)
    if bias.error is None and np.isfinite(bias.value):
        return "Its variance is infinite, so simulation cannot say."
    near = abs(bias.value) <= _ERRORS * (bias.error or 0)
    figure = wording.simulated(bias).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{'No sign of bias' if near else 'Biased'}: {figure}"


def verdict_label() -> QLabel:
    made = described(label(colour=theme.MUTED, wrap=True), tip=_ABOUT)
    made.setFont(theme.font(0.9))
    made.setIndent(theme.LINE + 3)
    return made
