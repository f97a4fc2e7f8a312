import json
import shlex
import subprocess
import sys

import pytest
from scipy import stats

from mlegui.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, text in {"traffic": "days\n65\n", "counts": "x\n3\n4\nNA\n5\n4\n"}.items():
        (tmp_path / f"{name}.csv").write_text(text)

    def run(command):
        status = main(shlex.split(command))
        return status, *capsys.readouterr()

    return run


def answer(run, command):
    status, out, err = run(command + " --json")
    assert (status, err) == (0, "")
    return json.loads(out, parse_constant=pytest.fail)


def test_fit(run):
    found = answer(run, "fit traffic.csv --model binomial --known trials=100 --target p/(1-p)")
    assert found["estimate"] == pytest.approx({"p": 0.65, "p/(1-p)": 65 / 35})
    assert found["se"]["p"] == pytest.approx((0.65 * 0.35 / 100) ** 0.5)
    assert found["loglik"] == pytest.approx(stats.binom.logpmf(65, 100, 0.65))
    falls = found["loglik"] - stats.binom.logpmf(65, 100, found["profile95"]["p"])
    assert 2 * falls == pytest.approx(stats.chi2.ppf(0.95, 1))


def test_a_boundary_is_strict_json(run):
    found = answer(run, "fit counts.csv --model negative-binomial")
    assert (found["n"], found["skipped"], found["status"]) == (4, 1, "boundary")
    assert (found["boundary"], found["estimate"]["size"], found["se"]["size"]) == (
        ["size"],
        "inf",
        None,
    )
    assert found["profile95"]["size"][1] == "inf"


def test_bootstrap_at_a_chosen_level(run):
    found = answer(run, "fit counts.csv --model poisson --level 0.8 --bootstrap 20000")
    assert found["bootstrap80"]["rate"] == [end / 4 for end in stats.poisson(16).interval(0.8)]


def test_simulate(run):
    found = answer(
        run, "simulate --model normal --known sd=2 --n 10 --estimator x[1] --estimator mle"
    )
    assert (found["truth"], found["crlb"]) == pytest.approx((1, 0.4))
    variances = {each["name"]: each["variance"] for each in found["estimators"]}
    assert variances == pytest.approx({"x[1]": 4, "mle": 0.4}, rel=0.05)


def test_tables_explain_what_is_missing(run):
    _, text, _ = run("fit counts.csv --model negative-binomial")
    assert "no more spread than a Poisson's" in text
    _, text, _ = run("simulate --model cauchy --n 5 --estimator mean(x) --replicates 50")
    assert "none [1]" in text
    assert "[1] Its tails are so heavy that it has no mean or variance." in text


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("fit counts.csv", "--model"),
        ("fit absent.csv --model normal", "absent.csv"),
        ("fit counts.csv --model gama", "nearest is gamma"),
        ("fit counts.csv --model beta", "less than 1"),
        ("fit counts.csv --model binomial", "--known trials=VALUE"),
        ("fit counts.csv --model binomial --known trials=5.5", "whole number"),
        ("fit counts.csv --model normal --known sd", "NAME=VALUE"),
        ("fit counts.csv --model normal --known rate=1", "no parameter"),
        ("fit counts.csv --model normal --known sd=1 --known sd=2", "twice"),
        ("fit counts.csv --model normal --known sd=1 --free sd", "both known and free"),
        ("fit counts.csv --model normal --known mean=inf", "finite"),
        ("fit counts.csv --model poisson --known rate=1", "nothing to estimate"),
        ("fit counts.csv --model normal --level 95", "between 0 and 1"),
        ("fit counts.csv --model normal --bootstrap 0", "replicates"),
        ("fit counts.csv --model poisson --target quantile(0.5)", "continuous"),
        ("fit counts.csv --model normal --component normal(0,1)", "Only mixture-weights"),
        ("simulate --model normal --n 0", "sample size"),
        ("simulate --model normal --n ten", "--n"),
        ("simulate --model normal --n 5 --seed -1", "seed"),
        ("simulate --model normal --n 1000000 --replicates 1000000", "at most"),
        ("simulate --model normal --n 5 --true sd=0", "greater than 0"),
        ("simulate --model normal --n 5 --true sd=1 --known sd=2", "truly another"),
        ("simulate --model normal --n 5 --target sd+", "ends too soon"),
        ("simulate --model normal --n 5 --estimator x[6]", "no observation 6"),
        ("simulate --model cauchy --n 5 --estimator moments", "no moments"),
        ("simulate --model mixture-weights --n 5 --true weight1=0.7 --true weight2=0.7", "total 1"),
    ],
)
def test_bad_input_gets_one_plain_message(run, command, why):
    status, out, err = run(command)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert why in err


def test_start_up_imports_nothing_slow():
    code = "import sys, mlegui.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sympy", "scipy.stats", "scipy.optimize", "PySide6"} & set(loaded)
    assert "mlegui.families.typed.building" not in loaded


def test_the_window_opens_without_the_slow_imports():
    code = "import sys, mlegui.gui.window; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sympy", "ziamath", "scipy.optimize", "mlegui.study.tables"} & set(loaded)
