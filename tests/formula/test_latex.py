import pytest
import ziamath

from mlegui.families import CATALOGUE
from mlegui.formula.latex import latex, symbol_latex
from mlegui.formula.syntax import parse


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a - (b - 1)", r"a - \left(β - 1\right)"),
        ("(-a)^2", r"{\left(-a\right)}^{2}"),
        ("(a^2)^3", r"{\left({a}^{2}\right)}^{3}"),
        ("-a/b", r"-\frac{a}{β}"),
        ("a*2", r"a \cdot 2"),
        ("factorial(a + 1)", r"\left(a + 1\right)!"),
        ("exp(-a*b)", r"e^{-a\,β}"),
        ("2e-20", r"2\times 10^{-20}"),
    ],
)
def test_brackets_and_symbols(text, wanted):
    assert latex(parse(text, {"a": "a", "b": "b"}), {"b": "β"}) == wanted


def test_names():
    assert symbol_latex("μ₁") == "μ_{1}"
    assert symbol_latex("my_rate2") == r"\mathrm{my\_rate}_{2}"


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_density_is_typeset(name):
    formula = ziamath.Latex(CATALOGUE[name].log_density.latex)
    assert min(formula.getsize()) > 5
    assert "\\" not in "".join(formula.mathml.itertext())  # no command is left as text
