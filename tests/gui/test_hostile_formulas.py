"""Formulas that are valid, but on which open-ended algebra would not end."""

import math
from dataclasses import replace

import pytest
from pictures import key

from mlegui.families.typed import Definition, family_for
from mlegui.study import edits, own_models
from mlegui.study.large_n.options import LargeN
from mlegui.study.optimising.convexity import set_subject
from mlegui.study.optimising.options import Optimising
from mlegui.study.views import VIEWS

RATE = "(1 + (a + b + c + d + f)/50)^30"
NESTED = "sqrt(a + " * 8 + "a" + ")" * 8


@pytest.mark.parametrize(
    ("density", "support", "names"),
    [
        ("a*61*(1 + x)^60*exp(a - a*(1 + x)^61)", "(0, inf)", "a"),
        (f"{NESTED}*exp(-{NESTED}*x)", "(0, inf)", "a"),
        (f"{RATE}*exp(-x*{RATE})", "(0, inf)", "abcdf"),
    ],
    ids=["high power", "deep nesting", "five parameters"],
)
def test_every_view_answers(user, monkeypatch, density, support, names):
    # Two steps that take seconds and do no algebra: typesetting, and a numerical scan.
    monkeypatch.setattr("mlegui.gui.controls.formula._MOST_EFFORT", 30)
    monkeypatch.setattr("mlegui.core.intervals.target_range", lambda *_: (-math.inf, math.inf))
    parameters = tuple((name, "(0, inf)") for name in names)
    definition = Definition(name="Hostile", density=density, support=support, parameters=parameters)
    user.edit(
        lambda scene: replace(own_models.use(scene, family_for(definition)), n=8, replicates=10)
    )
    user.edit(edits.set_options, LargeN, horizon=10)
    for title in VIEWS:
        view = user.open_view(title)
        if title == "Optimisers":
            assert view.page.race.message or any("Scoring" in each for each in key(view.page.race))
            user.edit(edits.set_options, Optimising, topic="exponential")
            assert "exponential" in view.page.card.headline.text()
    assert view.worksheet.sheet or view.worksheet.reason.text().endswith(".")


def test_a_tower_of_powers_gets_a_reason_in_the_convexity_tool(user):
    view = user.open_view("Optimisers")
    user.edit(edits.set_options, Optimising, topic="convexity")
    user.edit(set_subject, guise="", formula="x + " + "^".join(["(x - x + 9)"] * 4))
    assert "too large" in view.page.surface.message
