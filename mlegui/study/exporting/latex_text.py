"""Any text as LaTeX that prints it, and that pdflatex accepts with no package."""

import itertools
import re
import unicodedata

from mlegui.study.exporting.grid import NUMBER


def _pairs(characters: str, commands: str) -> dict[str, str]:
    return dict(zip(characters, commands.split(), strict=True))


_TEXT = {
    **{each: "\\" + each for each in "#$%&_{}"},
    **{each: f"{{{each}}}" for each in "[]`-"},  # not an option of \\, and not a ligature
    **_pairs("\\^~", r"\textbackslash{} \textasciicircum{} \textasciitilde{}"),
    **_pairs('–—“”‘’"…', r"-- --- `` '' ` ' '' \dots{}"),
    **_pairs(
        "⚠ßøØæÆœŒłŁ£€§", r"(!) \ss{} \o{} \O{} \ae{} \AE{} \oe{} \OE{} \l{} \L{} \pounds{} EUR \S{}"
    ),
}
_MATHS = {
    **_pairs("<>|*", "< > | {*}"),
    **_pairs(
        "αβγδεζηθικλμµνξοπρστυφχψωϕϑ",
        r"""\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \mu
        \nu \xi o \pi \rho \sigma \tau \upsilon \varphi \chi \psi \omega \phi \vartheta""",
    ),
    **_pairs("ΓΔΘΛΞΠΣΦΨΩ", r"\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Phi \Psi \Omega"),
    **_pairs("−±×·÷≤≥≠≈∝∼", r"- \pm \times \cdot \div \leq \geq \neq \approx \propto \sim"),
    **_pairs("ℓ∞√✓∂∇‖→←∈∑∫", r"\ell \infty \surd \surd \partial \nabla \| \to \gets \in \sum \int"),
    **_pairs("′″°½¼¾", r"{}' {}'' {}^\circ \frac12 \frac14 \frac34"),
}
_MATHS_ACCENTS = _pairs("\u0302\u0303\u0304\u0305", r"\hat \tilde \bar \bar")
_TEXT_ACCENTS = _pairs(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
    r"\` \' \^ \~ \= \u \. \" \r \H \v \c",
)
_NUMBERS = re.compile(rf"(?<![\w.])({NUMBER})(?![\w.,]*\w)")
_CLUSTERS = re.compile(r"(.)([\u0300-\u036f]*)", re.DOTALL)


def escaped(text: str) -> str:
    pieces: list[tuple[bool, str]] = []  # whether it is maths, and the LaTeX
    for k, part in enumerate(_NUMBERS.split(text)):
        if k % 2:
            pieces.append((True, _number(part)))
        else:
            pieces += itertools.starmap(_symbol, _CLUSTERS.findall(part))
    runs = itertools.groupby(pieces, lambda piece: piece[0])
    joined = "".join(
        ("${}$" if maths else "{}").format((" " * maths).join(latex for _, latex in run))
        for maths, run in runs
    )
    return joined.replace(r"\theta {*}", r"\theta^*")


def _number(text: str) -> str:
    mantissa, _, power = text.replace("−", "-").partition("e")
    mantissa = mantissa.replace(",", "{,}").replace("∞", r"\infty")
    return rf"{mantissa} \times 10^{{{power}}}" if power else mantissa


def _symbol(character: str, accents: str) -> tuple[bool, str]:
    letter = character.isascii() and character.isalpha()
    if accents and (letter or character in _MATHS) and accents in _MATHS_ACCENTS:
        return True, f"{_MATHS_ACCENTS[accents]}{{{_MATHS.get(character, character)}}}"
    if not accents:
        if character in _MATHS:
            return True, _MATHS[character]
        if character in _TEXT:
            return False, _TEXT[character]
        if character.isspace() or (character.isascii() and character.isprintable()):
            return False, " " if character.isspace() else character
        kind, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
        if kind.startswith(("<sub>", "<super>")) and (plain.isascii() or plain in _MATHS):
            return True, f"{{}}{'_' if 'sub' in kind else '^'}{{{_MATHS.get(plain, plain)}}}"
    parts = unicodedata.normalize("NFD", character + accents)
    base, mark = parts[0], parts[1:]
    if base.isascii() and base.isalpha() and mark in _TEXT_ACCENTS:
        return False, f"{_TEXT_ACCENTS[mark]}{{{base}}}"
    return False, "".join(f"{{[U+{ord(each):04X}]}}" for each in character + accents)
