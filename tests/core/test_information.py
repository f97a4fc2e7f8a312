from dataclasses import replace

import numpy as np
import pytest

from mlegui.core.information import expected_information
from mlegui.core.model import Model
from mlegui.families import CATALOGUE


def integrated(family):
    return replace(family, information=lambda *_: None)


@pytest.mark.parametrize("known", [{}, {"location": 3.0}, {"scale": 2.0}])
def test_the_rule_is_exact_across_a_kink(known):
    model = Model.of(integrated(CATALOGUE["laplace"]), known)
    found = expected_information(model, (3.0, 2.0))
    assert found == pytest.approx(np.eye(len(model.free)) / 4, abs=1e-11)


@pytest.mark.parametrize(
    ("name", "theta"),
    [
        *((name, (-3, 0.2)) for name in ("laplace", "logistic", "cauchy", "gumbel")),
        ("weibull", (0.7, 30)),
        *(("student-t", (1, 3, df)) for df in (0.8, 5, 199)),
        *(("negative-binomial", theta) for theta in ((0.05, 40), (20, 0.3), (300, 50))),
        ("normal-mixture", (0.02, -9, 0.1, 4, 3)),
        ("mixture-weights", (0.001, 0.699, 0.3)),
    ],
)
def test_a_familys_own_information_agrees_with_the_integral(name, theta):
    family, theta = CATALOGUE[name], np.array(theta, dtype=float)
    own, wanted = (
        family.information(*theta),
        expected_information(Model.of(integrated(family), {}), theta),
    )
    units = np.sqrt(np.outer(wanted.diagonal(), wanted.diagonal()))
    assert own / units == pytest.approx(wanted / units, abs=1e-6)
