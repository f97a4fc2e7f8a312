"""Text to a checked syntax tree. Nothing here, or downstream, runs text as Python."""

import difflib
import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mlegui.errors import Refusal

MAX_LENGTH = 1000
MAX_DEPTH = 50

CONSTANTS = ("pi", "e", "inf")
# Each function with its number of arguments.
FUNCTIONS = {
    **dict.fromkeys(("exp", "log", "log10", "sqrt", "abs", "sin", "cos"), 1),
    **{"gamma": 1, "lgamma": 1, "factorial": 1, "beta": 2, "choose": 2, "if": 3},
}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_SPELLINGS = {
    **{"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/"},
    **{"=": "==", "≤": "<=", "≥": ">=", "≠": "!="},
    **{"ln": "log", "π": "pi", "∞": "inf", "Γ": "gamma"},
}
_POWERS = {"²": 2.0, "³": 3.0, "⁴": 4.0}
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<word>[^\W\d²³⁴][^\W²³⁴]*|∞)"
    r"|(?P<sign>\*\*|[<>=!]=|\S)"
)


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Call:
    """A function, an operator ("+", "neg", "<", "[]") or a constant, with its arguments."""

    function: str
    arguments: tuple[Tree, ...] = ()


type Tree = Number | Name | Call


class FormulaError(Refusal):
    def __init__(self, problem: str, text: str, at: int) -> None:
        shown = text if len(text) <= 80 else text[:77] + "…"
        super().__init__(f"In the formula “{shown}”, at character {at + 1}: {problem}.")
        self.problem, self.text, self.at = problem, text, at


def parse(text: str, names: Mapping[str, str], functions: Mapping[str, int] = FUNCTIONS) -> Tree:
    """Read a formula. `names` maps each allowed spelling of a variable to its name."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula can have {MAX_LENGTH:,} characters", text, MAX_LENGTH)
    return _parse(text, tuple(names.items()), tuple(functions.items()))


@functools.lru_cache(maxsize=512)  # every frame of a drag reads the same formulas
def _parse(
    text: str, names: tuple[tuple[str, str], ...], functions: tuple[tuple[str, int], ...]
) -> Tree:
    tree = _Parser(text, dict(names), dict(functions)).whole()
    if max(depth for _, depth in walk(tree)) > 2 * MAX_DEPTH:
        raise FormulaError(f"a formula can chain {2 * MAX_DEPTH} operations", text, 0)
    return tree


def walk(tree: Tree) -> Iterator[tuple[Tree, int]]:
    """Every node, with its depth."""
    stack = [(tree, 0)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        if isinstance(node, Call):
            stack.extend((argument, depth + 1) for argument in node.arguments)


@functools.lru_cache(maxsize=512)
def names_in(tree: Tree) -> frozenset[str]:
    return frozenset(node.text for node, _ in walk(tree) if isinstance(node, Name))


def functions_in(tree: Tree) -> frozenset[str]:
    return frozenset(node.function for node, _ in walk(tree) if isinstance(node, Call))


def words_in(text: str) -> list[tuple[str, int]]:
    """Each word of a formula, with its place."""
    return [(match[0], match.start()) for match in _TOKEN.finditer(text) if match["word"]]


def letters_in(word: str) -> list[str]:
    """Next to a Greek letter, as in λx or 2πσ, each letter is a factor. Other words stay whole."""
    greek = any("α" <= letter <= "ω" for letter in word)
    return list(word) if greek and word.isalpha() and len(word) <= 3 else [word]


def respelt(text: str, words: Mapping[str, str]) -> str:
    return _TOKEN.sub(lambda match: words.get(match["word"], match[0]), text)


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


class _Parser:
    """Recursive descent, one method for each level of precedence."""

    def __init__(self, text: str, names: Mapping[str, str], functions: Mapping[str, int]) -> None:
        self.text, self.names, self.functions = text, names, functions
        self.depth = 0
        self.tokens = [_Token("end", "", len(text))]
        for match in reversed(list(_TOKEN.finditer(text))):
            parts = [match[0]] if match[0] in names else letters_in(match[0])
            for k, part in reversed(list(enumerate(parts))):
                word = part if part in names else _SPELLINGS.get(part, part)
                self.tokens.append(_Token(match.lastgroup or "", word, match.start() + k))

    @property
    def next(self) -> _Token:
        return self.tokens[-1]

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop().text if self.next.text in signs else None

    def error(self, problem: str, token: _Token | None = None) -> FormulaError:
        return FormulaError(problem, self.text, (token or self.next).at)

    def whole(self) -> Tree:
        tree = self.sum()
        if self.next.kind != "end":
            raise self.error(f"“{self.next.text}” was not expected")
        return tree

    def comparison(self) -> Tree:
        left = self.sum()
        if sign := self.take(*COMPARISONS):
            return Call(sign, (left, self.sum()))
        raise self.error("if needs a comparison first, as in if(x < 1, a, b)")

    def sum(self) -> Tree:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = Call(sign, (tree, self.product()))
        return tree

    def product(self) -> Tree:
        tree, last = self.signed(), "*"
        while True:
            if sign := self.take("*", "/"):
                tree, last = Call(sign, (tree, self.signed())), sign
            elif self.next.kind == "word" or self.next.text == "(":  # as in 2x
                if last == "/":
                    raise self.error("a/bc can mean two things: write a/(b*c) or (a/b)*c")
                tree = Call("*", (tree, self.signed()))
            else:
                return tree

    def signed(self) -> Tree:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.error(f"a formula can be nested {MAX_DEPTH} deep")
        if sign := self.take("-", "+"):
            tree = Call("neg", (self.signed(),)) if sign == "-" else self.signed()
        else:
            tree = self.power()
        self.depth -= 1
        return tree

    def power(self) -> Tree:
        tree = self.atom()
        if self.take("!"):
            tree = Call("factorial", (tree,))
        if raised := self.take(*_POWERS):
            tree = Call("^", (tree, Number(_POWERS[raised])))
        return Call("^", (tree, self.signed())) if self.take("^") else tree

    def atom(self) -> Tree:
        token = self.next
        if token.kind == "end":
            raise self.error("it ends too soon" if self.text.strip() else "it is empty")
        self.tokens.pop()
        if token.kind == "number":
            return Number(float(token.text))
        if token.text == "(":
            inner = self.sum()
            self.close(")", token)
            return inner
        if token.kind != "word":
            raise self.error(f"“{token.text}” was not expected", token)
        if token.text in self.functions and self.next.text == "(":
            return self.call(token)
        if token.text in self.names:
            return self.variable(token)
        if token.text in CONSTANTS:
            return Call(token.text)
        raise self.error(self.unknown(token.text), token)

    def variable(self, token: _Token) -> Tree:
        name, bracket = Name(self.names[token.text]), self.next
        if "[]" in self.functions and self.take("["):
            index = self.sum()
            self.close("]", bracket)
            return Call("[]", (name, index))
        return name

    def call(self, name: _Token) -> Tree:
        bracket, arguments = self.tokens.pop(), []
        if self.next.text != ")":
            arguments.append(self.comparison() if name.text == "if" else self.sum())
        while self.take(","):
            arguments.append(self.sum())
        self.close(")", bracket)
        if len(arguments) != (count := self.functions[name.text]):
            raise self.error(f"{name.text} takes {count} argument{'s' * (count != 1)}", name)
        return Call(name.text, tuple(arguments))

    def close(self, sign: str, opening: _Token) -> None:
        if self.next.kind == "end":
            raise self.error("this bracket is never closed", opening)
        if not self.take(sign):
            raise self.error(f"“{self.next.text}” was not expected")

    def unknown(self, word: str) -> str:
        if word in self.functions:
            return f"{word} is a function and needs brackets, as in {word}(…)"
        if near := difflib.get_close_matches(word, [*self.names, *self.functions], n=1):
            return f"“{word}” is not a name here (the nearest is “{near[0]}”)"
        listed = ", ".join(dict.fromkeys(self.names.values()))
        return f"“{word}” is not a name here" + (f" (the names are {listed})" if listed else "")
