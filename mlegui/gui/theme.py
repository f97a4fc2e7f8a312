"""Colours, line styles and type. The palette is colour-blind safe, and never the only cue.

A colour is named by its value in the light scheme. Paint with `colour` or `tint`, which give it
in the scheme in force.
"""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, cast

from PySide6.QtGui import QColor, QFont, QFontMetricsF

TEXT, MUTED, RULE = "#1d2630", "#5b6774", "#d5dbe2"
PAPER, BACKDROP = "#ffffff", "#f1f3f6"
ACCENT, WARNING, WARNING_PAPER = "#0072b2", "#8a4b00", "#fff4dd"

BUTTON, OUTLINE, FAULT = "#f7f8fa", "#e9ecf0", "#a32a00"
PINK, OCHRE, SKY, BROWN, VIOLET = "#c2578f", "#c98a00", "#3d9fd4", "#8c564b", "#6a51a3"
OLIVE, RED, TEAL, PURPLE = "#6b7a1f", "#b23a48", "#0f7f8c", "#8e3fb0"
YELLOW, GREEN, SLATE, ORANGE = "#e6b800", "#2e9e4f", "#3c4856", "#d55e00"
WALD, SCORE, RATIO, BOOTSTRAP = OCHRE, PINK, VIOLET, TEAL  # a test and its interval are alike

TYPEFACE = "Source Sans 3"  # the app's own: in many others, the hat of θ̂ lands in the wrong place
USUAL_TEXT_SIZE = 15  # pixels

# The look in force, which `set_look` alone changes.
LINE = 17  # the height of a line of text, and the unit that layouts scale by
WEIGHT = 1.0  # of lines and symbols
_scheme, _text_size = "light", USUAL_TEXT_SIZE
_caches: list[Any] = []


class Shape(Enum):
    DOT = auto()
    RING = auto()
    DIAMOND = auto()
    CROSS = auto()
    SQUARE = auto()
    TRIANGLE = auto()


@dataclass(frozen=True)
class Ink:
    colour: str
    width: float = 2.0
    dashes: tuple[float, ...] = ()  # in widths
    shape: Shape = Shape.DOT
    strength: float = 1.0  # below 1, a tint


TRUTH = Ink("#008a63", 2.0, (3.5, 2.0), Shape.DIAMOND)
GUESS = Ink(ORANGE, 2.0, (1.2, 1.4), Shape.RING)
ESTIMATE = Ink(ACCENT, 2.4, (), Shape.CROSS)
CURVE = Ink("#2b3642", 2.2)
FAINT = Ink("#9aa5b1", 1.0)
DATA = Ink("#7c8896", 1.0)
THEORY = Ink(TEXT, 1.0, (4.0, 3.0))
OPTIMISERS = {
    "gradient": Ink(PURPLE, 1.6, (), Shape.DOT),
    "backtracking": Ink(PINK, 1.6, (), Shape.DIAMOND),
    "projected": Ink(TEAL, 1.6, (), Shape.RING),
    "newton": Ink("#b8860b", 1.6, (), Shape.SQUARE),
    "scoring": Ink("#5e3c32", 1.6, (3.0, 3.0), Shape.TRIANGLE),
    "em": Ink(OLIVE, 1.6, (), Shape.CROSS),
}
_RIVALS = (PINK, OCHRE, SKY, BROWN, VIOLET, OLIVE, RED, TEAL, MUTED)


def estimator_ink(position: int) -> Ink:
    """By place in the menu, so an estimator keeps its colour. Maximum likelihood comes first."""
    return Ink(_RIVALS[(position - 1) % len(_RIVALS)] if position else ESTIMATE.colour, 1.6)


# What stands for each neutral in the other schemes. Inks are lightened or darkened instead.
_NEUTRALS = {
    "dark": {
        **{TEXT: "#e9edf2", MUTED: "#a9b4c0", RULE: "#3b4552", CURVE.colour: "#dbe2ea"},
        **{PAPER: "#1b2129", BACKDROP: "#11151b", BUTTON: "#2b333e", WARNING_PAPER: "#3d2f14"},
        **{WARNING: "#f2c078", OUTLINE: "#8f9baa", FAINT.colour: "#74808e", DATA.colour: "#98a4b2"},
    },
    "contrast": {
        **dict.fromkeys((TEXT, MUTED, CURVE.colour), "#000000"),
        **{PAPER: PAPER, BUTTON: PAPER, BACKDROP: "#dcdcdc", WARNING_PAPER: WARNING_PAPER},
        **{RULE: "#8a8a8a", FAINT.colour: "#4d4d4d", DATA.colour: "#333333"},
    },
}


def cached[Function: Callable[..., Any]](function: Function) -> Function:
    """Keep results until the look changes."""
    _caches.append(functools.lru_cache(maxsize=1024)(function))
    return _caches[-1]


def set_look(scheme: str, text_size: int, weight: float) -> None:
    global LINE, WEIGHT, _scheme, _text_size
    _scheme, _text_size, LINE = scheme, text_size, round(1.15 * text_size)
    WEIGHT = (
        weight * max(1, text_size / USUAL_TEXT_SIZE) ** 0.5 * (1.2 if scheme == "contrast" else 1)
    )
    for cache in _caches:
        cache.cache_clear()


def colour(name: str) -> QColor:
    if _scheme == "light":
        return QColor(name)
    if neutral := _NEUTRALS[_scheme].get(name):
        return QColor(neutral)
    hue, saturation, lightness, _ = cast(tuple[float, ...], QColor(name).getHslF())
    lightness = 0.45 + 0.42 * lightness if _scheme == "dark" else 0.72 * lightness
    return QColor.fromHslF(
        hue, min(saturation, 0.75) if _scheme == "dark" else saturation, lightness
    )


@cached
def tint(name: str, strength: float) -> QColor:
    """The colour, let down with the paper's. Opaque fills paint far faster than translucent."""
    full, paper = (cast(tuple[float, ...], colour(each).getRgbF()) for each in (name, PAPER))
    return QColor.fromRgbF(
        *(strength * a + (1 - strength) * b for a, b in zip(full, paper, strict=True))
    )


def translucent(name: str, opacity: float) -> QColor:
    made = colour(name)
    made.setAlphaF(opacity)
    return made


@cached
def font(scale: float = 1.0, bold: bool = False) -> QFont:
    made = QFont(TYPEFACE)
    made.setPixelSize(round(_text_size * scale))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@cached
def metrics(scale: float = 1.0, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(scale, bold))


def styled(text: str) -> str:
    """A style sheet, or an SVG, in the colours in force."""
    return re.sub("#[0-9a-f]{6}", lambda name: colour(name[0]).name(), text)


TAB_STYLE = f"""
QTabBar::tab {{ padding: 6px 12px; color: {MUTED}; border-bottom: 2px solid transparent; }}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:selected {{ color: {ACCENT}; border-bottom-color: {ACCENT}; }}
QTabBar::tab:selected:focus {{ background: {PAPER}; }}
"""
TOPIC_STYLE = f"""
QToolButton {{
    padding: 1px 8px; border: 1px solid {RULE}; border-radius: 11px; background: {PAPER};
}}
QToolButton:hover, QToolButton:focus {{ border-color: {ACCENT}; }}
QToolButton:checked {{ color: {PAPER}; background: {ACCENT}; border-color: {ACCENT}; }}
QToolButton:checked:focus {{ border-color: {TEXT}; text-decoration: underline; }}
"""
HEADER_STYLE = f"""
QHeaderView::section {{
    background: {PAPER}; color: {MUTED}; padding: 3px; border: 0; border-bottom: 1px solid {RULE};
}}
"""
