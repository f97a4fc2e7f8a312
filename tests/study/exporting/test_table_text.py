import csv
import io
import shutil
import subprocess

import pytest

from mlegui.study.exporting import csv_table, latex_table
from mlegui.study.exporting.grid import Entry, Grid
from mlegui.study.exporting.latex_text import escaped

HOSTILE = [
    "=1+1",
    " \t@SUM(A1)",
    "-x[1]*2",
    "+a;=b",
    'say "a,b"\n=c',
    r"\input{x} $&#_^~% <|>",
    "[2pt] θ̂ é 中 x₁² a\u0302\u0302 \x00",
]


def grid(headings, *rows):
    entries = [[e if isinstance(e, Entry) else Entry(e) for e in row] for row in rows]
    return Grid.of(headings, entries)


def read(table):
    return list(csv.reader(io.StringIO(csv_table.text(table).removeprefix("\ufeff"))))


@pytest.mark.parametrize(
    ("heading", "shown", "columns"),
    [
        ("B", "−1,234.5 ± 1.2e−7", {"B": "-1234.5", "B Monte Carlo error": "1.2e-7"}),
        ("E", "96.3 ± 4.4%", {"E (%)": "96.3", "E Monte Carlo error (%)": "4.4"}),
        ("W", "−∞ to 2", {"W low": "-Inf", "W high": "2"}),
        ("A", "93.7  (+1.1)", {"A": "93.7", "A behind the best": "1.1"}),
        ("A", "92.6  (best)", {"A": "92.6", "A behind the best": "0"}),
        ("Boundary / failed", "1,200 / 3", {"Boundary": "1200", "Failed": "3"}),
        ("L", "3.02e−5444", {"L": "3.02e-5444"}),
        (
            "W",
            Entry("⚠ −1 to 2", why="Too low."),
            {"W low": "-1", "W high": "2", "W note": "Too low."},
        ),
    ],
)
def test_each_number_has_a_column(heading, shown, columns):
    names, values = read(grid(["Name", heading], ["a", shown]))
    assert dict(zip(names, values, strict=True)) == {"Name": "a", **columns}


def test_reasons_are_kept_apart_from_numbers():
    none = Entry("none", 2, "Its tails are heavy.")
    rows = ["mle", "1", "2", ""], ["  exact", "1.5", "", ""], ["mean", none, "", ""], [""] * 4
    table = grid(["Name", "Bias", "MSE", ""], *rows)
    assert read(table) == [
        ["Name", "Bias", "Bias note", "MSE"],
        ["mle", "1", "", "2"],
        ["mle, exact", "1.5", "", ""],
        ["mean", "", "none (Its tails are heavy.)", ""],
    ]
    latex = latex_table.text(table)
    assert r"mean & \multicolumn{2}{l}{none\textsuperscript{(1)}} \\" in latex
    assert "(1) Its tails are heavy." in latex


@pytest.mark.parametrize("text", HOSTILE)
def test_no_text_becomes_a_formula(text):
    rows = read(grid([text, text], [text, "1"], [text, text]))
    assert [len(row) for row in rows] == [3, 3, 3]
    assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)
    assert text.split()[0] in rows[1][0]


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("−1,200 ± 3e−7", r"$-1{,}200$ $\pm$ $3 \times 10^{-7}$"),
        ("θ̂ θ* x₁", r"$\hat{\theta}$ $\theta^*$ x${}_{1}$"),
        ("Cramér–Rao", r"Cram\'{e}r--Rao"),
        (r"\a{b}_%", r"\textbackslash{}a\{b\}\_\%"),
        ("log10(x)", "log10(x)"),
        ("中", "{[U+4E2D]}"),
    ],
)
def test_latex(text, latex):
    assert escaped(text) == latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_text(tmp_path):
    every = "".join(map(chr, [*range(0x400), *range(0x2000, 0x2300)]))
    texts = [*HOSTILE, *(every[k : k + 20] for k in range(0, len(every), 20))]
    table = latex_table.text(grid(["a", "b"], *([text, Entry("none", 1, text)] for text in texts)))
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}", encoding="ascii"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
