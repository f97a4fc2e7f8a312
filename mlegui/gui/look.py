"""The user's choice of colours and text size, which is kept between runs."""

from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QWidget

from mlegui.gui import theme

SCHEMES = {
    "system": "Follow the system",
    "light": "Light",
    "dark": "Dark",
    "contrast": "High contrast",
}
TEXT_SIZES = (12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 32)  # pixels
_PRESENTING_WEIGHT = 1.5
_LINES_ON_A_SLIDE = 46
_LARGE_TEXT = 18  # pixels
_TICKS = {
    QStyle.PixelMetric.PM_IndicatorWidth,
    QStyle.PixelMetric.PM_IndicatorHeight,
    QStyle.PixelMetric.PM_ExclusiveIndicatorWidth,
    QStyle.PixelMetric.PM_ExclusiveIndicatorHeight,
}


@dataclass(frozen=True)
class Choices:
    scheme: str = "system"
    text_size: int = theme.USUAL_TEXT_SIZE
    screen_height: int | None = None  # while presenting


class Look(QObject):
    """Widgets take their colours and sizes when they are built, so rebuild them on `changed`."""

    changed = Signal()

    def __init__(self, settings: QSettings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._settings = settings
        scheme, size = (str(settings.value(key)) for key in ("scheme", "text_size"))
        self.choices = Choices(
            scheme if scheme in SCHEMES else "system",
            int(size) if size in map(str, TEXT_SIZES) else theme.USUAL_TEXT_SIZE,
        )
        hints = QGuiApplication.styleHints()
        hints.colorSchemeChanged.connect(self._renew)
        hints.accessibility().contrastPreferenceChanged.connect(self._renew)
        apply(self.choices)

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self._settings.setValue("scheme", self.choices.scheme)
        self._settings.setValue("text_size", self.choices.text_size)
        self._renew()

    def step_text_size(self, steps: int) -> None:
        place = TEXT_SIZES.index(self.choices.text_size) + steps
        self.choose(text_size=TEXT_SIZES[min(max(place, 0), len(TEXT_SIZES) - 1)])

    def _renew(self) -> None:
        apply(self.choices)
        self.changed.emit()


class _LargeTicks(QProxyStyle):
    """Check boxes and radio buttons that grow with the text, as Fusion's own do not."""

    def pixelMetric(
        self,
        metric: QStyle.PixelMetric,
        option: QStyleOption | None = None,
        widget: QWidget | None = None,
    ) -> int:
        if metric in _TICKS:
            return round(0.82 * theme.LINE)
        return super().pixelMetric(metric, option, widget)


def apply(choices: Choices) -> None:
    size, weight = choices.text_size, 1.0
    if choices.screen_height:  # a lecture hall needs type in proportion to the screen
        gain = max(choices.screen_height / _LINES_ON_A_SLIDE / theme.USUAL_TEXT_SIZE, 1.07)
        size, weight = round(size * gain), _PRESENTING_WEIGHT
    theme.set_look(_system_scheme() if choices.scheme == "system" else choices.scheme, size, weight)
    if theme.TYPEFACE not in QFontDatabase.families():
        QApplication.setStyle("Fusion")
        for name in ("Regular", "Semibold"):
            face = files("mlegui.resources") / "fonts" / f"SourceSans3-{name}.ttf"
            QFontDatabase.addApplicationFontFromData(face.read_bytes())
    if size > _LARGE_TEXT and not isinstance(QApplication.style(), _LargeTicks):
        QApplication.setStyle(_LargeTicks("Fusion"))
    QApplication.setPalette(_palette())
    # Fusion takes outlines from the window's colour, which on dark paper leaves none to see.
    outlined = _palette()
    outlined.setColor(QPalette.ColorRole.Window, theme.colour(theme.OUTLINE))
    for kind in ("QCheckBox", "QRadioButton", "QLineEdit", "QPlainTextEdit"):
        QApplication.setPalette(outlined, kind)  # type: ignore[arg-type]  # the stub is wrong
    QApplication.setFont(theme.font())


def _system_scheme() -> str:
    hints = QGuiApplication.styleHints()
    if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
        return "contrast"
    return "dark" if hints.colorScheme() == Qt.ColorScheme.Dark else "light"


def _palette() -> QPalette:
    palette = QPalette(theme.colour(theme.BUTTON), theme.colour(theme.BACKDROP))
    role = QPalette.ColorRole
    lettered = (role.WindowText, role.Text, role.ButtonText)
    for name, roles in {
        theme.TEXT: (*lettered, role.ToolTipText),
        theme.PAPER: (role.Base, role.HighlightedText, role.ToolTipBase),
        theme.BACKDROP: (role.AlternateBase,),
        theme.ACCENT: (role.Highlight, role.Accent, role.Link),
        theme.DATA.colour: (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, theme.colour(name))
    for each in lettered:
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.colour(theme.FAINT.colour))
    return palette
