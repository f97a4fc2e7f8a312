import json
from dataclasses import replace
from pathlib import Path

import pytest

from mlegui.cli import main
from mlegui.errors import Refusal
from mlegui.families.typed import Definition, family_for, model_text, read_model
from mlegui.families.typed.templates import TEMPLATES
from mlegui.study import edits, own_models
from mlegui.study.saving import document

SAMPLE = Path(__file__).parent / "files" / "version-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")
SHIFTED = Definition(
    name="Shifted exponential",
    density="exp(-(x - θ))",
    support="[θ, inf)",
    parameters=(("θ", "(-inf, inf)"),),
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_is_read_however_an_editor_saved_it(tmp_path, encoding):
    (path := tmp_path / "m.toml").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert read_model(path) == SHIFTED


def test_what_is_written_is_read_back_as_the_same_family(tmp_path):
    for template in (TEMPLATES[0], replace(TEMPLATES[-1], name='<b>"Ω" \\')):
        (path := tmp_path / "m.toml").write_text(model_text(template), encoding="utf-8")
        assert family_for(read_model(path)) is family_for(template)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "later version"),
        ("density =", "densty =", "nearest is “density”"),
        ('"exp(-(x - θ))"', "exp(x)", "line 3"),
        ('"(-inf, inf)"', "[0, 1]", "range of θ must be text"),
        ("support =", "# ", "no support"),
        ("version = 1", 'cells = ["θ"]', "one or the other"),
        ("version = 1", "a = " + "[" * 5000, "not valid TOML"),
        ("version = 1", "#" * 70_000, "64,000 bytes"),
    ],
    ids=range(8),
)
def test_a_faulty_file_is_explained(tmp_path, old, new, message):
    (path := tmp_path / "m.toml").write_text(TEXT.replace(old, new), encoding="utf-8")
    with pytest.raises(Refusal, match=message):
        read_model(path)


def test_the_commands_take_a_model_file(tmp_path, capsys):
    (data := tmp_path / "x.csv").write_text("2.5\n1.5\n4\n")
    assert main(["fit", str(data), "--model", str(SAMPLE), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["estimate"], found["se"], found["loglik"]) == ({"θ": 1.5}, {"θ": None}, -3.5)
    assert main(["simulate", "--model", str(SAMPLE), "--n", "10", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["crlb"] is None
    assert found["estimators"][0]["bias"] == pytest.approx(1 / 10, abs=0.005)
    assert main(["fit", str(data), "--model", str(tmp_path / "none.toml")]) == 1
    assert "cannot be opened" in capsys.readouterr().err


def test_a_saved_scene_keeps_every_typed_model():
    scene = edits.opening_scene()
    for definition in (TEMPLATES[-1], SHIFTED):
        scene = own_models.use(scene, family_for(definition))
    scene = edits.set_target(scene, "E(x)")
    assert document.scene_in(document.Reader(document.scene_text(scene))) == scene
    assert scene.models == (TEMPLATES[-1], SHIFTED)


@pytest.mark.parametrize(("name", "encoding"), [("λ", "utf-8"), ("σ", "utf-8"), ("µ", "cp1252")])
def test_a_lone_letter_is_not_misread(tmp_path, name, encoding):
    text = f'density = "{name}*exp(-{name}*x)"\nsupport = "(0, inf)"\n[parameters]\n"{name}" = ""'
    (path := tmp_path / "m.toml").write_text(text, encoding=encoding)
    assert read_model(path).parameters == ((name, ""),)
