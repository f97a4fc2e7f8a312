"""The model editor. It stays beside the window, whose views follow each valid draft."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QMenu, QPushButton, QVBoxLayout, QWidget

from mlegui.errors import Refusal
from mlegui.families.typed import SUFFIX, Definition, Mistake, Place, definition_of, model_text
from mlegui.families.typed.reading import read
from mlegui.families.typed.templates import TEMPLATES
from mlegui.gui import theme
from mlegui.gui.controls.control import set_shown
from mlegui.gui.controls.formula import Formula, for_screen, typeset
from mlegui.gui.files import ask_where_to_save
from mlegui.gui.importing.background import Background
from mlegui.gui.importing.parts import Message
from mlegui.gui.modelling.form import ModelForm
from mlegui.gui.plotting.marks import Line, Mark, Stems
from mlegui.gui.plotting.picture import Axis, Picture
from mlegui.gui.plotting.plot import Plot
from mlegui.gui.store import Store
from mlegui.gui.text import described
from mlegui.study import own_models
from mlegui.study.files import write_atomically
from mlegui.study.own_models import Graph, Review

_PAUSE_MS = 120  # in the typing, before a draft is checked in full
_LAPSE_MS = 600  # before a half-typed formula gives way to the last valid one


def _preview(draft: Definition) -> bytes | Mistake:
    try:
        return typeset(for_screen(read(draft).latex))
    except Mistake as mistake:
        return mistake
    except Refusal:  # it may be a model, although it cannot be typeset
        return b""


class ModelEditor(QDialog):
    """It also opens models while hidden, and then shows itself only for a mistake."""

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window, Qt.WindowType.Tool)
        self.setWindowTitle("Your own model")
        self._store, self._background = store, Background(self)
        self._editing: Definition | None = None  # the last valid draft
        self._draft, self._review, self._folder = TEMPLATES[0], Review(), Path()
        self._family, self.checking = store.scene.family, False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._lapse = QTimer(self, singleShot=True, interval=_LAPSE_MS)
        self._valid: tuple[bytes, Graph | None] = b"", None  # the last valid draft, as shown

        self.form, self.formula = ModelForm(), Formula(most_lines=8)
        self.plot, self.message = Plot("Density"), Message()
        self.normalise, self.save = QPushButton("Normalise it"), QPushButton("Save as a file…")
        self.remove = described(QPushButton("Remove"), "Remove", "From the list. Undo restores it.")
        self.templates, done = QPushButton("Start from"), QPushButton("Close")
        self.templates.setMenu(menu := QMenu(self))
        for template in TEMPLATES:
            menu.addAction(template.name).triggered.connect(partial(self._start_from, template))
        verdict, buttons, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        verdict.addWidget(self.message, 1)
        verdict.addWidget(self.normalise, 0, Qt.AlignmentFlag.AlignTop)
        for button in (self.templates, self.save, self.remove, done):
            buttons.addWidget(button)
        buttons.insertStretch(3)
        layout.addWidget(self.form)
        layout.addLayout(verdict)
        layout.addWidget(self.formula)
        layout.addWidget(self.plot, 1)
        layout.addLayout(buttons)
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(False)
        self.resize(theme.LINE * 32, theme.LINE * 30)

        self.form.edited.connect(lambda: self._check(self.form.definition))
        self._pause.timeout.connect(self._check_in_full)
        self._lapse.timeout.connect(self._show_valid)
        self.normalise.clicked.connect(self._normalise)
        self.save.clicked.connect(self._ask_where)
        self.remove.clicked.connect(self._remove)
        done.clicked.connect(self.hide)
        store.changed.connect(self._follow)

    def begin(self) -> None:
        """On a new model, unless a draft was left with a mistake in it."""
        if not self._review.mistake:
            self._load(replace(TEMPLATES[0], name=own_models.unused_name(self._store.scene)), None)
        self._come_forward()

    def edit_current(self) -> None:
        definition = definition_of(self._store.scene.family)
        if definition and definition != self._editing:
            self._load(definition, definition)
        self._come_forward()

    def use(self, definition: Definition, path: Path | None = None) -> None:
        self._folder = path.parent if path else self._folder
        self._load(definition, None)

    def abandon(self) -> None:
        """Unless it is being typed, give up a model that is still being built."""
        if self.isHidden():
            self._pause.stop()
            self._background.drop()
            self._editing, self._review, self.checking = None, Review(), False

    def shut_down(self) -> None:
        self._pause.stop()
        self._background.close()
        self.hide()

    def event(self, event: QEvent) -> bool:
        """A tool window shares its parent's shortcuts, one of which would take Esc."""
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def _come_forward(self) -> None:
        if not self.isVisible() and (window := self.parentWidget()):
            # In a corner, which leaves the sidebar and the first plots in sight.
            self.move(window.geometry().bottomRight() - self.rect().bottomRight() * 1.08)
        self.show()
        self.activateWindow()
        (self.form.cells if self._draft.cells else self.form.density).setFocus()

    def _load(self, definition: Definition, editing: Definition | None) -> None:
        self._editing = editing
        self.form.fill(definition)
        self._valid = b"", None
        self._show_valid()
        self._check(definition, at_once=True)

    def _start_from(self, template: Definition) -> None:
        """A model with work in it stays in the list."""
        old, scene = self._editing, self._store.scene
        if old and any(replace(each, name=old.name) == old for each in TEMPLATES):
            self._load(replace(template, name=old.name), old)
        else:
            self._load(replace(template, name=own_models.unused_name(scene)), None)

    def _follow(self) -> None:
        """Undo can bring back an earlier draft."""
        before, self._family = self._family, self._store.scene.family
        definition = None if before is self._family else definition_of(self._family)
        if definition and definition != self._editing and self.isVisible() and not self.checking:
            self._load(definition, definition)

    def _check(self, draft: Definition, at_once: bool = False) -> None:
        def previewed(found: bytes | Mistake) -> None:
            if isinstance(found, Mistake):
                self._show(Review(mistake=found))
                self._lapse.start()
            else:
                self.formula.show_svg(found)
                self._pause.start(0 if at_once else _PAUSE_MS)

        self._draft, self.checking = draft, True
        self._pause.stop()
        self._lapse.stop()
        self.save.setEnabled(False)
        self.normalise.setEnabled(False)
        self._background.run(partial(_preview, draft), previewed, self._refuse)

    def _check_in_full(self) -> None:
        job = partial(own_models.review, self._store.scene, self._draft, self._editing)
        self._background.run(job, self._show, self._refuse)

    def _refuse(self, why: str) -> None:
        self._show(Review(mistake=Mistake(why, Place("density"))))

    def _show(self, review: Review) -> None:
        self._review, mistake = review, review.mistake
        if review.family:
            self._store.edit(own_models.use, review.family, self._editing)
            self._editing, self._valid = self._draft, (self.formula.svg, review.graph)
            total = "The probabilities total 1." if review.family.discrete else "Its area is 1."
            self.message.tell(" ".join([f"✓ {total}", *review.notes]))
        elif mistake:
            stays = " The last valid model is still on show." * (self._editing is not None)
            self.message.warn(mistake.problem + stays)
        self.checking = False
        self.form.mark(mistake)
        self.save.setEnabled(mistake is None)
        self.remove.setEnabled(self._editing is not None)
        self.normalise.setEnabled(True)
        set_shown(self.normalise, review.normalised is not None)
        if fixed := review.normalised:
            described(self.normalise, "Normalise it", fixed.density or ", ".join(fixed.cells))
        if review.graph:
            self.plot.show_picture(_picture(review.graph, mistake is None), False, False, None)
        if mistake and not self.isVisible():
            self._come_forward()

    def _show_valid(self) -> None:
        svg, graph = self._valid
        self.formula.show_svg(svg)
        if graph:
            self.plot.show_picture(_picture(graph, True), False, False, None)
        else:
            self.plot.show_message("")

    def _normalise(self) -> None:
        if fixed := self._review.normalised:
            self._load(fixed, self._editing)

    def _remove(self) -> None:
        if self._editing:
            self._store.edit(own_models.forget, self._editing)
        self.hide()
        self.abandon()

    def _ask_where(self) -> None:
        stem = re.sub(r"\W+", "-", self._draft.name.lower()).strip("-") or "model"
        write = partial(self._write, self._draft)
        ask_where_to_save(self, self._folder / f"{stem}{SUFFIX}", {SUFFIX: "Model"}, write)

    def _write(self, definition: Definition, path: Path) -> None:
        try:
            write_atomically(path, model_text(definition))
        except Refusal as refusal:
            self.message.warn(str(refusal))
        else:
            self._folder = path.parent
            self.message.tell(f"Saved as {path.name}.")


def _picture(graph: Graph, valid: bool) -> Picture:
    ink = theme.CURVE if valid else theme.GUESS
    mark: Mark = Line(*graph.curve, ink, theme.tint(ink.colour, 0.1))
    return Picture(
        Axis("x", graph.span, (0, 0), integer=graph.by_integer),
        Axis("probability" if graph.by_integer else "density", (0, graph.peak), (0, 0.1)),
        [Stems(*graph.curve, ink) if graph.by_integer else mark],
        title=f"At {graph.where}",
    )
