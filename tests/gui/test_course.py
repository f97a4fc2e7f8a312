"""Plays every step of every lesson that ships, and checks each number that it states."""

import dataclasses
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from scipy import optimize, special, stats

from mlegui.gui.panels.panel import Panel
from mlegui.gui.panels.table import Table
from mlegui.study.dataset import Dataset
from mlegui.study.examples import examples
from mlegui.study.lessons.course import course, lesson_named
from mlegui.study.lessons.numbers import ABSENT, AWAITED, Live
from mlegui.study.lessons.prose import Maths, pieces_of

NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")


@cache
def example(name):
    return next(each for each in examples() if each.name == name).dataset().values


def two_bells(x):
    def cost(t):
        bells = t[0] * stats.norm.pdf(x, t[1], t[2]) + (1 - t[0]) * stats.norm.pdf(x, t[3], t[4])
        return -np.log(bells).sum()

    return optimize.minimize(cost, [0.4, 55, 6, 80, 6], method="Nelder-Mead").x


def facts(name):
    """By step, what its text states beyond the scene's own settings, worked out independently."""
    match name:
        case "traffic":
            light, area = stats.binom.pmf(65, 100, [0.6, 0.65]), special.beta(66, 36)
            return {
                1: [100 - 65, 0.2, 0.4, 0.8],
                2: [light[0], np.ceil(10 * light[1]) / 10],
                3: [65 / 100, light[1], 64, 66],
                4: [100 - 65],
                5: [1 / (special.comb(100, 65) * area)],
            }
        case "measurements":
            x = np.array([9.2, 9.8, 10.6, 11.3, 14.1])
            both = [x.mean(), x.std(), 5 * x.var()]
            return dict.fromkeys((1, 2, 4, 5), both)
        case "moments":
            m, mean = np.arange(1, 21), np.mean([2, 3, 5, 6, 19])
            largest = ((m / 20) ** 5 - ((m - 1) / 20) ** 5) @ (m - 20) ** 2
            return {2: [mean], 3: [2 * mean - 1], 5: [4 * m.var() / 5, largest]}
        case "closest":
            return {3: [1 + 3 * 2, 2 * 10, 7 / 20]}
        case "invariance":
            return {4: [10 * (special.digamma(5) - np.log(5)) / np.log(10)], 5: [0.5]}
        case "bayes":
            prior = [4, 4 + 4, 4 + 9, 4 + 1, 4 / 8, 9 / 10]
            return {
                1: [*prior, stats.beta.mean(13, 5)],
                2: [*prior, stats.beta.mean(13, 5), 12 / 16],
                3: [9 / 10, stats.beta.mean(10, 2)],
                4: [4, stats.beta.mean(94, 14)],
            }
        case "three-means":
            return {1: [3], 3: [2**2 + 1, 3**2, 4 / 10, 4, 4 * 5 / 9], 4: [100], 5: [4 / 100]}
        case "n-minus-1":
            squares = stats.chi2(4, scale=4)
            mse = [squares.var() / d**2 + (squares.mean() / d - 4) ** 2 for d in (4, 5, 6)]
            return {1: [2**2], 2: [squares.mean() / 5 - 4], 4: mse}
        case "urn":
            return {3: [np.arange(1, 101).mean() - 100], 4: [2 * 100, 140, 1e11 / 140e6]}
        case "bias-variance":
            parts, best = [0.7**2 * 0.1, (0.3 * 0.5) ** 2], lambda n: 0.25 / (0.25 + 0.1 / n)
            return {1: [0.316227766**2], 2: [*parts, sum(parts), 0.1], 3: [best(1)], 4: [best(10)]}
        case "information":
            return {3: [12 / 2**2, 4 / 1**2, 10]}
        case "cramer-rao":
            floor = 2**2 / 20
            return {1: [floor], 2: [floor], 3: [0.8, 0.64 * floor, 0.64 * floor + 0.2**2, 3]}
        case "normality":
            return {1: [stats.invgamma.mean(5, scale=10) - 2], 2: [2**2, 5], 3: [10]}
        case "coverage":
            share, chance = np.arange(21) / 20, stats.binom.pmf(range(21), 20, 0.05)
            z = stats.norm.ppf(0.975)
            wald = chance @ (abs(share - 0.05) <= z * np.sqrt(share * (1 - share) / 20))
            profile = chance @ (np.log(stats.binom.pmf(range(21), 20, share) / chance) <= z * z / 2)
            return {
                2: [100 * 0.05, z, 100 * wald],
                3: [100 * wald],
                4: [100 * chance[0]],
                5: [z * z / 2, 1 - np.exp(-z * z / 2 / 20), 100 * profile],
                6: [400 * 0.05],
            }
        case "outliers":
            x = example("newcomb")
            return {1: [1882, *np.sort(x)[:2], x.mean(), x.std(), x[x > 0].std()]}
        case "convexity":
            return {1: [4], 3: [3], 4: np.linalg.eigvalsh([[2, 3], [3, 2]])}
        case "exponential-families":
            return {1: [4, 10], 2: [5 * 3]}
        case "step-size":
            curvature = 20 / 2**2
            return {2: [curvature, 0.42], 3: [curvature, 1 - curvature * 0.42, 2 / curvature, 0.35]}
        case "em":
            weight, short, _, long, _ = two_bells(example("faithful"))
            return {4: [100 * weight, short, long]}
        case "homework":
            return {5: [stats.invgamma.mean(10, scale=30) - 3]}
        case _:
            return {}


def settings_in(value):
    if isinstance(value, Dataset):
        return [len(value.values), *(value.values if len(value.values) <= 10 else ())]
    if isinstance(value, int | float):
        return [value]
    if isinstance(value, str):
        return [*map(float, NUMBER.findall(value))]
    if isinstance(value, tuple | list | frozenset):
        return [number for each in value for number in settings_in(each)]
    return settings_in(dataclasses.astuple(value)) if dataclasses.is_dataclass(value) else []


def unexplained(step, known):
    scene, words = step.scene, step.words
    given = [scene.values, scene.n, scene.data, scene.guess, scene.options, scene.estimators]
    given += [100 * scene.level, [value for _, value in scene.knobs]]
    known = np.abs([0, 1, 2, *known, *settings_in(given)])
    pieces = pieces_of(words.title, words.text, words.task, words.question, words.right_choice)
    text = " ".join(p.latex if isinstance(p, Maths) else p for p in pieces if type(p) is not Live)
    text = re.sub(r"_\{10\}|10 ?(?=\\log)|\\[a-z]+", " ", text)  # decibels, and commands
    return [
        written
        for written in NUMBER.findall(text)
        if float(written) not in known.round(len(written.partition(".")[2]))
    ]


def box_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def check_screen(window, words):
    pane, shown = window.teacher.pane, window.workspace.displays()
    assert not pane.mistake.text()
    assert not pane.body.verticalScrollBar().maximum(), "the text does not fit"
    assert window.rect().contains(box_of(pane))
    for prose in pane.passages:
        assert ABSENT not in prose.accessibleName()
        assert AWAITED not in prose.accessibleName().replace("own…", "")
    if words.point:
        assert pane.highlight.isVisible()
        assert box_of(pane.highlight).contains(box_of(pane.highlight.target))
    if enlarged := window.store.scene.enlarged:
        assert [each.title for each in shown if isinstance(each, Panel)] == [enlarged]
    for each in shown:
        if isinstance(each, Panel):
            assert each.picture and each.width() > 200, each.title
        elif isinstance(each, Table):
            assert not each.stale


def test_every_step_plays_from_a_clicker(user, qtbot):
    window = user.window
    user.press(Qt.Key.Key_Shift)
    for listing in course():
        lesson = lesson_named(listing.name)
        rough = (
            replace(s, scene=replace(s.scene, replicates=20, resamples=20)) for s in lesson.steps
        )
        window.teacher.play(replace(lesson, steps=tuple(rough)))
        for number, step in enumerate(lesson.steps, 1):
            user.settle()
            try:
                assert window.teacher.reading.step.words == step.words
                check_screen(window, step.words)
            except AssertionError as error:
                pytest.fail(f"{listing.name}, step {number}: {error}")
            qtbot.keyClick(window, Qt.Key.Key_PageDown)


@pytest.mark.parametrize("listing", course(), ids=lambda listing: listing.name)
def test_a_lesson_asks_explains_and_has_its_numbers_right(listing):
    steps, known = lesson_named(listing.name).steps, facts(listing.name)
    assert 4 <= len(steps) == listing.steps <= 8
    assert any(step.words.asks for step in steps) and any(step.words.point for step in steps)
    assert not steps[-1].words.asks
    assert all(step.words.answer for step in steps if step.words.asks)
    assert all(step.words.title and step.words.text for step in steps)
    wrong = {k: unexplained(step, known.get(k, [])) for k, step in enumerate(steps, 1)}
    assert not {k: numbers for k, numbers in wrong.items() if numbers}
