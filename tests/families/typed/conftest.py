import pytest

from mlegui.families.typed import Definition


@pytest.fixture
def define():
    """Parameters are positive unless a range is given."""

    def definition(formula, support="", names="", **ranges):
        parameters = tuple((dict.fromkeys(names.split(), "(0, inf)") | ranges).items())
        if isinstance(formula, list):
            return Definition(name="Test", cells=tuple(formula), parameters=parameters)
        return Definition(name="Test", density=formula, support=support, parameters=parameters)

    return definition
