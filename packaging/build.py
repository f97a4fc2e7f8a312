"""Builds the bundle, smoke-tests it, and wraps it for this system. `packaging/build` runs this."""

import os
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from importlib.resources import files
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build" / "mlegui", ROOT / "dist"
VERSION = metadata.version("mlegui")
BUNDLE = DIST / ("mlegui.app" if sys.platform == "darwin" else "mlegui")


def run(*command: object, cwd: Path = ROOT) -> None:
    subprocess.run([str(word) for word in command], cwd=cwd, check=True)


def output(*command: object, cwd: Path = ROOT) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=cwd, text=True).strip()


def files_in(folder: Path, pattern: str = "*") -> list[Path]:
    return [each for each in folder.rglob(pattern) if each.is_file() and not each.is_symlink()]


def size(path: Path) -> int:
    return sum(each.stat().st_size for each in (files_in(path) if path.is_dir() else [path]))


def bundle() -> None:
    run(
        sys.executable,
        "-P",
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--log-level=WARN",
        HERE / "mlegui.spec",
    )
    if sys.platform != "darwin":  # where the spec puts them in, before the app is sealed
        shutil.copytree(WORK / "licences", BUNDLE / "licences")
    if sys.platform == "linux":
        # Stripping breaks the libraries that numpy and scipy bring, and Qt's have nothing to lose.
        spared = {"numpy.libs", "scipy.libs", "PySide6", "shiboken6"}
        libraries = files_in(BUNDLE, "*.so*")
        run("strip", *(each for each in libraries if spared.isdisjoint(each.parts)))
        for each in libraries:
            each.chmod(0o644)


def smoke_test() -> None:
    """In a copy of the bundle, as the tour needs a program of its own among the real ones."""
    copy = shutil.copytree(BUNDLE, WORK / "trial" / BUNDLE.name, symlinks=True)
    programs = copy / "Contents" / "MacOS" if sys.platform == "darwin" else copy
    suffix = ".exe" if sys.platform == "win32" else ""
    run(shutil.copy(WORK / f"smoke{suffix}", programs), ROOT)
    console = programs / ("mlegui-cli" if sys.platform == "win32" else "mlegui")
    run(console, "fit", ROOT / "resources" / "data" / "aircondit.csv", "--model", "gamma")
    run(programs / "mlegui", "render", "--lesson", "urn", "--out", copy.parent / "urn.pdf")


def archive() -> None:
    path = DIST / f"mlegui-{VERSION}-linux-{platform.machine()}.tar.xz"
    run("tar", "--owner=0", "--group=0", "-I", "xz -T0", "-cf", path, BUNDLE.name, cwd=DIST)


def deb() -> None:
    root = WORK / "debian" / "mlegui"  # the place where dpkg-shlibdeps expects it
    program = shutil.copytree(BUNDLE, root / "usr/lib/mlegui", symlinks=True)
    for source, target in {
        HERE / "linux" / "mlegui.desktop": "applications/mlegui.desktop",
        HERE / "linux" / "mime.xml": "mime/packages/mlegui.xml",
        files("mlegui.resources") / "icon.svg": "icons/hicolor/scalable/apps/mlegui.svg",
        ROOT / "LICENSE": "doc/mlegui/copyright",
    }.items():
        (path := root / "usr/share" / target).parent.mkdir(parents=True)
        path.write_bytes(source.read_bytes())
    (program / "licences").rename(root / "usr/share/doc/mlegui/licences")
    (root / "usr/bin").mkdir()
    (root / "usr/bin/mlegui").symlink_to("../lib/mlegui/mlegui")

    (root / "DEBIAN").mkdir()
    (root.parent / "control").touch()
    found = output(
        *("dpkg-shlibdeps", "-O", "--warnings=0", f"-l{program / '_internal'}"),
        *(program / "mlegui", *files_in(program, "*.so*")),
        cwd=WORK,
    )
    control = (HERE / "linux" / "control").read_text(encoding="utf-8")
    (root / "DEBIAN" / "control").write_text(
        control.format(
            version=VERSION,
            architecture=output("dpkg", "--print-architecture"),
            size=size(root) // 1024,
            libraries=found.removeprefix("shlibs:Depends="),
        )
    )
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, DIST)


def inno_setup() -> list[Path]:
    homes = ("%PROGRAMFILES(X86)%", "%PROGRAMFILES%", "%LOCALAPPDATA%/Programs")
    folders = (Path(os.path.expandvars(home)) for home in homes)
    return [found for folder in folders for found in folder.glob("Inno Setup */ISCC.exe")]


def installer() -> None:
    if not inno_setup():
        run("winget", "install", "--exact", "--id", "JRSoftware.InnoSetup")
    run(inno_setup()[0], "/Q", f"/DVersion={VERSION}", HERE / "windows" / "mlegui.iss")


def disk_image() -> None:
    run("ditto", BUNDLE, (folder := WORK / "image") / BUNDLE.name)
    (folder / "Applications").symlink_to("/Applications")
    path = DIST / f"mlegui-{VERSION}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-volname", "mlegui", "-srcfolder", folder, "-format", "ULMO", path)


WRAPPERS = {"linux": (archive, deb), "win32": (installer,), "darwin": (disk_image,)}

if __name__ == "__main__":
    os.umask(0o022)  # a package is for every user
    for step in (bundle, smoke_test, *WRAPPERS[sys.platform]):
        print(f"== {step.__name__}", flush=True)
        step()
    for made in sorted(DIST.iterdir()):
        print(f"{size(made) / 1e6:6.1f} MB  dist/{made.name}")
