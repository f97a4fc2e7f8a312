"""A Drawing as SVG: only paths and rectangular clips."""

import html
import itertools
from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath

from mlegui.gui.exporting.drawing import Drawing, Shape
from mlegui.gui.exporting.trimming import trimmed

_CAPS = {Qt.PenCapStyle.SquareCap: "square", Qt.PenCapStyle.RoundCap: "round"}
_JOINS = {Qt.PenJoinStyle.BevelJoin: "bevel", Qt.PenJoinStyle.RoundJoin: "round"}
_Element = QPainterPath.ElementType
_COMMANDS = {_Element.MoveToElement: "M", _Element.LineToElement: "L", _Element.CurveToElement: "C"}


def svg(drawing: Drawing, scale: float) -> bytes:
    return "\n".join(_lines(drawing, scale)).encode()


def _lines(drawing: Drawing, scale: float) -> Iterator[str]:
    width, height = drawing.size.width(), drawing.size.height()
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" '
        f'width="{_number(scale * width)}" height="{_number(scale * height)}">'
    )
    yield f"<title>{_text(drawing.title)}</title>\n<desc>{_text(drawing.description)}</desc>"
    clips = dict.fromkeys(_rectangle(shape.clip) for shape in drawing.shapes)
    names = {clip: f"clip{k}" for k, clip in enumerate(clips)}
    yield "<defs>"
    yield from (f'<clipPath id="{name}">{clip}</clipPath>' for clip, name in names.items())
    yield "</defs>"
    for clip, clipped in itertools.groupby(drawing.shapes, lambda shape: shape.clip):
        yield f'<g clip-path="url(#{names[_rectangle(clip)]})">'
        pieces = (each for shape in clipped for each in trimmed(shape) if not each.path.isEmpty())
        for style, shapes in itertools.groupby(pieces, _style):
            yield f"<g {style}>"
            yield from (f'<path d="{_outline(shape.path)}"/>' for shape in shapes)
            yield "</g>"
        yield "</g>"
    yield "</svg>\n"


def _text(text: str) -> str:
    """XML has no way to write a control character."""
    return html.escape("".join(each if each.isprintable() else " " for each in text))


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _rectangle(box: QRectF) -> str:
    x, y, width, height = map(_number, (box.x(), box.y(), box.width(), box.height()))
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}"/>'


def _paint(role: str, colour: QColor) -> dict[str, str]:
    opacity = {f"{role}-opacity": _number(colour.alphaF())} if colour.alpha() < 255 else {}
    return {role: colour.name(), **opacity}


def _style(shape: Shape) -> str:
    style = {"fill": "none"} if shape.fill is None else _paint("fill", shape.fill)
    if shape.fill is not None and shape.path.fillRule() == Qt.FillRule.OddEvenFill:
        style["fill-rule"] = "evenodd"
    if (pen := shape.pen) is not None:
        style |= _paint("stroke", pen.color())
        style["stroke-width"] = _number(pen.widthF())
        style["stroke-linecap"] = _CAPS.get(pen.capStyle(), "butt")
        style["stroke-linejoin"] = _JOINS.get(pen.joinStyle(), "miter")
        if dashes := pen.dashPattern():
            style["stroke-dasharray"] = " ".join(_number(each * pen.widthF()) for each in dashes)
    return " ".join(f'{name}="{value}"' for name, value in style.items())


def _outline(path: QPainterPath) -> str:
    elements = map(path.elementAt, range(path.elementCount()))
    return "".join(f"{_COMMANDS.get(e.type, ' ')}{_number(e.x)} {_number(e.y)}" for e in elements)
