"""`workbench benchrisk`: a benchmark's five scores, from the mitigations that it has adopted."""

import argparse
from pathlib import Path

from workbench.cli.terminal import tell, write_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "answers", type=Path, metavar="ANSWERS", help="a table whose column “mitigation” lists those adopted"
    )
    parser.add_argument(
        "--not-chatbot", action="store_true", help="score only the failure modes that apply to any model"
    )


def start(options: argparse.Namespace) -> int:
    from statistics import fmean

    from workbench.analysis.audit import benchrisk_scores
    from workbench.analysis.audit.benchrisk_catalogue import catalogue
    from workbench.domain.errors import InputError
    from workbench.workspace.audit.benchrisk_answers import only_a_header, read_answers
    from workbench.workspace.audit.messages import nothing_answered

    answers, cautions = read_answers(options.answers)
    if not answers and not only_a_header(options.answers):
        raise InputError(nothing_answered(options.answers.name))
    for caution in cautions:
        tell(caution, "warning")
    found = benchrisk_scores.scores(
        catalogue(not options.not_chatbot), {number for number, yes in answers.items() if yes}
    )
    rows = [*found.items(), ("mean", fmean(found.values())), ("minimum", min(found.values()))]
    write_out("dimension,score\n" + "".join(f"{name},{score!r}\n" for name, score in rows))
    return 0
