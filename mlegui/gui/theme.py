"""Colours, line styles and type. The palette is colour-blind safe, and never the only cue."""

import functools
from dataclasses import dataclass
from enum import Enum, auto
from importlib.resources import files

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

TEXT, MUTED, RULE = "#1d2630", "#5b6774", "#d5dbe2"
PAPER, BACKDROP = "#ffffff", "#f1f3f6"
ACCENT, WARNING, WARNING_PAPER = "#0072b2", "#8a4b00", "#fff4dd"

_TEXT_SIZE = 15  # pixels
LINE = round(1.15 * _TEXT_SIZE)  # the height of a line of text, and the unit that layouts scale by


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


TRUTH = Ink("#008a63", 2.0, (3.5, 2.0), Shape.DIAMOND)
GUESS = Ink("#d55e00", 2.0, (1.2, 1.4), Shape.RING)
ESTIMATE = Ink(ACCENT, 2.4, (), Shape.CROSS)
CURVE = Ink("#2b3642", 2.2)
FAINT = Ink("#9aa5b1", 1.0)
DATA = Ink("#7c8896", 1.0)
THEORY = Ink(TEXT, 1.0, (4.0, 3.0))
OPTIMISERS = {
    "gradient": Ink("#8e3fb0", 1.6, (), Shape.DOT),
    "newton": Ink("#b8860b", 1.6, (), Shape.SQUARE),
}
_RIVALS = (
    "#c2578f",
    "#c98a00",
    "#3d9fd4",
    "#8c564b",
    "#6a51a3",
    "#6b7a1f",
    "#b23a48",
    "#0f7f8c",
    "#5b6774",
)


def estimator_ink(position: int) -> Ink:
    """By place in the menu, so an estimator keeps its colour. Maximum likelihood comes first."""
    return Ink(_RIVALS[(position - 1) % len(_RIVALS)] if position else ESTIMATE.colour, 1.6)


@functools.cache
def tint(colour: str, strength: float) -> QColor:
    """The colour, let down with the paper's. Opaque fills paint far faster than translucent."""
    full, paper = QColor(colour), QColor(PAPER)
    pairs = (
        (full.redF(), paper.redF()),
        (full.greenF(), paper.greenF()),
        (full.blueF(), paper.blueF()),
    )
    return QColor.fromRgbF(*(strength * own + (1 - strength) * base for own, base in pairs))


@functools.cache
def font(scale: float = 1.0, bold: bool = False) -> QFont:
    """The app's own typeface: in many systems' fonts, the hat of θ̂ lands in the wrong place."""
    made = QFont("Source Sans 3")
    made.setPixelSize(round(_TEXT_SIZE * scale))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return made


@functools.cache
def metrics(scale: float = 1.0, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(scale, bold))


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
"""
HEADER_STYLE = f"""
QHeaderView::section {{
    background: {PAPER}; color: {MUTED}; padding: 3px; border: 0; border-bottom: 1px solid {RULE};
}}
"""


def apply(app: QApplication) -> None:
    app.setStyle("Fusion")
    palette = QPalette(QColor("#f7f8fa"), QColor(BACKDROP))
    role = QPalette.ColorRole
    for colour, roles in {
        TEXT: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        PAPER: (role.Base, role.HighlightedText, role.ToolTipBase),
        ACCENT: (role.Highlight, role.Accent, role.Link),
        MUTED: (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(FAINT.colour))
    app.setPalette(palette)
    for weight in ("Regular", "Semibold"):
        face = files("mlegui.resources") / "fonts" / f"SourceSans3-{weight}.ttf"
        QFontDatabase.addApplicationFontFromData(face.read_bytes())
    app.setFont(font())
