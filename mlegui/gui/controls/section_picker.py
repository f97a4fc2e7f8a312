"""With three or more free parameters: which two to draw, and what the others do meanwhile."""

from PySide6.QtWidgets import QHBoxLayout

from mlegui.gui.controls.control import Choice, Control, set_shown
from mlegui.gui.store import Store
from mlegui.gui.text import label, tooltip
from mlegui.study import edits
from mlegui.study.scene import Scene

KINDS = (
    "A slice holds the other parameters at their estimates. A profile refits them at every "
    "point, and so shows all that the data leave open."
)


class SectionPicker(Control):
    def __init__(self, store: Store, sections: bool = True) -> None:
        """Without `sections`, only the two parameters are chosen."""
        super().__init__(store)
        self.across, self.up = Choice("Parameter across"), Choice("Parameter up")
        self.kind = Choice("Slice or profile")
        self.kind.setToolTip(tooltip(KINDS))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.kind, label("over"), self.across, self.up):
            row.addWidget(widget)
        self.kind.setVisible(sections)
        self.across.activated.connect(lambda: store.edit(edits.set_axis, 0, self.across.value))
        self.up.activated.connect(lambda: store.edit(edits.set_axis, 1, self.up.value))
        self.kind.activated.connect(lambda: store.set(profiled=self.kind.value))
        self.hide()

    def follow(self, scene: Scene) -> None:
        set_shown(self, scene.model.dimension > 2)
        if scene.model.dimension > 2:
            names = [(scene.family.parameters[i].symbol, i) for i in scene.model.free]
            self.across.offer(names, scene.axes[0])
            self.up.offer(names, scene.axes[1])
            self.kind.offer((("Slice", False), ("Profile", True)), scene.profiled)
