"""Typesetting a stranger's LaTeX.

The typesetter takes twice as long for each level of nesting, and obeys any length that it is given.
So only known commands are let through, none of which takes a length or defines another, and a
formula is weighed before it is set.
"""

import re
from collections.abc import Iterator
from xml.etree import ElementTree

from mlegui.core.types import Reason
from mlegui.errors import Refusal
from mlegui.gui.controls.formula import for_screen, typeset
from mlegui.study.lessons.prose import Maths

type Typeset = dict[Maths, bytes | Reason]

_LONGEST = 300  # characters
_HEAVIEST = 2500  # about half a second
_COMMANDS = """
    alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi
    pi rho varrho sigma tau upsilon phi varphi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega
    ell infty partial nabla top prime star ast circ emptyset forall exists neg
    pm mp times cdot div cup cap setminus wedge vee otimes oplus
    le leq ge geq ne neq ll gg approx sim simeq equiv propto in notin subset subseteq perp mid
    to gets mapsto leftarrow rightarrow Leftarrow Rightarrow Leftrightarrow iff implies xrightarrow
    succeq preceq dots ldots cdots langle rangle lfloor rfloor lceil rceil lvert rvert vert Vert
    sum prod int lim sup inf max min arg log ln exp det dim sin cos tan tanh Pr operatorname
    frac tfrac dfrac binom sqrt left right big Big bigl bigr Bigl Bigr overset underset
    hat widehat bar overline underline tilde widetilde vec dot ddot
    text mathrm mathbf mathit mathsf mathbb mathcal boldsymbol displaystyle textstyle quad qquad
    , ; : ! { } | % _ #
"""


def typeset_all(formulas: tuple[Maths, ...]) -> Iterator[Typeset | None]:
    """In the background, a formula at a time."""
    done: Typeset = {}
    for maths in formulas:
        yield None
        try:
            done[maths] = _typeset(maths)
        except Refusal as refusal:
            shown = maths.latex if len(maths.latex) <= 30 else maths.latex[:29] + "…"
            done[maths] = Reason(f"${shown}$ cannot be typeset: {refusal}.")
    yield done


def _typeset(maths: Maths) -> bytes:
    if len(maths.latex) > _LONGEST:
        raise Refusal(f"a formula can have {_LONGEST} characters")
    for command in re.findall(r"\\([A-Za-z]+|\S)", maths.latex):
        if command not in _COMMANDS.split():
            raise Refusal(f"a lesson cannot use \\{command}")
    braced = re.sub(r"\\hat\s*(\\[A-Za-z]+|\w)", r"\\hat{\1}", maths.latex)
    latex = for_screen(braced if maths.alone else rf"\textstyle {braced}")
    from ziamath.tex import tex2mml

    try:
        if _weight(ElementTree.fromstring(tex2mml(latex))) <= _HEAVIEST:
            return typeset(latex)
    except Exception:  # the typesetter has many kinds of error, with no common base
        raise Refusal("a bracket or an argument is missing or out of place") from None
    raise Refusal("it is nested too deeply")


def _weight(element: ElementTree.Element) -> float:
    """A row is laid out twice. So may anything else be, so it is not let off lightly."""
    factor = 2 if element.tag.endswith(("mrow", "msqrt", "mstyle")) else 1.3
    return factor * sum(map(_weight, element)) or 1
