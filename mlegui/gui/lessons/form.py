"""The pane in which a lesson is written."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QPushButton, QSizePolicy

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.controls.buttons import link
from mlegui.gui.controls.control import Choice, heading, set_shown
from mlegui.gui.lessons.author import Author
from mlegui.gui.lessons.highlight import controls
from mlegui.gui.lessons.maths import typeset_all
from mlegui.gui.lessons.side import SidePane, row
from mlegui.gui.text import described, label
from mlegui.gui.worker import Answer
from mlegui.gui.workspace import Workspace
from mlegui.study.lessons.draft import Draft
from mlegui.study.lessons.lesson import LONGEST_LINE
from mlegui.study.lessons.prose import Maths, pieces_of
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

if TYPE_CHECKING:
    from mlegui.gui.lessons.teacher import Teacher

_TEXT = (
    "A few sentences. Put maths between dollars, as in $\\hat\\theta$, and live numbers in "
    "braces, as in {estimate} or {n}."
)
_MOVED = "The window now differs from this step’s scene."


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def _narrow(choice: Choice) -> Choice:
    choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return choice


class AuthorPane(SidePane):
    def __init__(self, workspace: Workspace, teacher: Teacher, author: Author) -> None:
        super().__init__(workspace, author.store)
        self._author, self._refresh = author, teacher.refresh
        self.cover = {
            "title": self._line("The lesson’s title", Draft.covered, "title"),
            "about": self._line("What it is about, in a line", Draft.covered, "about"),
        }
        self.lines = {
            "title": self._line("The step’s heading", Draft.worded, "title"),
            "task": self._line("What to do, such as: Drag θ.", Draft.worded, "task"),
            "question": self._line(
                "A question for the next step to answer", Draft.worded, "question"
            ),
        }
        self.text = self._box("The step’s text", _TEXT, 5)
        self.choices = self._box("The choices", "The choices, one on each line", 3)
        self.steps, self.point = _narrow(Choice("The step in hand")), _narrow(Choice("Point at"))
        self.answer = _narrow(Choice("The right choice"))
        self.add = self._button("Add step", "Capture the window as the next step.", Draft.added)
        self.recapture = self._button(
            "Recapture", "Make the window this step’s scene.", Draft.recaptured
        )
        self.up, self.down = (
            link(arrow, f"Move the step {way}", partial(author.edit, Draft.moved, by))
            for arrow, way, by in (("↑", "earlier", -1), ("↓", "later", 1))
        )
        self.remove = link("Remove", "Remove the step", partial(author.edit, Draft.removed))
        self.undo = link("Undo", "Undo the last change to the lesson", author.undo)
        self.close_button = link("Close", "Close the lesson", teacher.close)
        self.rehearse, self.save = QPushButton("Try it"), QPushButton("Save…")
        self.state, self.remark = heading(""), label(colour=theme.WARNING, wrap=True)
        self.remark.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._lay_out()

        self.text.textChanged.connect(lambda: self._word(text=self.text.toPlainText()))
        self.choices.textChanged.connect(
            lambda: self._word(choices=_lines(self.choices.toPlainText()))
        )
        self.point.activated.connect(lambda: self._word(point=self.point.value))
        self.answer.activated.connect(lambda: self._word(answer=self.answer.value))
        self.steps.activated.connect(author.select)
        self.rehearse.clicked.connect(lambda: teacher.rehearse())
        self.save.clicked.connect(lambda: author.save())
        author.changed.connect(self._show_draft)
        self._show_draft()

    def requests(self, scene: Scene) -> Sequence[Request]:
        words = self._author.draft.step.words
        pieces = pieces_of(words.title, words.text, words.task, words.question, *words.choices)
        return (ask(typeset_all, tuple(p for p in pieces if isinstance(p, Maths))),)

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        step, found = self._author.draft.step, answers[0].value if answers[0] else {}
        self.recapture.setEnabled(moved := scene != step.scene)
        remarks = [each.text for each in found.values() if isinstance(each, Reason)]
        self.remark.setText(next(iter(remarks), _MOVED * moved))
        set_shown(self.remark, bool(self.remark.text()))
        if not self.store.dragging:
            names = dict.fromkeys(filter(None, (*controls(self.workspace), step.words.point)))
            self.point.offer([("nothing", ""), *((n, n) for n in names)], step.words.point)

    def _lay_out(self) -> None:
        page, lines = self.new_page(), self.lines
        page.setSpacing(4)
        for box in self.cover.values():
            page.addWidget(box)
        page.addSpacing(6)
        page.addLayout(row(self.steps, self.up, self.down, self.remove, stretched=self.steps))
        page.addLayout(row(self.add, self.recapture))
        page.addWidget(lines["title"])
        page.addWidget(self.text, 5)
        page.addWidget(lines["task"])
        page.addLayout(row(label("Point at"), self.point, stretched=self.point))
        page.addSpacing(6)
        page.addWidget(heading("Prediction"))
        page.addWidget(lines["question"])
        page.addWidget(self.choices, 2)
        page.addLayout(row(label("Answer"), self.answer, stretched=self.answer))
        self.column.addLayout(row(self.state, self.undo, self.close_button, stretched=self.state))
        self.column.addWidget(self.body, 1)
        self.column.addWidget(self.remark)
        self.column.addLayout(row(self.rehearse, self.save))

    def _show_draft(self) -> None:
        author = self._author
        lesson, place, words = author.draft.lesson, author.draft.place, author.draft.step.words
        for holder, boxes in ((lesson, self.cover), (words, self.lines)):
            for field, box in boxes.items():
                if box.text() != getattr(holder, field):
                    box.setText(getattr(holder, field))
                    box.setCursorPosition(0)
        with QSignalBlocker(self.text), QSignalBlocker(self.choices):
            if self.text.toPlainText() != words.text:
                self.text.setPlainText(words.text)
            if _lines(self.choices.toPlainText()) != words.choices:
                self.choices.setPlainText("\n".join(words.choices))
        titles = (f"Step {k}. {step.words.title}" for k, step in enumerate(lesson.steps, 1))
        self.steps.offer(((title, k) for k, title in enumerate(titles)), place)
        self.answer.offer(((c, k) for k, c in enumerate(("none", *words.choices))), words.answer)
        self.up.setEnabled(place > 0)
        self.down.setEnabled(place < len(lesson.steps) - 1)
        self.remove.setEnabled(len(lesson.steps) > 1)
        self.undo.setEnabled(bool(author.past))
        self.state.setText("Writing a lesson" + " (not saved)" * author.modified)
        self.save.setText("Save" if author.path else "Save…")
        self.highlight.point_at(words.point)
        self._refresh()

    def _word(self, **fields: object) -> None:
        self._author.edit(Draft.worded, **fields)

    def _line(self, name: str, change: Callable[..., Draft], field: str) -> QLineEdit:
        box = described(QLineEdit(placeholderText=name, maxLength=LONGEST_LINE), name, name)
        box.textEdited.connect(lambda text: self._author.edit(change, **{field: text}))
        return box

    def _box(self, name: str, hint: str, lines: int) -> QPlainTextEdit:
        box = described(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name, hint)
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        box.setMinimumHeight(round(1.25 * lines * theme.LINE) + 12)
        return box

    def _button(self, text: str, tip: str, capture: Callable[[Draft, Scene], Draft]) -> QPushButton:
        button = described(QPushButton(text), text, tip)
        button.clicked.connect(lambda: self._author.edit(capture, self.store.scene))
        return button
