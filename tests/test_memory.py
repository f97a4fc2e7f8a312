"""The window collects garbage seldom, and a simulation draws a gigabyte in a second."""

import gc
import weakref

import numpy as np
import pytest

from mlegui.core.estimators import Estimator
from mlegui.core.model import Model
from mlegui.core.simulate import Experiment, draw_batch, estimate_batch
from mlegui.core.targets import Target
from mlegui.families import CATALOGUE
from mlegui.families.typed import family_for
from mlegui.families.typed.templates import TEMPLATES
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import Name


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


def test_evaluating_a_formula_frees_its_batch_without_the_garbage_collector():
    batch = np.ones(3)
    watched = weakref.ref(batch)
    evaluate(Name("x"), {"x": batch})
    del batch
    assert watched() is None


@pytest.mark.parametrize("n", [200, 9000])
@pytest.mark.parametrize("model", [*CATALOGUE, *range(len(TEMPLATES))])
def test_fitting_frees_its_batch_without_the_garbage_collector(model, n):
    family = CATALOGUE[model] if model in CATALOGUE else family_for(TEMPLATES[model])
    known = {p.name: p.default for p in family.parameters if p.known}
    model, truth = Model.of(family, known), tuple(p.default for p in family.parameters)
    batch = draw_batch(Experiment(model, truth, n, 2, seed=1), 0)
    watched = weakref.ref(batch.samples)
    with np.errstate(all="ignore"):
        estimate_batch(batch, (Estimator.read(model, "mle"),), Target.parameter(family, 0), 1, 0)
    del batch
    assert watched() is None
