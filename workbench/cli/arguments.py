"""The commands and their options. Scripts rely on these names: add to them, but change none."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

import workbench
from workbench import paths
from workbench.cli import messages, tools
from workbench.domain.errors import InputError
from workbench.domain.review_settings import TIME_LIMIT
from workbench.domain.task_traits import TASK_TRAITS, task_settings
from workbench.domain.wording import listed

COMMANDS = ("demo", "evaluate", "run", "export", *tools.TOOLS)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", Path, lambda name: paths.reachable(Path(name)))

    def error(self, message: str) -> NoReturn:
        raise InputError(messages.bad_arguments(message, self.prog))


def window_parser() -> argparse.ArgumentParser:
    window = _Parser(prog="workbench", allow_abbrev=False)
    window.add_argument("study", nargs="?", type=Path)
    return window


def parser() -> argparse.ArgumentParser:
    top = _Parser(
        prog="workbench",
        usage="workbench [STUDY] | workbench COMMAND ...",
        description="Decide whether a model is fit to deploy. With no command, the window opens.",
        epilog=(
            "Exit status: 0 done; 1 a criterion is not met or lacks evidence, or a report fails to verify; "
            "2 bad input; 3 a model failed, with the other results still written."
        ),
    )
    top.add_argument("--version", action="version", version=f"Evaluation Workbench {workbench.__version__}")
    commands = top.add_subparsers(dest="command", required=True, prog="workbench", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        # An abbreviation that works today would stop working when an option is added.
        found = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        outputs = found.add_argument_group("outputs (with none, a summary is printed)")
        outputs.add_argument("--study", type=Path, metavar="FILE", help="save the study, as it runs")
        outputs.add_argument(
            "--overwrite", action="store_true", help="replace a study that holds ratings or other work"
        )
        outputs.add_argument(
            "--report", type=Path, metavar="FILE", help="write the report, as .pdf or, for Word, .docx"
        )
        outputs.add_argument(
            "--results", metavar="FILE.csv", help="write every figure (.csv, .xlsx, or - for standard output)"
        )
        outputs.add_argument(
            "--answers",
            type=Path,
            metavar="FILE.csv",
            help="write every answer with its mark (.csv or .xlsx)",
        )
        outputs.add_argument(
            "--save-template", type=Path, metavar="FILE.review", help="save the set-up, without the cases"
        )
        outputs.add_argument("--summary", action="store_true", help="make the report a two-page summary")
        outputs.add_argument(
            "--full-tables", action="store_true", help="add every table, finding and chart to the report"
        )
        outputs.add_argument("--paper", choices=("a4", "letter"), help="the report's paper size")
        return found

    demo = command("demo", "run a sample study")
    demo.add_argument(
        "name",
        nargs="?",
        help="lending (the default), credit-portfolio, "
        "heart-risk, breast-cancer, digits, diabetes, support-messages or language",
    )
    evaluate = command("evaluate", "evaluate models on a table of cases")
    evaluate.add_argument(
        "cases",
        type=Path,
        metavar="CASES",
        help="a table, a folder of images per class, or logs of Inspect or lm-evaluation-harness",
    )
    evaluate.add_argument("--template", type=Path, metavar="FILE.review", help="start from this saved set-up")
    _case_options(evaluate)
    _model_options(evaluate)
    _language_options(evaluate)
    _reading_options(evaluate)
    run = command("run", "run a study again, adding to it unless --study is given")
    for each in (run, command("export", "write what a study holds; needs no model")):
        each.add_argument("source", type=Path, metavar="STUDY")
    run.add_argument("--cases", type=Path, metavar="FILE", help="test on these cases instead")
    run.add_argument(
        "--join", action="append", default=[], type=Path, metavar="FILE", help="scores for the new cases"
    )
    run.add_argument(
        "--same-rate",
        action="append",
        default=[],
        metavar="MODEL",
        help="match its cut-off on these cases",
    )
    run.add_argument(
        "--stability-against",
        choices=("development", "first", "previous"),
        help="the training file, or an earlier review",
    )
    _reading_options(run)
    for each in (evaluate, run):
        _answer_options(each)
        each.add_argument(
            "--renamed",
            action="append",
            default=[],
            metavar="OLD=NEW",
            help="a column of the template, or of the last cases, and its name now",
        )
        _rating_options(each)
        each.add_argument(
            "--watch",
            action="store_true",
            help=(
                "ask hosted models 30 fixed probes twice, now and after every run, to notice a swapped model"
            ),
        )
        each.add_argument(
            "--trust",
            action="store_true",
            help="allow, and list, model files that run code and stored addresses",
        )
    for each in (demo, evaluate, run):
        each.add_argument("--quick", action="store_true", help="run a stratified sample of 1,000 cases")
        each.add_argument(
            "--cost", action="store_true", help="also measure time, memory and energy, which vary"
        )
        each.add_argument(
            "--time-limit",
            type=float,
            metavar="SECONDS",
            help=f"stop a model that has not opened, or answered a batch, by then; default {TIME_LIMIT:g}",
        )
        where = each.add_mutually_exclusive_group()
        where.add_argument(
            "--workers", type=int, metavar="N", help="ask the models in N processes at once; default 1"
        )
        where.add_argument(
            "--cluster",
            metavar="ADDRESS",
            help="ask them on the workers of this Dask scheduler, which are sent the cases and model files",
        )
    for name, summary in tools.TOOLS.items():
        tools.module_of(name).add_arguments(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    return top


def _case_options(evaluate: argparse.ArgumentParser) -> None:
    add = evaluate.add_argument_group("cases (* may be repeated)").add_argument
    add("--outcome", metavar="COLUMN", help="the true outcomes")
    add(
        "--task",
        metavar="KIND",
        help=f"{listed(TASK_TRAITS, most=len(TASK_TRAITS), last='or')}; guessed when left out",
    )
    for each in task_settings().values():
        add(each.flag, default="", metavar=each.example, help=each.explanation.replace("%", "%%"))
    add(
        "--positive",
        metavar="LABEL",
        help="the outcome that counts as yes; needed unless it is 1, true or yes",
    )
    add(
        "--favourable",
        metavar="LABEL",
        help="the decision that benefits the person; impact ratios need it",
    )
    for flag, about in (
        ("--name", "* what to call an outcome, as in 1=defaulted"),
        ("--decision-name", "* what to call the decision that predicts it, as in 1=declined"),
    ):
        add(flag, action="append", default=[], metavar="VALUE=WORDS", help=about)
    add("--case-name", default="", metavar="WORD", help="what the cases are, such as patients")
    add("--id", metavar="COLUMN", help="what names a case")
    add("--unit", metavar="COLUMN", help="what names its person or site")
    add("--weight", metavar="COLUMN", help="sampling weights: how many cases each row stands for")
    add("--exposure", metavar="COLUMN", help="the amount at stake, for a second view in money")
    add(
        "--loss-share", type=float, default=1.0, metavar="S", help="of it, lost in a default (1 unless given)"
    )
    add(
        "--follow-up", metavar="COLUMN", help="how long each case was followed; scores are risks by --horizon"
    )
    add("--input", metavar="COLUMN", help="the text or image path that a model is given")
    add(
        "--group",
        action="append",
        default=[],
        metavar="COLUMN",
        help="* a protected group, checked for equal treatment",
    )
    add(
        "--breakdown",
        action="append",
        default=[],
        metavar="COLUMN",
        help="* only split the figures by this column",
    )
    add(
        "--reference-group",
        action="append",
        default=[],
        metavar="COLUMN=VALUE",
        help="* the group that impact ratios compare with (default: the best treated)",
    )
    add(
        "--set-aside",
        action="append",
        default=[],
        nargs=2,
        metavar=("COLUMN=VALUE", "REASON"),
        help="* leave a tiny group out of comparisons and criteria; the report prints the reason",
    )
    add(
        "--bands",
        action="append",
        default=[],
        metavar="COLUMN=CUTS",
        help="* group numbers, as in age=30,45,60",
    )
    add(
        "--ignore",
        action="append",
        default=[],
        metavar="COLUMN",
        help="* keep this column from baselines and scenarios",
    )
    add(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="* use this column as an input, whatever was guessed",
    )
    add(
        "--join",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="* add saved answers from this file, by id",
    )
    add("--title", metavar="TEXT", help="the report's title")
    add("--seed", type=int, metavar="N", help="default 0, with fresh items new each time")


def _rating_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("people's ratings (* may be repeated)").add_argument
    add("--ratings", type=Path, metavar="FILE", help="import ratings of the models' answers from this table")
    add("--ratings-drawn", metavar="HOW", help="how its cases were chosen: random, or the name of a stratum")
    for name, text in (("good", "the good end of a question"), ("critical", "an answer that is critical")):
        add(f"--ratings-{name}", action="append", default=[], metavar="QUESTION=ANSWER", help=f"* {text}")


def _answer_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("answers to open questions (* may be repeated)").add_argument
    add("--missing", action="append", default=[], metavar="VALUE", help="* this value means missing")
    add("--blank-outcome", metavar="LABEL", help="a blank outcome means this one")
    add(
        "--percent",
        action="append",
        default=[],
        metavar="COLUMN",
        help="* these scores are chances from 0 to 100",
    )
    add(
        "--assume",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="* an answer, as its question names it",
    )


def _model_options(evaluate: argparse.ArgumentParser) -> None:
    add = evaluate.add_argument_group("models (* may be repeated)").add_argument

    def many(flag: str, metavar: str, text: str) -> None:
        add(flag, action="append", default=[], metavar=metavar, help=f"* {text}")

    many("--model", "FILE", "a model file, folder, Hugging Face name or HTTP address")
    many("--setting", "MODEL.NAME=VALUE", "a setting of that model's plugin")
    many("--columns", "MODEL=A,B,C", "what to give a model that does not name its columns, in order")
    many("--scores", "COLUMN", "saved probabilities or scores of the positive outcome")
    add(
        "--threshold",
        action="append",
        default=[],
        type=float,
        metavar="T",
        help="* T or more means yes; once, or once per score",
    )
    many("--decisions", "SCORES=COLUMN", "the decisions of the model that gave those scores")
    many("--chances", "SCORES=COLUMN", "the chances of the model whose scores are points")
    many("--grades", "SCORES=COLUMN", "the rating grades of the model that gave those scores")
    add("--current", metavar="MODEL", help="the one in use, with which the others are compared")
    many("--same-rate", "MODEL", "cut it at the approval rate of the one in use")
    add("--cut-off-table", choices=("credit", "clinical"), help="the columns of the table of cut-offs")
    many("--reversed", "COLUMN", "for this score, low means yes")
    many("--predictions", "COLUMN", "saved labels, numbers or written answers")
    many("--confidence", "COLUMN", "confidence in the predictions; once for each, or not at all")
    add(
        "--range",
        action="append",
        default=[],
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="* columns around predicted numbers",
    )
    many("--probabilities", "COLUMN,COLUMN...", "saved probabilities, one column per class")
    many("--match", "LABEL=OUTCOME", "what a model's label means, where names differ")
    add("--train", type=Path, metavar="FILE", help="fit the baselines on this file")
    add("--no-baselines", action="store_true", help="leave the baselines out")
    add("--main-measure", metavar="METRIC", help="the measure that comparisons and curves use")
    many(
        "--scenario",
        "NAME[=STRENGTH]",
        "a template such as entry-errors, or a .scenario file; swept, or at one strength from 0 to 1",
    )
    many(
        "--require",
        "'METRIC>=X'",
        "a criterion (or <=), optionally followed by: in each COLUMN, under SCENARIO",
    )
    many("--rule", "TEXT", "a further baseline, such as 'amount over 10,000 means refuse'")
    many("--part", "PART=COLUMN", "which column plays a part of a template; guessed when left out")
    add(
        "--other-cases",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="* real cases from elsewhere, as a scenario",
    )


def _language_options(evaluate: argparse.ArgumentParser) -> None:
    add = evaluate.add_argument_group("language models (* may be repeated)").add_argument

    def many(flag: str, metavar: str, text: str) -> None:
        add(flag, action="append", default=[], metavar=metavar, help=f"* {text}")

    many("--server", "ADDRESS=MODEL", "a language model on an OpenAI-compatible server")
    many("--chatbot", "NAME=FILE", "any chatbot, by a file that holds an example request")
    many("--duplicate", "MODEL=NAME", "that language model once more, to be given another prompt")
    many("--model-prompt", "MODEL=TEXT", "that model's own message, with {question} in it")
    many("--price", "MODEL=IN,OUT[,CAP]", "per million tokens read and written, and the most for one run")
    many("--option", "COLUMN", "an option of a choice, or one column of lists; guessed when left out")
    many("--document", "COLUMN", "a reference document that is shown with the prompt")
    add("--turns", metavar="COLUMN", help="the earlier turns of the conversation")
    add("--prompt", metavar="TEXT", help="a template, with columns' names in braces")
    add("--instruction", metavar="TEXT", help="how to answer, in place of the usual line")
    add("--scorer", metavar="NAME", help="what counts as right: a rule, such as contains or json, or judge")
    add("--pattern", metavar="REGEX", help="where the answer stands in a reply; it chooses the rule pattern")
    add(
        "--judge", metavar="ADDRESS=MODEL", help="a model that settles unsure marks; with --scorer judge, all"
    )
    many(
        "--judge-asks", "QUESTION", "correct, grounded, refused, or your own; the first decides what is right"
    )
    add("--first-option", type=int, choices=(0, 1), help="where outcomes are the options' numbers")
    add(
        "--confidence-from",
        choices=("log-probabilities", "agreement", "stated", "none"),
        metavar="SOURCE",
        help="log-probabilities (the default), agreement, stated or none",
    )


def _reading_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("reading files (detected when left out)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", action="store_const", const=True, help="the first row names the columns")
    add(
        "--no-header",
        action="store_const",
        const=False,
        dest="header",
        help="columns are named column1, column2...",
    )
    add("--skip-rows", type=int, metavar="N", help="rows above the header")
    add("--separator", metavar="CHARACTER")
    add("--encoding", metavar="NAME")
    add("--decimal", choices=(".", ","), metavar="MARK", help="a point or a comma")
    add("--date-order", choices=("dmy", "mdy"))
    add("--year", choices=("first", "last"), help="its place in a date such as 24-01-31")
    add("--hidden-rows", choices=("keep", "skip"), help="a sheet's hidden or filtered rows")
    add("--total-rows", choices=("keep", "skip"), help="rows named like totals that do not add up")
