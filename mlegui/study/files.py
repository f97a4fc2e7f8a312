"""Writing a file so that a crash leaves either the old one or the new, never a part."""

import contextlib
import os
import shutil
import threading
from collections.abc import Iterable
from pathlib import Path

from mlegui.errors import Refusal


def write_atomically(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Long content can come in parts. If making them fails, the old file stays."""
    target = path.resolve()  # through a link, to what it stands for
    draft = target.with_name(f".{target.name}.{threading.get_native_id()}.part")
    try:
        with draft.open("wb") as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part.encode(errors="replace") if isinstance(part, str) else part)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise Refusal(f"“{path.name}” could not be saved: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
