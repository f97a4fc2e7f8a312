import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest

from mlegui.cli import main
from mlegui.errors import Refusal
from mlegui.study import edits
from mlegui.study.lessons.course import course, lesson_named
from mlegui.study.lessons.draft import Draft
from mlegui.study.lessons.lesson import Lesson, Step, lesson_in, lesson_text
from mlegui.study.lessons.numbers import ABSENT, HIDDEN, Live
from mlegui.study.lessons.prose import Maths, paragraphs
from mlegui.study.saving import document

SAMPLE = Path(__file__).parent / "saved" / "lesson-1.mlegui"


def said(scene, *live):
    number = Live(*live)
    return number.text(scene, number.request(scene).result())


def test_a_lesson_of_the_first_format_opens_to_the_same_numbers():
    first, second, third = document.read(SAMPLE, lesson_in).steps
    assert first.words.right_choice == r"At $\bar x$" and first.scene.guess == (0.5,)
    assert second.scene.view == "Likelihood" and not second.scene.options
    assert [said(step.scene, "fit") for step in (second, third)] == [str(122 / 200), "3"]


@pytest.mark.parametrize("name", ["bias-variance", "convexity", "homework"])
def test_a_lesson_is_written_and_read_back(name):
    lesson = lesson_named(name)
    assert lesson_in(document.Reader(lesson_text(lesson))) == lesson


def test_what_the_steps_share_is_written_once():
    text = lesson_text(document.read(SAMPLE, lesson_in))
    assert text.count('model = "poisson"') == 1 and text.count("values =") == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("answer = 2", "answer = 3", "the answer of step 1"),
        ("task =", "taks =", "step 1 has a setting “taks”"),
        ('data = "few"', 'data = "gone"', "in step 3, its data “gone” are missing"),
        ("rate = 0.5", "mean = 0.5", "in step 1, .* no parameter “mean”"),
        ('scene.data = "few"', "scene = 3", "the scene of step 3 must be a table"),
        ("With these", "long " * 2000, "step 3 is too long"),
        ("[data.few]", "[[step]]\n" * 100 + "[data.few]", "from 1 to 100 steps"),
    ],
    ids=range(7),
)
def test_a_damaged_lesson_names_the_step_at_fault(old, new, message):
    with pytest.raises(Refusal, match=message):
        lesson_in(document.Reader(SAMPLE.read_text(encoding="utf-8").replace(old, new)))


def test_text_is_parted_into_words_maths_and_numbers():
    assert paragraphs("It is\n$x_{n}$, {bias x[1]} {odd} \\$3.\n \n$y$\n\n<b>$") == (
        ("It is ", Maths("x_{n}", False), ", ", Live("bias", "x[1]"), " {odd} ", "$", "3."),
        (Maths("y", True),),
        ("<b>$",),
    )


def test_live_numbers_follow_the_scene():
    scene = edits.set_guess(edits.opening_scene(), {0: 0.25})  # σ = 2 is known, and n = 20
    assert (said(scene, "n"), said(scene, "guess"), said(scene, "truth", "mean + 2")) == (
        "20",
        "0.25",
        "3",
    )
    assert said(scene, "estimate", "mean(x)") == said(scene, "estimate") == said(scene, "fit")
    assert said(scene, "bound") == "0.2"
    value, error = map(float, said(scene, "variance", "x[1]").split(" ± "))
    assert abs(value - 4) < 4 * error < 0.3
    assert said(replace(scene, hide_truth=True), "truth") == HIDDEN
    assert said(replace(scene, n=1), "estimate", "x[2]") == ABSENT


def test_steps_are_added_moved_and_removed():
    scenes = [replace(edits.opening_scene(), n=n) for n in (1, 2, 3)]
    draft = Draft(Lesson("", "", (Step(scenes[0]),))).added(scenes[1]).added(scenes[2]).moved(-1)
    assert [step.scene.n for step in draft.lesson.steps] == [1, 3, 2] and draft.step.scene.n == 3
    assert [step.scene.n for step in draft.removed().lesson.steps] == [1, 2]
    asking = draft.removed().worded(choices=("a", "b"), answer=2)
    assert len(asking.lesson.answered().steps) == 3
    assert asking.worded(choices=("a",)).step.words.answer == 0


def test_the_command_lists_every_lesson_that_ships(capsys):
    assert main(["lessons", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    shipped = {each.name for each in (files("mlegui.resources") / "lessons").iterdir()}
    assert {each["name"] + ".mlegui" for each in listed} == shipped - {"index.toml"}
    assert listed[0] == {"name": "traffic", "title": "Guess the traffic", "steps": 5}
    assert len(course()) >= 23


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lesson", "../data/index"], "no lesson called"),
        (["--lesson", "urn", "--step", "0"], "has steps 1 to 6, not 0"),
        ([str(SAMPLE), "--step", "4"], "has steps 1 to 3, not 4"),
        ([str(SAMPLE.with_name("version-1.mlegui")), "--step", "1"], "needs a lesson"),
        ([], "either a file or a --lesson"),
    ],
)
def test_render_refuses_a_step_that_does_not_exist(words, message, capsys, tmp_path):
    assert main(["render", *words, "--out", str(tmp_path / "figure.png")]) == 1
    assert message in capsys.readouterr().err
