import gc
import weakref

import numpy as np

from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import Name


def test_evaluating_a_formula_frees_its_batch_without_the_garbage_collector():
    # The window collects only once a second, and a simulation draws a gigabyte in that time.
    batch = np.ones(3)
    watched = weakref.ref(batch)
    gc.disable()
    try:
        evaluate(Name("x"), {"x": batch})
        del batch
        assert watched() is None
    finally:
        gc.enable()
