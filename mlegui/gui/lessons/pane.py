"""The pane that plays a lesson."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from mlegui.core.types import Reason
from mlegui.gui import theme
from mlegui.gui.controls.buttons import link
from mlegui.gui.controls.control import heading, set_shown
from mlegui.gui.lessons import highlight
from mlegui.gui.lessons.cards import Card, Note
from mlegui.gui.lessons.maths import Typeset, typeset_all
from mlegui.gui.lessons.prose import Prose
from mlegui.gui.lessons.reading import Reading
from mlegui.gui.lessons.side import SidePane, row
from mlegui.gui.text import described, label
from mlegui.gui.worker import Answer
from mlegui.gui.workspace import Workspace
from mlegui.study.lessons.lesson import Words
from mlegui.study.lessons.numbers import Live
from mlegui.study.lessons.prose import Maths, Piece, pieces_of
from mlegui.study.requests import Request, ask
from mlegui.study.scene import Scene

if TYPE_CHECKING:
    from mlegui.gui.lessons.teacher import Teacher

_LETTERS = "ABCDEF"
_MOST_NUMBERS = 24  # in a step: each can ask for a simulation


class LessonPane(SidePane):
    def __init__(self, workspace: Workspace, teacher: Teacher, reading: Reading) -> None:
        super().__init__(workspace, teacher.store)
        self._teacher, self._reading = teacher, reading
        self._typeset: Typeset = {}
        self.title = Prose(reading.lesson.title or "Lesson", 1, True, theme.MUTED)
        self.close_button = link("Close", "Close the lesson", teacher.close)
        self.back = described(QPushButton("Back"), tip="Page Up")
        self.forward = described(QPushButton(), tip="Page Down")
        self.counter = label(colour=theme.MUTED)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.reset = link("Reset this step", "Reset this step", self._reset, "Put the scene back.")
        self.sidebar = link("Sidebar", "Sidebar", self._toggle_sidebar, "Show or hide it (F9).")
        self.back.clicked.connect(lambda: teacher.turn(-1))
        self.forward.clicked.connect(self._go_on)
        self.title.setMaximumHeight(3 * theme.LINE)
        self.column.addLayout(row(self.title, self.close_button, stretched=self.title))
        self.column.addWidget(self.body, 1)
        self.column.addLayout(row(self.sidebar, gap := QWidget(), self.reset, stretched=gap))
        self.column.addLayout(row(self.back, self.counter, self.forward, stretched=self.counter))
        self.turn()

    def turn(self) -> None:
        """Show the reading's step."""
        reading, words = self._reading, self._reading.step.words
        pieces = self._pieces(reading.place)
        self._numbers = [p for p in pieces if isinstance(p, Live)][:_MOST_NUMBERS]
        self._formulas = [_formulas(self._pieces(reading.place + ahead)) for ahead in (0, 1)]
        self._said: dict[Piece, str | bytes] = {}
        self._write(self.new_page(), words)
        self.counter.setText(f"{reading.place + 1} of {len(reading.lesson.steps)}")
        self.back.setEnabled(reading.place > 0)
        ending = "Next lesson" if reading.sequel else "Finish"
        self.forward.setText("Reveal" if words.asks else ending if reading.at_end else "Next")

    def requests(self, scene: Scene) -> Sequence[Request]:
        """The next step's maths too, so that it is ready when the page turns."""
        numbers = (number.request(scene) for number in self._numbers)
        return *(ask(typeset_all, each) for each in self._formulas), *numbers

    def present(self, scene: Scene, answers: Sequence[Answer | None]) -> None:
        now, later, *results = (answer and answer.value for answer in answers)
        for found in (now, later):
            self._typeset.update(found if isinstance(found, dict) else {})
        mistakes = []
        for maths in self._formulas[0]:
            made = self._typeset.get(maths, " ")
            self._said[maths] = f"${maths.latex[:80]}$" if isinstance(made, Reason) else made
            mistakes += [made.text] if isinstance(made, Reason) else []
        for number, result in zip(self._numbers, results, strict=False):
            if result is not None or number not in self._said or not self.store.dragging:
                self._said[number] = number.text(scene, result)
        for prose in (self.title, *self.passages):
            prose.fill(self._said)
        for card, prose in self.choices.items():
            card.setAccessibleName(prose.accessibleName())
        self.mistake.setText(mistakes[0] if mistakes else "")
        set_shown(self.mistake, bool(mistakes))
        self.reset.setEnabled(scene != self._reading.step.scene)

    def _pieces(self, place: int) -> tuple[Piece, ...]:
        """All that the step at `place` may show, the choices of the step before among it."""
        lesson = self._reading.lesson
        if place == len(lesson.steps):
            return ()
        words, before = lesson.steps[place].words, lesson.steps[max(place - 1, 0)].words
        texts = (lesson.title, words.title, words.text, words.task, words.question)
        return pieces_of(*texts, *map(_lettered, words.choices), *map(_lettered, before.choices))

    def _write(self, page: QVBoxLayout, words: Words) -> None:
        self.passages: list[Prose] = []
        self.choices: dict[Card, Prose] = {}
        self.mistake = label(colour=theme.FAULT, wrap=True)
        self.mistake.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        page.setSpacing(round(0.55 * theme.LINE))
        if verdict := self._verdict():
            page.addWidget(verdict)
        if words.title:
            page.addWidget(self._prose(words.title, 1.33, True))
        if words.text:
            page.addWidget(self._prose(words.text))
        if words.task:
            page.addWidget(Note(highlight.COLOUR, self._prose(words.task)))
        if words.asks:
            page.addLayout(self._prediction(words))
        page.addWidget(self.mistake)
        self.mistake.hide()
        page.addStretch(1)

    def _prose(self, text: str, scale: float = 1.12, bold: bool = False) -> Prose:
        self.passages.append(Prose(text, scale, bold))
        return self.passages[-1]

    def _prediction(self, words: Words) -> QVBoxLayout:
        reading, column = self._reading, QVBoxLayout()
        column.setSpacing(3)
        column.addWidget(heading("Predict"))
        column.addWidget(self._prose(words.question, bold=True))
        column.addSpacing(2)
        for number, choice in enumerate(words.choices, 1):
            card = Card(choice, prose := self._prose(_lettered(choice, number), 1.07))
            card.setCheckable(True)
            card.setAutoExclusive(True)
            card.setChecked(reading.predictions.get(reading.place) == number)
            card.toggled.connect(partial(self._predict, number))
            self.choices[card] = prose
            column.addWidget(card)
        return column

    def _verdict(self) -> Note | None:
        reading = self._reading
        asked = reading.lesson.steps[reading.place - 1].words
        if not (reading.place and asked.answer):
            return None
        said = reading.predictions.get(reading.place - 1)
        opening, colour = "The answer", theme.ACCENT
        if said == asked.answer:
            opening, colour = "You were right", theme.TRUTH.colour
        elif said:
            opening = f"You chose {_LETTERS[said - 1]}. The answer is"
        self.verdict = heading(opening)
        answer = self._prose(_lettered(asked.right_choice, asked.answer), 1.07)
        return Note(colour, self.verdict, answer)

    def _predict(self, number: int, chosen: bool) -> None:
        if chosen:
            self._reading.predictions[self._reading.place] = number

    def _go_on(self) -> None:
        if not self._reading.at_end:
            self._teacher.turn(1)
        elif sequel := self._reading.sequel:
            self._teacher.play_named(sequel.name)
        else:
            self._teacher.close()

    def _reset(self) -> None:
        self.store.edit(lambda _: self._reading.step.scene)

    def _toggle_sidebar(self) -> None:
        self.workspace.sidebar.setHidden(not self.workspace.sidebar.isHidden())


def _lettered(choice: str, number: int = 1) -> str:
    """So that a class can call its answers out."""
    return f"{_LETTERS[number - 1]}. {choice}"


def _formulas(pieces: Sequence[Piece]) -> tuple[Maths, ...]:
    return tuple(piece for piece in pieces if isinstance(piece, Maths))
