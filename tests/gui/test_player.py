from dataclasses import replace

import pytest

from mlegui.gui.controls.player import Player
from mlegui.gui.store import Store
from mlegui.study.edits import opening_scene


@pytest.fixture
def store():
    return Store(replace(opening_scene(), n=3))


@pytest.fixture
def player(qtbot, store):
    def step(scene):
        return replace(scene, n=scene.n + 1) if scene.n < 9 else None

    player = Player(store, "Play n", step, lambda scene: replace(scene, n=1), interval_ms=1)
    qtbot.addWidget(player)
    player.show()
    return player


def test_a_whole_run_is_one_step_to_undo(qtbot, store, player):
    player.click()
    assert player.text() == "Pause"
    qtbot.waitUntil(lambda: not player.playing)
    assert (store.scene.n, player.text()) == (9, "Play")
    store.undo()
    assert store.scene.n == 3
    store.redo()
    assert store.scene.n == 9


def test_playing_from_the_end_rewinds(store, player):
    store.set(n=9)
    player.click()
    assert store.scene.n == 1


@pytest.mark.parametrize("stop", [Player.click, Player.hide, lambda player: player._store.undo()])
def test_what_pauses_it(player, stop):
    player.click()
    assert player.playing
    stop(player)
    assert not player.playing
