"""The commands: arguments in, a report from `study` out."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mlegui.core.optimisers import OPTIMISERS
from mlegui.core.simulate import Experiment
from mlegui.errors import Refusal
from mlegui.study import reports, settings
from mlegui.study.optimising import iterations
from mlegui.study.scene import Contest, Problem, Repeats
from mlegui.study.tables import Choices, read_file


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message} (see {self.prog} --help)")


def run(words: Sequence[str]) -> int:
    arguments = _parser().parse_args(words)
    if report := arguments.command(arguments):
        print(report.json if arguments.json else report.text)
    return 0


def _fit(arguments: argparse.Namespace) -> reports.Report:
    family = settings.family_or_file(arguments.model, arguments.component)
    known = settings.assignments(family, arguments.known)
    choices = Choices(**{name: getattr(arguments, name) for name in _TABLE_OPTIONS})
    data = read_file(arguments.file, choices)
    if data.trials is not None and "trials" in family.names:
        known.setdefault("trials", data.trials)
    problem = Problem(settings.model(family, known, {}, arguments.free), data)
    repeats = None if arguments.bootstrap is None else Repeats(arguments.bootstrap, arguments.seed)
    report = reports.fit_report(problem, arguments.target, arguments.level, repeats)
    if arguments.optimiser:
        start = settings.assignments(family, arguments.start)
        size = None if arguments.step_size is None else settings.number(arguments.step_size)
        return iterations.with_path(
            report, problem, arguments.optimiser, start, size, arguments.max_steps
        )
    if arguments.start or arguments.step_size:
        raise Refusal("--start and --step-size need an --optimiser.")
    return report


def _simulate(arguments: argparse.Namespace) -> reports.Report:
    family = settings.family_or_file(arguments.model, arguments.component)
    known, true = (settings.assignments(family, each) for each in (arguments.known, arguments.true))
    model = settings.model(family, known, true, arguments.free)
    experiment = Experiment(
        model, settings.truth(model, true), arguments.n, arguments.replicates, arguments.seed
    )
    target = arguments.target or family.names[model.free[0]]
    contest = Contest(target, (*arguments.estimator,) or ("mle",))
    level = arguments.level if arguments.coverage else None
    return reports.simulation_report(experiment, contest, level)


def _lessons(arguments: argparse.Namespace) -> reports.Report:
    from mlegui.study.lessons.course import course

    listed = [{"name": each.name, "title": each.title, "steps": each.steps} for each in course()]
    rows = [["name", "title", "steps"], *([*map(str, each.values())] for each in listed)]
    return reports.Report(listed, reports.text_table(rows))


def _render(arguments: argparse.Namespace) -> None:
    from mlegui.gui.exporting.render import render
    from mlegui.study.lessons.course import lesson_named
    from mlegui.study.lessons.lesson import Lesson, scene_or_lesson_in
    from mlegui.study.saving import document

    if (arguments.scene is None) == (arguments.lesson is None):
        raise Refusal("Name either a file or a --lesson to render.")
    if arguments.lesson is None:
        found = document.read(arguments.scene, scene_or_lesson_in)
    else:
        found = lesson_named(arguments.lesson)
    if isinstance(found, Lesson):
        scene = found.step(1 if arguments.step is None else arguments.step).scene
    elif arguments.step is None:
        scene = found
    else:
        raise Refusal("--step needs a lesson, and this file is a scene.")
    render(scene, arguments.out, arguments.size, arguments.scale, arguments.theme, arguments.panel)


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch("([0-9]{1,9})[xX×]([0-9]{1,9})", text)):
        raise Refusal(f"--size must be a width and a height, such as 1280x720, not “{text}”.")
    return int(sides[1]), int(sides[2])


_TABLE_OPTIONS = {
    "column": "the column of values, by name or number",
    "counts": "a column that says how often each value occurs",
    "sheet": "a workbook's sheet, by name or number",
    "separator": "comma, semicolon, tab, space, bar or none",
    "decimal": "point or comma",
    "header": "the row of column names; 0 for none",
}


def _parser() -> _Parser:
    parser = _Parser(
        prog="mlegui",
        usage="mlegui [FILE] | mlegui COMMAND ...",
        description="With no command, opens the window, on a scene, lesson, model or data file.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND", prog="mlegui")

    def repeatable(to: argparse.ArgumentParser, flag: str, metavar: str, help: str) -> None:
        to.add_argument(flag, action="append", default=[], metavar=metavar, help=help)

    def command(name: str, help: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=help)
        added.add_argument("--model", required=True, help="a name such as gamma, or a .toml file")
        repeatable(added, "--known", "NAME=VALUE", "hold a parameter at a value")
        repeatable(added, "--free", "NAME", "estimate a parameter that is usually known")
        repeatable(added, "--component", "C", 'of mixture-weights, such as "normal(0, 1)"')
        added.add_argument("--seed", type=int, default=1, help="default 1")
        added.add_argument("--json", action="store_true", help="print JSON")
        return added

    fit = command("fit", "fit a model to a column of numbers")
    fit.set_defaults(command=_fit)
    fit.add_argument("file", type=Path)
    for name, help in _TABLE_OPTIONS.items():
        fit.add_argument(f"--{name}", type=int if name == "header" else str, help=help)
    repeatable(fit, "--target", "T", "also estimate this formula in the parameters")
    fit.add_argument("--level", type=float, default=0.95, help="of the intervals; default 0.95")
    fit.add_argument("--bootstrap", type=int, metavar="R", help="add intervals from R refits")
    fit.add_argument("--optimiser", choices=OPTIMISERS, help="also list this method's iterates")
    repeatable(fit, "--start", "NAME=VALUE", "where the optimiser starts; by default near the fit")
    fit.add_argument("--step-size", metavar="S", help="by default one that suits the data")
    fit.add_argument("--max-steps", type=int, default=10_000, metavar="K", help="default 10000")

    simulate = command("simulate", "compare estimators on simulated samples")
    simulate.set_defaults(command=_simulate)
    repeatable(simulate, "--true", "NAME=VALUE", "a true value; by default the window's")
    simulate.add_argument("--n", type=int, required=True, help="the sample size")
    simulate.add_argument("--replicates", type=int, default=10_000, help="default 10000")
    simulate.add_argument("--target", help="a formula in the parameters; default the first free")
    repeatable(simulate, "--estimator", "E", "mle (the default), moments, or a formula in x")
    simulate.add_argument("--coverage", action="store_true", help="of Wald and profile intervals")
    simulate.add_argument("--level", type=float, default=0.95, help="of those; default 0.95")

    about = "list the lessons, in the order of a course"
    lessons = commands.add_parser("lessons", help=about, description=about)
    lessons.set_defaults(command=_lessons)
    lessons.add_argument("--json", action="store_true", help="print JSON")

    about = "draw a saved scene as a figure, with no display"
    render = commands.add_parser("render", help=about, description=about)
    render.set_defaults(command=_render)
    render.add_argument("scene", type=Path, nargs="?", metavar="SCENE", help="a .mlegui file")
    render.add_argument("--lesson", metavar="NAME", help="in place of a file; see mlegui lessons")
    render.add_argument("--step", type=int, metavar="K", help="of a lesson; default 1")
    render.add_argument("--out", type=Path, required=True, help="a .png, .svg or .pdf file")
    render.add_argument("--panel", metavar="TITLE", help="only this panel; its first words will do")
    render.add_argument("--size", type=_size, metavar="WxH", help="in the screen's pixels")
    render.add_argument("--scale", type=float, help="enlarges it all; default 2 for PNG, else 1")
    render.add_argument("--theme", choices=("light", "dark", "contrast"), default="light")
    return parser
