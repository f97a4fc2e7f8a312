"""The glossary: a list of terms to search, beside the meaning of one."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QWidget

from mlegui.gui import theme
from mlegui.gui.help.page import Page
from mlegui.gui.help.terms import Term, found_in, mentions, search, terms
from mlegui.gui.text import described

_MOST_RELATED = 8  # a term that more than these mention is too basic for the list to help


def look_up(window: QWidget, texts: Sequence[str], term: Term | None = None) -> None:
    """Open the glossary on the terms in some texts: the first, unless another is given."""
    opened = next((each for each in window.findChildren(Glossary) if each.isVisible()), None)
    glossary = opened or Glossary(window)
    glossary.lead_with(found_in(texts))
    if term:
        glossary.turn_to(term)
    glossary.show()
    glossary.activateWindow()


class Glossary(Page):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Glossary", 44, 26)
        self._here: Sequence[Term] = ()
        self._listed: Sequence[Term] = ()
        self.search = described(QLineEdit(placeholderText="Search"), "Search the glossary")
        self.list = described(QListWidget(), "Terms")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setAccessibleName("Meaning")
        grid = QGridLayout()
        grid.addWidget(self.search, 0, 0)
        grid.addWidget(self.list, 1, 0)
        grid.addWidget(self.text, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 2)
        self.column.insertLayout(0, grid, 1)
        self.setTabOrder(self.search, self.list)
        self.setTabOrder(self.list, self.text)
        self.search.setFocus()
        self.search.textChanged.connect(self._list_terms)
        self.list.currentRowChanged.connect(self._show_meaning)
        self.text.anchorClicked.connect(self._follow)

    def lead_with(self, here: Sequence[Term]) -> None:
        """These go at the top of the list, in bold."""
        self._here = here
        self.search.clear()
        self._list_terms()

    def turn_to(self, term: Term) -> None:
        if term not in self._listed:
            self.search.clear()
        self.list.setCurrentRow(self._listed.index(term))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows work the list from the search box, and Enter does not close the window."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            if self.focusWidget() is self.search:
                self.list.keyPressEvent(event)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _list_terms(self) -> None:
        query = self.search.text().strip()
        self.list.clear()
        self._listed = search(query) if query else list(dict.fromkeys((*self._here, *terms())))
        for row, term in enumerate(self._listed):
            self.list.addItem(term.title)
            self.list.item(row).setFont(theme.font(bold=term in self._here))
        self.list.setCurrentRow(0)
        if not self._listed:
            self.write(f"<p class=aside>No term mentions “{escape(query)}”.</p>")

    def _show_meaning(self, row: int) -> None:
        if row < 0:
            return
        term = self._listed[row]
        users = [other for other in terms() if other != term and term in found_in([other.means])]
        html = f"<h2>{escape(term.title)}</h2><p style='line-height: 115%'>{_linked(term)}</p>"
        for heading, others in (
            ("Also on screen here", [other for other in self._here if other != term]),
            ("See also", users if len(users) <= _MOST_RELATED else []),
        ):
            if others:
                links = ", ".join(_link(other, other.name) for other in others)
                html += f"<p class=aside>{heading}: {links}</p>"
        self.write(html)

    def _follow(self, link: QUrl) -> None:
        self.turn_to(terms()[int(link.path())])


def _link(term: Term, text: str) -> str:
    return f"<a href='term:{terms().index(term)}'>{escape(text)}</a>"


def _linked(term: Term) -> str:
    """Its meaning, with a link at the first mention of each other term."""
    html, done, seen = "", 0, {term}
    for other, start, end in mentions(term.means):
        if other not in seen:
            html += escape(term.means[done:start]) + _link(other, term.means[start:end])
            done = end
            seen.add(other)
    return html + escape(term.means[done:])
