"""Shows the views, or else one of their panels, enlarged."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from mlegui.gui.panels.panel import Panel
from mlegui.gui.presenter import Display
from mlegui.gui.views.view import GAP


class Stage(QStackedWidget):
    def __init__(self, views: QWidget) -> None:
        super().__init__()
        self.addWidget(views)
        self._lifted: tuple[Panel, QWidget] | None = None  # with what keeps its place

    def arrange(self, displays: list[Display], enlarged: str | None) -> list[Display]:
        """Gives the displays that can be seen."""
        panel = next((d for d in displays if isinstance(d, Panel) and d.title == enlarged), None)
        if self._lifted and self._lifted[0] is not panel:
            lifted, keeper = self._lifted
            self._lifted = None
            self.removeWidget(lifted)
            _swap(keeper, lifted)
            lifted.show()
            lifted.setFocus()
            keeper.deleteLater()
        if panel and not self._lifted:
            self._lifted = panel, QWidget()
            _swap(*self._lifted)
            self.addWidget(panel)
            self.setCurrentWidget(panel)
            panel.setFocus()
        margin = GAP * bool(panel)
        self.setContentsMargins(margin, margin, margin, 0)
        return [panel] if panel else displays


def _swap(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    assert parent is not None
    layout = parent.layout()
    assert layout is not None
    layout.replaceWidget(old, new)
