import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from mlegui.errors import Refusal
from mlegui.families import CATALOGUE
from mlegui.study import edits
from mlegui.study.dataset import Dataset
from mlegui.study.exporting import numbers
from mlegui.study.files import write_atomically
from mlegui.study.laboratory.options import Laboratory
from mlegui.study.laboratory.wrong_models import Mischief, spread
from mlegui.study.requests import ask
from mlegui.study.sampling import sampling
from mlegui.study.tables import read_file

ROUND = st.integers(-3000, 3000)
VALUES = st.lists(st.floats(-1e100, 1e100) | ROUND | ROUND.map(lambda k: k / 1000), min_size=1)


def read_back(folder, values, name):
    data = Dataset(np.array(values, dtype=float), name)
    scene = replace(edits.opening_scene(), data=data, own_data=True)
    write_atomically(folder / "data.csv", (part.text for part in numbers.data(scene)))
    return read_file(folder / "data.csv")


@given(VALUES, st.text(max_size=8))
@example([1.251, 980, 2.404], "x")
@example([1, 2, 3, 6], "total")
@example([2019, 2020, 2021], "year")
@example([1, 2, 3], "count")
@example([5e-324, -0.0, 1e22], "a,b")
def test_data_are_read_back_identically(tmp_path_factory, values, name):
    assert read_back(tmp_path_factory.getbasetemp(), values, name).values.tolist() == values


@pytest.mark.parametrize(
    ("name", "kept"), [("Länge (µm)", "Länge (µm)"), ("2024", "x"), ("=A1", "'=A1"), ("", "x")]
)
def test_the_name_is_kept_where_it_can_be(tmp_path, name, kept):
    assert read_back(tmp_path, [1.5, 2], name).name == kept


def rows_of(scene):
    return list(csv.DictReader(io.StringIO("".join(p.text for p in numbers.estimates(scene)))))


@pytest.mark.parametrize(("family", "n"), [("gamma", 40), ("geometric", 1), ("beta", 1)])
def test_estimates_are_those_behind_the_table(family, n):
    scene = replace(edits.scene_for(CATALOGUE[family]), n=n, replicates=700)
    scene = edits.add_estimator(scene, "log(x[1] - 0.3) + noise()")
    found = ask(sampling, scene.problem, scene.contest, scene.repeats).result()
    rows = rows_of(scene)
    assert [int(row["replicate"]) for row in rows] == [*range(1, 701)]
    for name, each in zip(scene.contest.estimators, found.distributions, strict=True):
        statuses = [row[f"{name} status"] for row in rows]
        values = np.array([float(row[name]) for row in rows if row[name]])
        if not hasattr(each, "performance"):
            assert set(statuses) == {"unavailable"} and not len(values)
            continue
        done = each.performance
        assert (statuses.count("boundary"), statuses.count("failed")) == (
            done.boundary,
            done.failed,
        )
        assert len(values) == each.count
        if hasattr(done.bias, "value"):
            assert (values - found.truth).mean() == pytest.approx(done.bias.value, rel=1e-13)


def test_a_wrong_models_estimates_come_from_its_data():
    scene = replace(edits.opening_scene(), view="Sampling", replicates=501)
    scene = edits.set_options(scene, Laboratory, topic="wrong")
    found = ask(spread, scene.problem, scene.contest, Mischief.of(scene), scene.repeats).result()
    assert np.median([float(row["mle"]) for row in rows_of(scene)]) == found.quartiles[0][1].value


def test_a_failure_part_of_the_way_leaves_the_old_file(tmp_path):
    def parts():
        yield "new"
        raise Refusal("No.")

    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(Refusal):
        write_atomically(path, parts())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
