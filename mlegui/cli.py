"""The entry point: a command (see `commands`), or else the window. Each imports only its own."""

import gc
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from mlegui.errors import Refusal

_COMMANDS = ("fit", "simulate", "lessons", "render")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console may have no ℓ or ∞
    try:
        if len(words) > 1 or any(word in _COMMANDS or word.startswith("-") for word in words):
            from mlegui import commands

            return commands.run(words)
        gc.disable()  # it only slows the imports; the window collects on a timer
        from mlegui.gui import app

        return app.run(Path(words[0]) if words else None)
    except Refusal as refusal:
        print(f"mlegui: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
