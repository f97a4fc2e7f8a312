# The bundle, on every system. `packaging/build` runs this, with mlegui installed from its wheel.
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import icons
import licences
import trimming

HERE, WORK = Path(SPECPATH), Path(workpath)
WITH_DATA = ("mlegui", "ziamath", "ziafont", "latex2mathml")
VERSION = metadata.version("mlegui")
ICON = {"win32": WORK / "mlegui.ico", "darwin": WORK / "mlegui.icns"}.get(sys.platform)
if ICON:
    icons.save(ICON)

analysis = Analysis(
    [find_spec("mlegui.__main__").origin],
    hiddenimports=[*collect_submodules("mlegui"), "ziamath.fonts", "ziafont.fonts"],
    datas=[
        *(each for name in WITH_DATA for each in collect_data_files(name)),
        *copy_metadata("mlegui", recursive=True),  # the versions in Help > About
    ],
    excludes=trimming.UNUSED_MODULES,
    runtime_hooks=[str(HERE / "absent.py")],
)
trimming.trim(analysis)
licences.gather(analysis, WORK / "licences")
code = PYZ(analysis.pure)


def program(name, console, scripts=analysis.scripts):
    icon = ICON and str(ICON)
    return EXE(code, scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)


programs = [program("mlegui", console=False)]
if sys.platform == "win32":  # where a program either has a console or cannot print
    programs.append(program("mlegui-cli", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="mlegui", upx=False)

# The same code with another main script. It is left in the work folder, and never shipped.
program("smoke", True, [*analysis.scripts[:-1], ("smoke", str(HERE / "smoke.py"), "PYSOURCE")])

if sys.platform == "darwin":
    SCENE = "mlegui.scene"
    BUNDLE(
        folder,
        Tree(str(WORK / "licences"), prefix="licences"),
        name="mlegui.app",
        icon=str(ICON),
        version=VERSION,
        bundle_identifier="mlegui.app",
        info_plist={
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.education",
            "LSMinimumSystemVersion": "14.0",  # that of Qt's wheel
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "mlegui scene or lesson",
                    "CFBundleTypeIconFile": ICON.name,
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [SCENE],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": SCENE,
                    "UTTypeDescription": "mlegui scene or lesson",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["mlegui"]},
                }
            ],
        },
    )
