"""Paragraphs with maths set in their lines. Nothing in them is ever read as HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlegui.gui import theme
from mlegui.study.lessons.prose import Maths, Paragraph, Piece, paragraphs

type Settings = Mapping[Piece, str | bytes]  # what stands for a piece: text, or typeset maths

_HOLDER = "i"  # unseen, and spaced out to a formula's width. As a letter, it keeps its punctuation
_LEADING = 1.17  # in lines
_MATHS_SIZE = 1 / 17.5  # of a line


@theme.cached
def _picture(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(theme.styled(svg.decode()).encode())


@dataclass
class _Page:
    layouts: list[QTextLayout]
    pictures: list[tuple[QSvgRenderer, QRectF]]
    height: float


class Prose(QWidget):
    def __init__(
        self, text: str, scale: float = 1.12, bold: bool = False, colour: str = theme.TEXT
    ) -> None:
        super().__init__()
        self._paragraphs, self._scale, self._bold = paragraphs(text), scale, bold
        self._colour = colour
        self._shown: list[list[str | bytes]] = []
        self._pages: dict[int, _Page] = {}  # by width
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.fill({})

    def fill(self, settings: Settings) -> None:
        """A piece that has no setting yet leaves a gap."""
        shown = [
            [p if isinstance(p, str) else settings.get(p, " ") for p in paragraph]
            for paragraph in self._paragraphs
        ]
        if shown != self._shown:
            self._shown, self._pages = shown, {}
            self.setAccessibleName("\n".join(map(_spoken, self._paragraphs, shown, strict=True)))
            if not self.isVisible() or self.heightForWidth(self.width()) != self.height():
                self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        return round(self._page(width).height)

    def sizeHint(self) -> QSize:
        return QSize(theme.LINE, theme.LINE)

    def paintEvent(self, event: QPaintEvent) -> None:
        page, painter = self._page(self.width()), QPainter(self)
        painter.setPen(theme.colour(self._colour))
        for layout in page.layouts:
            layout.draw(painter, QPointF())
        for picture, box in page.pictures:
            picture.render(painter, box)

    def _page(self, width: int) -> _Page:
        if width not in self._pages:
            page = self._pages[width] = _Page([], [], 0)
            for paragraph, parts in zip(self._paragraphs, self._shown, strict=True):
                page.height += 0.55 * theme.LINE * bool(page.layouts)
                centred = isinstance(paragraph[0], Maths) and paragraph[0].alone
                self._set(page, parts, max(width, 2 * theme.LINE), centred)
        return self._pages[width]

    def _set(self, page: _Page, parts: Sequence[str | bytes], width: int, centred: bool) -> None:
        font, pitch = theme.font(self._scale, self._bold), _LEADING * theme.LINE * self._scale
        text, holders, inset = "", [], {}
        for part in parts:
            if isinstance(part, bytes):
                place, picture = len(text.encode("utf-16-le", "replace")) // 2, _picture(part)
                box = picture.viewBoxF()  # its baseline is at y = 0
                size = min(
                    _MATHS_SIZE * theme.LINE * self._scale, 0.96 * width / (box.width() or 1)
                )
                inset[place] = picture, QRectF(box.topLeft() * size, box.size() * size)
                room = inset[place][1].width() - theme.metrics(self._scale).horizontalAdvance(
                    _HOLDER
                )
                holders.append(_holder(place, room))
            text += _HOLDER if isinstance(part, bytes) else part
        layout, option = QTextLayout(text, font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setAlignment(
            Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        )
        layout.setTextOption(option)
        layout.setFormats(holders)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            first = line.textStart()
            here = {k: inset[k] for k in range(first, first + line.textLength()) if k in inset}
            baseline = page.height + max([0.75 * pitch, *(-box.top() for _, box in here.values())])
            line.setPosition(QPointF(0, baseline - line.ascent()))
            for place, (picture, box) in here.items():
                left = min(_x_of(line.cursorToX(edge)) for edge in (place, place + 1))
                page.pictures.append((picture, box.translated(left - box.left(), baseline)))
            page.height = baseline + max([0.25 * pitch, *(b.bottom() for _, b in here.values())])
        layout.endLayout()
        page.layouts.append(layout)


def _x_of(found: object) -> float:
    """Qt gives the cursor's position back as well."""
    assert isinstance(found, tuple)
    return found[0]


def _holder(place: int, room: float) -> QTextLayout.FormatRange:
    look, holder = QTextCharFormat(), QTextLayout.FormatRange()
    look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    look.setFontLetterSpacing(room)
    look.setForeground(Qt.GlobalColor.transparent)
    holder.start, holder.length, holder.format = place, 1, look
    return holder


def _spoken(paragraph: Paragraph, parts: Sequence[str | bytes]) -> str:
    return "".join(
        piece.latex if isinstance(piece, Maths) else str(part)
        for piece, part in zip(paragraph, parts, strict=True)
    )
