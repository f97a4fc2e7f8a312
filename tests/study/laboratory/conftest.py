from dataclasses import replace

import pytest

from mlegui.families import CATALOGUE
from mlegui.study import edits


@pytest.fixture
def scene_of():
    """A scene as a user would set it up: `known` and the other keywords are parameter values."""

    def build(name, n, estimators=("mle",), target=None, known=None, replicates=10_000, **true):
        scene = edits.scene_for(CATALOGUE[name])
        for parameter, value in {**true, **(known or {})}.items():
            scene = edits.set_value(scene, scene.family.names.index(parameter), value)
        for parameter in known or {}:
            scene = edits.set_known(scene, scene.family.names.index(parameter), True)
        scene = edits.set_target(scene, target or scene.target)
        scene = replace(scene, n=n, estimators=tuple(estimators), replicates=replicates)
        assert tuple(offer.formula for offer in scene.offers) == tuple(estimators)
        return scene

    return build
