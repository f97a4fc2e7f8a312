import csv
import os
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from mlegui.cli import main
from mlegui.gui import look
from mlegui.gui.exporting import figure, formats
from mlegui.gui.exporting.resolution import ResolutionDialog
from mlegui.study import edits, staging
from mlegui.study.dataset import Dataset
from mlegui.study.optimising.options import Optimising
from mlegui.study.saving import document
from mlegui.study.tables import read_file


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), dtype=float).reshape(image.height(), image.width(), 4)


def unlike(one, other):
    """The share of 4 × 4 blocks that differ: edges are smoothed differently, pixel by pixel."""
    gap = pixels(one) - pixels(other)
    rows, columns = (side // 4 for side in gap.shape[:2])
    blocks = gap[: 4 * rows, : 4 * columns].reshape(rows, 4, columns, 4, 4).mean(axis=(1, 3))
    return (np.abs(blocks).max(axis=2) > 30).mean()


def viewed(svg):
    renderer = QSvgRenderer(svg)
    image = QImage(renderer.defaultSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    return image


def pick(user, text):
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    user.qtbot.mouseClick(menu, user.LEFT, pos=menu.actionGeometry(action).center())


def from_panel(user, panel, text):
    user.qtbot.mouseClick(panel.viewport(), user.LEFT, pos=QPoint(panel.width() - 10, 10))
    pick(user, text)


def answer(user, path):
    """Without waiting for the window to settle."""
    dialog = next(each for each in user.window.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def finish(user):
    user.qtbot.waitUntil(lambda: not user.window.exporter.tasks, timeout=60_000)


def save(user, path):
    answer(user, path)
    finish(user)


def test_a_panel_as_png_at_a_chosen_width_and_on_the_clipboard(user, tmp_path):
    panel = user.window.tabs.view.data
    from_panel(user, panel, "Save as PNG…")
    finish(user)
    user.type(user.window.findChild(ResolutionDialog).pixels, str(4 * panel.width()))
    save(user, tmp_path / "data")
    image = QImage(str(tmp_path / "data.png"))
    assert image.size() == 4 * panel.size()
    assert np.ptp(pixels(image)[:80, -90:, :3]) == 0, "the ••• button is left out"
    assert not panel.exporting

    from_panel(user, panel, "Copy as a picture")
    finish(user)
    copied = QApplication.clipboard().image()
    assert copied.size() == 2 * panel.size()
    shrunk = copied.scaled(panel.size(), mode=Qt.TransformationMode.SmoothTransformation)
    assert unlike(shrunk, panel.grab().toImage()) < 0.01


def test_the_view_as_vectors_in_the_theme_in_force(user, tmp_path):
    name = "<script>&\x01"
    user.edit(edits.load_data, Dataset(np.array([1.5, 2, 4, 7]), name))
    user.edit(edits.set_replicates, 500)
    user.menu("View", "Theme", "Dark")
    for kind in ("svg", "pdf"):
        user.menu("File", "Export", f"View as {kind.upper()}…")
        save(user, tmp_path / f"view.{kind}")
    svg, pdf = ((tmp_path / f"view.{kind}").read_bytes() for kind in ("svg", "pdf"))
    root = ElementTree.fromstring(svg)
    tags = {each.tag.partition("}")[2] for each in root.iter()}
    assert tags == {"svg", "title", "desc", "defs", "clipPath", "rect", "g", "path"}
    assert "<script>&" in root[1].text
    box = figure.bounds(figure.on_show(user.window.workspace))
    assert unlike(viewed(svg), user.window.grab(box).toImage()) < 0.025
    assert pdf.startswith(b"%PDF") and b"/Subtype /Image" not in pdf and b"/FontFile" not in pdf


@pytest.mark.parametrize("topic", ["basins", "exponential"])  # a mosaic, and typeset maths
def test_pictures_and_maths_become_outlines(user, topic):
    user.edit(edits.set_options, Optimising, topic=topic)
    user.open_view("Optimisers")
    parts = figure.on_show(user.window.workspace)
    image = formats.image(figure.drawing(parts, ""), 1)
    assert unlike(image, user.window.grab(figure.bounds(parts)).toImage()) < 0.004


def test_a_table_waits_for_its_final_numbers(user, tmp_path):
    table = user.window.tabs.view.table
    QApplication.sendEvent(
        table.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), QPoint())
    )
    pick(user, "Save as CSV…")
    user.window.store.edit(edits.set_replicates, 100_000)
    save(user, tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert float(row["Bias Monte Carlo error"]) == pytest.approx((0.2 / 100_000) ** 0.5, rel=0.05)
    user.menu("File", "Export", "Table “Estimators”", "Copy as LaTeX")
    finish(user)
    assert f"${row['Bias']}$ $\\pm$" in QApplication.clipboard().text()


def test_unfinished_results_are_not_exported(user, tmp_path):
    window, view, folder = user.window, user.window.tabs.view, tmp_path / "out"
    folder.mkdir()
    window.store.edit(edits.set_replicates, 10**7)
    from_panel(user, view.sampling, "Save as SVG…")
    answer(user, folder / "changed.svg")
    window.store.edit(edits.set_seed, 2)
    finish(user)
    assert "the scene changed" in window.notice.text.text()

    user.qtbot.waitUntil(lambda: window.worker.progress()[0] is not None)
    window.worker.set_stopped(True)
    from_panel(user, view.sampling, "Save as SVG…")
    save(user, folder / "stopped.svg")
    assert "stopped part of the way" in window.notice.text.text()
    from_panel(user, view.data, "Save as SVG…")  # which rests on no simulation
    save(user, folder / "data.svg")

    user.menu("File", "Export", "Simulated estimates as CSV…")
    answer(user, folder / "cancelled.csv")
    [task] = window.exporter.tasks
    user.qtbot.waitUntil(lambda: task.share > 0)
    task.close()
    assert not window.exporter.tasks
    assert [each.name for each in folder.iterdir()] == ["data.svg"]


def test_numbers_are_saved_or_the_failure_is_explained(user, tmp_path):
    user.menu("File", "Export", "Data as CSV…")
    save(user, tmp_path / "data.csv")
    assert len(read_file(tmp_path / "data.csv").values) == user.scene.n
    user.menu("File", "Export", "Simulated estimates as CSV…")
    save(user, tmp_path / "estimates.csv")
    assert len((tmp_path / "estimates.csv").read_text().splitlines()) == 1001
    (tmp_path / "link.csv").symlink_to(tmp_path / "gone" / "data.csv")
    user.menu("File", "Export", "Data as CSV…")
    save(user, tmp_path / "link.csv")
    assert "“link.csv” could not be saved" in user.window.notice.text.text()


@pytest.fixture
def scene_file(tmp_path, qapp):
    scene = staging.set_view(replace(edits.opening_scene(), replicates=500), "Overview")
    (path := tmp_path / "a.mlegui").write_text(document.scene_text(scene), encoding="utf-8")
    yield path
    look.apply(look.Choices("light"))


def test_render_needs_no_display_and_leaves_no_trace(scene_file, tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.endswith("DISPLAY")}
    environment |= {"QT_QPA_PLATFORM": "xcb", "XDG_CONFIG_HOME": str(home)}
    words = ["render", str(scene_file), "--out", str(out := tmp_path / "a.png")]
    done = subprocess.run(
        [sys.executable, "-m", "mlegui", *words], env=environment, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert QImage(str(out)).size() == QSize(2560, 1440)
    assert not [*home.iterdir()]


def test_render_one_panel_the_same_each_time(scene_file, tmp_path):
    options = ["--panel", "sampling", "--size", "500x300", "--scale", "3", "--theme", "dark"]
    for name in ("a.svg", "b.svg"):
        assert main(["render", str(scene_file), "--out", str(tmp_path / name), *options]) == 0
    svg = (tmp_path / "a.svg").read_bytes()
    assert svg == (tmp_path / "b.svg").read_bytes()
    assert b"<title>Sampling distribution</title>" in svg
    image = viewed(svg)
    assert image.size() == QSize(1500, 900) and image.pixelColor(5, 5).name() == "#1b2129"


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.jpg", [], "must end in .png"),
        ("gone/a.png", [], "no folder"),
        ("a.png", ["--size", "big"], "such as 1280x720"),
        ("a.png", ["--size", "5x5"], "from 320x240"),
        ("a.png", ["--size", "320x240"], "does not fit"),
        ("a.png", ["--scale", "nan"], "from 0.1 to 20"),
        ("a.png", ["--scale", "20"], "too large"),
        ("a.png", ["--panel", "nope"], "“Data and density”"),
        ("a.png", ["--panel", "l"], "several panels"),
    ],
)
def test_render_refuses(scene_file, tmp_path, capsys, name, options, words):
    assert main(["render", str(scene_file), "--out", str(tmp_path / name), *options]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / name).exists()
