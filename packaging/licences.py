"""Gathers the licence of everything in the bundle. What has none stops the build."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from importlib.resources import files
from pathlib import Path, PurePath
from typing import Any

_NOTICES = Path(__file__).parent / "notices"  # those that no installed library supplies
_IN_NOTICES = {"PySide6_Essentials", "shiboken6", "latex2mathml"}
_LICENCE = re.compile(r"\.dist-info/(?:licenses/)?(.*(?:LICEN[CS]E|COPYING|AUTHORS|\.cyclonedx).*)")


def gather(analysis: Any, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(_NOTICES, folder)
    _copy(files("mlegui.resources") / "fonts" / "LICENSE.md", folder / "Source-Sans-3.txt")
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    _copy(Path(python, "LICENSE.txt"), folder / "Python" / "LICENSE.txt")
    for name in {"pyinstaller", *_libraries(name for name, _, _ in analysis.pure)}:
        _copy_library(metadata.distribution(name), folder / name)
    if sys.platform == "linux":
        for package in _debian_packages(Path(source) for _, source, _ in analysis.binaries):
            _copy(
                Path("/usr/share/doc", package, "copyright"), folder / "system" / f"{package}.txt"
            )


def _libraries(modules: Iterable[str]) -> set[str]:
    owners = metadata.packages_distributions()
    return {owner for module in modules for owner in owners.get(module.split(".")[0], ())}


def _copy_library(library: metadata.Distribution, folder: Path) -> None:
    for file in library.files or ():
        if found := _LICENCE.search(PurePath(file).as_posix()):
            _copy(file.locate(), folder / found[1])
    if not folder.exists() and library.name not in _IN_NOTICES:
        raise SystemExit(f"{library.name} ships no licence. Add one to {_NOTICES}.")


def _debian_packages(binaries: Iterable[Path]) -> set[str]:
    # dpkg knows a file by one of /lib and /usr/lib, so ask by its last folder and name.
    system = (each.resolve() for each in binaries if str(each).startswith(("/lib/", "/usr/lib/")))
    patterns = [f"*/{each.parent.name}/{each.name}" for each in system]
    owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    return {line.split(":")[0] for line in owners.splitlines()}


def _copy(source: Any, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(source.read_bytes())
