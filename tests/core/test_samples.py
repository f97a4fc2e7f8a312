import math

import numpy as np
import pytest

from mlegui.core.samples import mean_log


@pytest.mark.parametrize("n", [1, 50, 64, 65, 1000])
@pytest.mark.parametrize("reach", [1e-9, 1, 30, 700, -1, -30, -700])
def test_the_mean_log_survives_products_that_overflow_or_underflow(n, reach):
    terms = np.exp(reach * np.random.default_rng(n).random((4, n)) ** [[1], [1], [9], [999]])
    exact = [math.fsum(map(math.log, row)) / n for row in terms]
    with np.errstate(all="ignore"):
        assert mean_log(terms) == pytest.approx(exact, rel=1e-14, abs=2e-16)
