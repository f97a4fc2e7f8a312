import pytest

from mlegui.study.examples import examples

SIZES_AND_MEANS = {
    "horsekicks": (200, 0.61),
    "rutherford": (2608, 10097 / 2608),
    "saxony": (6115, 38100 / 6115),
    "michelson": (100, 852.4),
    "newcomb": (66, 1730 / 66),
    "darwin": (15, 314 / 15),
    "aircondit": (12, 1297 / 12),
    "faithful": (272, 19284 / 272),
}


@pytest.mark.parametrize("name", SIZES_AND_MEANS)
def test_examples_hold_the_published_values_and_their_credit(name):
    (example,) = (example for example in examples() if example.name == name)
    dataset = example.dataset()
    assert (len(dataset.values), dataset.values.mean()) == pytest.approx(SIZES_AND_MEANS[name])
    assert dataset.name != "x"
    assert dataset.source == example.title
    assert example.credit in dataset.notes
