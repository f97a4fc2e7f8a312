"""A lesson's text: plain paragraphs, with $maths$ and live {numbers} in them."""

import re
from typing import NamedTuple

from mlegui.study.lessons.numbers import KINDS, Live

_PIECE = re.compile(
    r"\\(?P<dollar>\$)|\$(?P<maths>[^$]+)\$|"
    rf"\{{(?P<kind>{'|'.join(KINDS)})(?: (?P<of>[^{{}}]+))?\}}"
)


class Maths(NamedTuple):
    latex: str
    alone: bool  # as a paragraph of its own, and so centred and at full size


type Piece = str | Maths | Live
type Paragraph = tuple[Piece, ...]


def paragraphs(text: str) -> tuple[Paragraph, ...]:
    """A blank line ends one. Whatever is neither maths nor a live number stands as it is."""
    blocks = (" ".join(block.split()) for block in re.split(r"\n[^\S\n]*\n", text))
    return tuple(_pieces(block) for block in blocks if block)


def pieces_of(*texts: str) -> tuple[Piece, ...]:
    """Each once."""
    return tuple(dict.fromkeys(p for text in texts for each in paragraphs(text) for p in each))


def _pieces(block: str) -> Paragraph:
    pieces: list[Piece] = []
    done = 0
    for found in _PIECE.finditer(block):
        pieces.append(block[done : found.start()])
        if found["maths"]:
            pieces.append(Maths(found["maths"].strip(), found[0] == block))
        else:
            pieces.append(found["dollar"] or Live(found["kind"], (found["of"] or "").strip()))
        done = found.end()
    return tuple(piece for piece in (*pieces, block[done:]) if piece)
