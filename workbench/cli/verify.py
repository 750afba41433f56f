"""`workbench verify`: does a report match a study?"""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("report", type=Path, metavar="REPORT.pdf")
    parser.add_argument("study", type=Path, metavar="STUDY")


def start(options: Namespace) -> int:
    from workbench.cli.terminal import plain, write_out
    from workbench.workspace.report.verifying import verify
    from workbench.workspace.study import Study

    with Study.open(options.study, writable=False) as study:
        found = verify(options.report, study)
    write_out("\n".join(map(plain, (found.headline, *found.lines))) + "\n")
    return 0 if found.verified else 1
