"""Writing a file so that a crash leaves either the old one or the new, never a part."""

import contextlib
import os
import shutil
from pathlib import Path

from mlegui.errors import Refusal


def write_atomically(path: Path, content: str | bytes) -> None:
    target = path.resolve()  # through a link, to what it stands for
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise Refusal(f"“{path.name}” could not be saved: {error.strerror}.") from None
