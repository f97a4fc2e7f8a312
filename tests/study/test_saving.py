from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits, staging
from mlegui.study.dataset import Dataset
from mlegui.study.files import write_atomically
from mlegui.study.landscape import guess
from mlegui.study.requests import ask
from mlegui.study.sampling import estimates_here, sampling
from mlegui.study.saving import document
from mlegui.study.scene import Scene
from mlegui.study.views import option_kinds

SAMPLE = Path(__file__).parent / "saved" / "version-1.mlegui"


def reopened(scene):
    return document.scene_in(document.Reader(document.scene_text(scene)))


def test_a_version_1_file_opens_whole():
    scene = document.read(SAMPLE, document.scene_in)
    assert scene.model.known_values == {"sd": 0.5}
    assert scene.data.values.tolist() == [1, 2, 2.5, 4.5] and scene.data.name == "length, cm"
    assert estimates_here(scene.problem, scene.contest, scene.seed) == (5.0, 4.5)
    assert (scene.n, scene.seed, scene.draw, scene.repeats.replicates) == (12, 7, 2, 300)
    assert (scene.view, scene.level, scene.guess) == ("Sampling", 0.9, (2.25, None))
    assert scene.option(option_kinds()["likelihood"]).pins == ((0, 1.0), (0, 3.0))
    assert str(scene.ghost.family.log_density.components[1]) == "laplace(3, 2)"
    assert scene.models[0].density == "theta * x^(theta - 1)"
    again = reopened(scene)
    assert replace(again, data=scene.data) == scene


def test_the_sample_file_sets_every_field_so_none_can_go_unsaved():
    scene = document.read(SAMPLE, document.scene_in)
    plain = edits.scene_for(CATALOGUE["gamma"])
    untouched = {f.name for f in fields(Scene) if getattr(scene, f.name) == getattr(plain, f.name)}
    assert untouched == {"start", "enlarged"}
    scene = staging.toggle_enlarged(edits.set_start(scene, {0: 4}), "Data and density")
    assert replace(reopened(scene), data=scene.data) == scene


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_family_reopens_with_every_estimator(name):
    scene = edits.scene_for(CATALOGUE[name])
    for offer in scene.menu:
        scene = edits.set_estimator(scene, offer.formula, True)
        for knob in offer.knobs:
            scene = edits.set_knob(scene, knob, 0.3)
    assert reopened(scene) == scene
    for index in range(len(scene.values)):
        scene = edits.set_known(scene, index, True)
        assert reopened(scene).model == scene.model


def test_estimators_chosen_before_everything_became_known_reopen_as_they_were():
    scene = edits.scene_for(CATALOGUE["bernoulli"])
    scene = replace(scene, estimators=tuple(offer.formula for offer in scene.menu))
    scene = edits.set_known(scene, 0, True)
    assert document.scene_in(document.Reader(document.scene_text(scene))) == scene


def test_guessed_weights_total_one_after_another_becomes_known():
    scene = edits.set_guess(edits.scene_for(CATALOGUE["mixture-weights"]), {0: 0.4, 1: 0, 2: 0.6})
    known = edits.set_known(scene, 1, True, 0.5)
    moved = edits.set_value(edits.set_guess(known, {0: 0.2, 2: 0.3}), 1, 0.8)
    for each in (known, moved):
        assert guess(each.problem, each.axes, each.guess).theta.sum() == pytest.approx(1)
        assert document.scene_in(document.Reader(document.scene_text(each))).guess == each.guess


def test_a_reopened_scene_gives_the_same_numbers():
    scene = replace(edits.scene_for(CATALOGUE["gamma"]), seed=99, replicates=300)
    scene = edits.set_value(scene, 0, 1 / 3)
    first, second = (
        ask(sampling, s.problem, s.contest, s.repeats).result() for s in (scene, reopened(scene))
    )
    assert [d.performance for d in first.distributions] == [
        d.performance for d in second.distributions
    ]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.text())
def test_data_come_back_to_the_last_bit(values, name):
    name = name.replace("\r\n", "\n")
    data = reopened(edits.load_data(edits.opening_scene(), Dataset(np.array(values), name))).data
    assert (data.values.tolist(), data.name) == (values, name)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "newer mlegui"),
        ("version = 1", "", "version"),
        ("4.5\n'''\n", "4.", "damaged"),
        ("sd = 0.5", "sd = -1", "sd must be greater than 0"),
        ("n = 12", 'n = "12"', "scene.n must be a whole number"),
        ("n = 12", "n = 0", "sample size"),
        ("seed = 7", "sead = 7", "sead"),
        ('"normal"', '"nromal"', "nromal"),
        ('"Sampling"', '"Nowhere"', "Nowhere"),
        ("2.5 4.5", "2.5 4.5x", "4.5x"),
        ("2.5 4.5", "2.5 nan", "finite"),
        ('data = "set1"', 'data = "set2"', "set2"),
        ('target = "2*mean"\nest', 'target = "__import__(mean)"\nest', "__import__"),
        ("overlaid = true", "overlaid = 3", "overlaid"),
    ],
)
def test_a_damaged_file_is_refused_by_its_cause(tmp_path, old, new, cause):
    path, text = tmp_path / "scene.mlegui", SAMPLE.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(Refusal, match=f"scene.mlegui.*{cause}"):
        document.read(path, document.scene_in)


def test_a_file_saved_again_by_a_windows_editor_reads_the_same(tmp_path):
    path = tmp_path / "scene.mlegui"
    path.write_text(SAMPLE.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    scenes = [document.read(each, document.scene_in) for each in (path, SAMPLE)]
    assert document.scene_text(scenes[0]) == document.scene_text(scenes[1])


def test_a_save_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "scene.mlegui"
    write_atomically(path, "old")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Refusal, match="No space left"):
        write_atomically(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
