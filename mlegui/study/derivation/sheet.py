"""A worked solution as steps of words and maths, and the same as LaTeX to paste into a document."""

import re
import unicodedata
from dataclasses import dataclass

type Maths = tuple[str, ...]  # one formula in LaTeX, in pieces between which a line may break

_WIDTH = 170  # characters of LaTeX that fill about a line of a page
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER (\w+)")
_CAPITALS = "ΓΔΘΛΞΠΣΥΦΨΩ"  # LaTeX has no commands for those that look like Latin letters
_IN_MATHS = {"ℓ": r"\ell", "∞": r"\infty", "→": r"\to", "−": "-", "′": "'", "²": "^2", "ᵢ": "_i"}
_IN_MATHS |= {"ₖ": "_k", **{digit: f"_{k}" for k, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}}
_IN_TEXT = {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "–": "--",
    "…": r"\dots{}",
    "é": r"\'e",
    "<": "$<$",
    ">": "$>$",
}
_IN_TEXT |= {sign: "\\" + sign for sign in "#$%&_{}"}


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    view: str  # the title of the view that it opens


@dataclass(frozen=True)
class Line:
    """A formula, and beside it the same with this sample's numbers put in."""

    general: Maths
    numbers: tuple[Maths, ...] = ()
    plain: str = ""  # the numbers' upshot, to show until they are typeset
    about: str = ""  # what the numbers are


type Row = Words | Link | Line


@dataclass(frozen=True)
class Step:
    title: str
    rows: tuple[Row, ...]

    @property
    def pieces(self) -> list[str]:
        """All that there is to typeset."""
        lines = (row for row in self.rows if isinstance(row, Line))
        return [piece for line in lines for each in (line.general, *line.numbers) for piece in each]

    @property
    def latex(self) -> str:
        parts = [rf"\subsection*{{{_text(self.title)}}}"]
        for row in self.rows:
            if isinstance(row, Words):
                parts.append(_text(row.text))
            elif isinstance(row, Line):
                formulas = filter(None, (row.general, *row.numbers))
                parts += map(_displayed, formulas)
        return "\n".join(parts) + "\n"


@dataclass(frozen=True)
class Sheet:
    title: str
    steps: tuple[Step, ...]

    @property
    def latex(self) -> str:
        heading = "% Needs \\usepackage{amsmath}\n" + rf"\section*{{{_text(self.title)}}}" + "\n"
        return "\n".join([heading, *(step.latex for step in self.steps)])


def _displayed(formula: Maths) -> str:
    lines = [formula[0]]
    for piece in formula[1:]:
        if len(lines[-1] + piece) > _WIDTH:
            lines.append(piece)
        else:
            lines[-1] += " " + piece
    body = _maths(" \\\\\n".join(lines))
    return (
        rf"\[ {body} \]" if len(lines) == 1 else f"\\begin{{multline*}}\n{body}\n\\end{{multline*}}"
    )


def _command(letter: str) -> str | None:
    """pdfLaTeX reads no Greek letters."""
    greek = _GREEK.fullmatch(unicodedata.name(letter, ""))
    if greek and letter != "ο" and (greek[1] == "SMALL" or letter in _CAPITALS):
        name = greek[2].lower().replace("lamda", "lambda")
        return "\\" + (name if greek[1] == "SMALL" else name.title())
    return _IN_MATHS.get(letter)


def _maths(latex: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        command = _command(found[1])
        return command + " " * bool(found[2]) if command else found[1]

    return re.sub(r"([^\x00-\x7f])(?=(\w?))", spelt, latex)


def _text(text: str) -> str:
    """Whatever a user has typed stays text."""
    parts = (f"${c}$" if (c := _command(each)) else _IN_TEXT.get(each, each) for each in text)
    return re.sub(r"(?<!\\)\$\$", "{}", "".join(parts))
