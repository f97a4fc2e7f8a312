"""A syntax tree as LaTeX, in the order in which it was written."""

import re
from collections.abc import Mapping

from mlegui.formula.syntax import Call, Name, Number, Tree

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SIGNS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
# Forms that bring their own brackets; each # takes an argument.
_FORMS = {
    "pi": r"\pi",
    "e": "e",
    "inf": r"\infty",
    "sqrt": r"\sqrt{#}",
    "abs": r"\left|#\right|",
    "gamma": r"\Gamma\left(#\right)",
    "lgamma": r"\log\Gamma\left(#\right)",
    "log10": r"\log_{10}\left(#\right)",
    "beta": r"\mathrm{B}\left(#, #\right)",
    "choose": r"\binom{#}{#}",
    "[]": "#_{#}",
    **{name: rf"\{name}\left(#\right)" for name in ("log", "sin", "cos")},
    **{sign: f"# {tex} #" for sign, tex in _SIGNS.items()},
}


def symbol_latex(symbol: str) -> str:
    """A name as maths: "μ₁" gets its subscript, and a word is set upright."""
    stem, digits = re.split(r"(?<=\D)(?=\d*$)", symbol.translate(_SUBSCRIPTS), maxsplit=1)
    stem = stem if len(stem) == 1 and stem != "_" else r"\mathrm{" + stem.replace("_", r"\_") + "}"
    return f"{stem}_{{{digits}}}" if digits else stem


def latex(tree: Tree, symbols: Mapping[str, str]) -> str:
    """`symbols` gives the letter to show for a name, where it has one."""

    def bound(node: Tree, level: int = _SUM) -> str:
        text, own = write(node)
        return text if own >= level else rf"\left({text}\right)"

    def write(node: Tree) -> tuple[str, int]:
        match node:
            case Number(value):
                digits, _, power = f"{value:.12g}".partition("e")
                if power:
                    return rf"{digits}\times 10^{{{int(power)}}}", _PRODUCT
                return digits, _ATOM
            case Name(text):
                return symbol_latex(symbols.get(text, text)), _ATOM
            case Call("+", (a, b)):
                return f"{bound(a)} + {bound(b)}", _SUM
            case Call("-", (a, b)):
                return f"{bound(a)} - {bound(b, _PRODUCT)}", _SUM
            case Call("neg", (a,)):
                return f"-{bound(a, _PRODUCT)}", _SUM
            case Call("*", (Call("neg", (a,)), b)):
                return write(Call("neg", (Call("*", (a, b)),)))
            case Call("*", (a, b)):
                right = bound(b, _PRODUCT)
                gap = r" \cdot " if right[0].isdigit() else r"\,"
                return bound(a, _PRODUCT) + gap + right, _PRODUCT
            case Call("/", (Call("neg", (a,)), b)):
                return write(Call("neg", (Call("/", (a, b)),)))
            case Call("/", (a, b)):
                return rf"\frac{{{bound(a)}}}{{{bound(b)}}}", _POWER
            case Call("^", (a, b)):
                return f"{{{bound(a, _ATOM)}}}^{{{bound(b)}}}", _POWER
            case Call("exp", (a,)):
                power = bound(a)
                return rf"\exp\left({power}\right)" if "frac" in power else f"e^{{{power}}}", _POWER
            case Call("factorial", (a,)):
                return bound(a, _ATOM) + "!", _POWER
            case Call("if", (test, yes, no)):
                rows = rf"{bound(yes)} & {bound(test)} \\ "
                while isinstance(no, Call) and no.function == "if":
                    test, yes, no = no.arguments
                    rows += rf"{bound(yes)} & {bound(test)} \\ "
                rows += rf"{bound(no)} & \text{{otherwise}}"
                return rf"\begin{{cases}} {rows} \end{{cases}}", _SUM
            case Call(function, arguments):
                plain = rf"\mathrm{{{function}}}\left({', '.join('#' * len(arguments))}\right)"
                parts = map(bound, arguments)
                return re.sub("#", lambda _: next(parts), _FORMS.get(function, plain)), _ATOM

    return bound(tree)
