"""Whatever the README and the manual show is taken from the pages themselves, and tried."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from mlegui.cli import main
from mlegui.core.domains import Support
from mlegui.core.targets import Target
from mlegui.errors import Refusal
from mlegui.families import CATALOGUE, typed
from mlegui.families.typed.definition import cells_in, parameters_in
from mlegui.formula.arrays import evaluate
from mlegui.formula.syntax import parse
from mlegui.study import edits
from mlegui.study.lessons.lesson import scene_or_lesson_in
from mlegui.study.lessons.numbers import ABSENT, Live
from mlegui.study.lessons.prose import pieces_of
from mlegui.study.sampling import estimates_here
from mlegui.study.saving import document
from mlegui.study.tables import read_text

ROOT = Path(__file__).parent.parent
PAGES = {p.stem: p for p in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
TEXTS = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILES = {"scenes": "lecture.mlegui", "lessons": "lesson.mlegui", "typed-models": "model.toml"}
PATH = re.compile(r"(?:[\w.-]+/)+(?:[\w-]+\.\w+)?|(?:packaging|\.ci|mlegui/core)/[\w-]+")
ON_FORMULAS = (
    "window",
    "models",
    "typed-models",
    "likelihood",
    "optimisers",
    "sampling",
    "large-n",
)


def blocks(page, *languages):
    return [body for language, body in BLOCK.findall(TEXTS[page]) if language in languages]


def spans(page):
    return re.findall(r"`([^`]+)`", BLOCK.sub("", TEXTS[page]))


def commands():
    """Each with the lines that it is shown to print."""
    for page in PAGES:
        lines = [line for body in blocks(page, "sh", "") for line in body.splitlines()]
        shown = [[line] for line in (*lines, *spans(page))]
        for first, *printed in [*shown, *map(str.splitlines, blocks(page, "console"))]:
            if found := re.fullmatch(r"(?:\$ |packaging/run )?mlegui (lessons|\w+ .*)", first):
                yield pytest.param(found[1], printed, id=found[1])


def formulas():
    for page in ON_FORMULAS:
        for span in spans(page):
            worked = re.search(r"[\^*/(\[]|\.\.|, ", span) and re.search(r"\w", span)
            if worked and " = " not in span and not PATH.fullmatch(span):
                yield span


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Like a clone, with the files that the manual spells out."""
    for page, name in FILES.items():
        [text] = blocks(page, "toml")
        (tmp_path / name).write_text(text, encoding="utf-8")
    (data := tmp_path / "resources" / "data").mkdir(parents=True)
    for file in (ROOT / "resources" / "data").glob("*.csv"):
        (data / file.name).write_bytes(file.read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(("command", "printed"), [*commands()])
def test_commands_run_and_print_what_is_shown(qapp, folder, capsys, command, printed):
    words = shlex.split(command, comments=True)
    assert main(words) == 0
    out, err = capsys.readouterr()
    made = (folder / words[words.index("--out") + 1]).read_bytes() if "--out" in words else out
    assert not err and len(made) > 100
    assert {line for line in printed if line != "…"} <= set(out.splitlines())


@pytest.mark.parametrize("command", ["fit", "simulate", "render"])
def test_every_option_is_in_the_manual(capsys, command):
    with suppress(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert options and options <= {span.split()[0] for span in spans("commands")}


def test_the_files_shown_open(folder):
    scene, lesson = (document.read(folder / FILES[p], scene_or_lesson_in) for p in [*FILES][:2])
    assert (scene.family.name, scene.known) == ("gamma", {"rate"})
    assert lesson.steps[0].words.right_choice == r"At $\bar x$"
    assert main(shlex.split("fit resources/data/aircondit.csv --model model.toml")) == 0
    cells = next(span for span in spans("typed-models") if span.startswith("cells ="))
    (folder / "cells.toml").write_text(f'{cells}\n[parameters]\np = "(0, 1)"')
    assert typed.family_for(typed.read_model(folder / "cells.toml")).discrete


def as_arithmetic(text):
    cells = [cell for cell, _ in cells_in(text)]
    names = {name: name for name in ("x", *parameters_in(cells))}
    return [evaluate(parse(cell, names), dict.fromkeys(names, 0.3)) for cell in cells]


def as_set(text):
    names = {name: name for name in ("theta", "m")}
    found = Support.read(text, names).at(dict.fromkeys(names, 3.0))
    return found.high - found.low


def as_estimator(text):
    scene = edits.add_estimator(edits.opening_scene(), text)
    return estimates_here(scene.problem, scene.contest, 1)[-1]


def as_target(text):
    family = typed.family_for(typed.read_model(Path("model.toml")))
    family = family if "(x)" in text else CATALOGUE["gamma"]
    return Target.read(family, text)([p.default for p in family.parameters])


def values_of(text):
    for read in (as_set, as_arithmetic, as_estimator, as_target):
        with suppress(Refusal), np.errstate(over="ignore"):
            return np.array(read(text), dtype=float)
    return None


def test_formulas_give_numbers(folder):
    found = {text: values_of(text) for text in formulas()}
    assert found.pop("1/2x") is None  # as the manual says
    assert not [text for text, values in found.items() if values is None or np.isnan(values).any()]
    assert found["2^3^2"] == 2**9 and found["-x^2"] == -(0.3**2) and found["9^9^9^9"] == np.inf


def test_live_numbers_have_values():
    scene = edits.set_replicates(edits.set_known(edits.opening_scene(), 1, False), 100)
    for span in (span for span in spans("lessons") if span.startswith("{")):
        [number] = pieces_of(span)
        assert isinstance(number, Live)
        assert number.text(scene, number.request(scene).result()) != ABSENT, span


def test_numbers_are_read_as_the_manual_says():
    listed = TEXTS["data"].partition("**Read as numbers:**")[2].partition("\n\n")[0]
    found = [read_text(f"x;y\n{cell};a").values[0] for cell in re.findall(r"`(.+?)`", listed)]
    assert found == [12.5, 1250.5, 1250.5, 1250, -1.5, -1.5, 1500, 1500, 12, 12, 0.12]


def test_the_families_are_listed_with_their_parameters():
    rows = dict(
        re.findall(r"^\| `([a-z-]+)` \| ([^|]+) \|.*\|.*\|$", TEXTS["models"], re.MULTILINE)
    )
    assert rows.keys() == CATALOGUE.keys()
    for name, family in CATALOGUE.items():
        assert family.simplex or rows[name] == ", ".join(family.names)


def test_the_lessons_are_all_listed():
    table = TEXTS["lessons"].partition("\n| Estimating |")[2].partition("\n\n")[0]
    names = re.findall(r"`(.+?)`", table)
    assert {*names} == {file.stem for file in (ROOT / "resources" / "lessons").glob("*.mlegui")}
    assert f"lists {len(names)} lessons" in TEXTS["lessons"]


def anchors(page):
    headings = re.findall(
        r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE
    )
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_and_paths_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", TEXTS[page]):
        file, _, anchor = link.partition("#")
        target = PAGES[page].parent / file if file else PAGES[page]
        assert target.exists() and (not anchor or anchor in anchors(target)), link
    code = " ".join([*spans(page), *blocks(page, "sh", "")]).split()
    homes = [ROOT, ROOT / "packaging", ROOT / "mlegui", *(ROOT / "mlegui").iterdir()]
    for path in filter(PATH.fullmatch, code):
        assert path == "dist/" or any((home / path).exists() for home in homes), path


def test_every_page_and_picture_is_linked_to():
    assert all(f"(docs/{page}.md)" in TEXTS["README"] for page in PAGES if page != "README")
    for picture in (ROOT / "docs" / "pictures").iterdir():
        assert any(f"pictures/{picture.name})" in text for text in TEXTS.values()), picture
