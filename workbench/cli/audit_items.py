"""`workbench audit-items`: how many items dominate each one."""

import argparse
from pathlib import Path

from workbench.cli import messages
from workbench.cli.terminal import tell, write_out
from workbench.domain.errors import InputError, Question


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("items", type=Path, metavar="ITEMS", help="a table with one item per row")
    for flag, meaning in (
        ("--id", "a column that, with any others given, names the item"),
        ("--higher", "an axis on which more is better, such as welfare"),
        ("--lower", "an axis on which less is better, such as cost or noise"),
    ):
        parser.add_argument(
            flag, action="append", default=[], required=flag == "--id", metavar="COLUMN", help=meaning
        )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")


def start(options: argparse.Namespace) -> int:
    from workbench.domain.table import ReadOptions
    from workbench.intake.reading import read_table
    from workbench.report.spreadsheet import as_csv
    from workbench.workspace.audit.frontier import dominance_table

    if not (options.higher or options.lower):
        raise InputError(messages.no_axis())
    try:
        reading = ReadOptions(options.sheet, header=True, decimal=options.decimal)
        ids = set(options.id) - {*options.higher, *options.lower}
        table = read_table(options.items, reading, as_written=ids)
    except Question as question:
        if question.option in ("sheet", "decimal"):
            raise
        raise InputError(messages.needs_plain_csv(question.message)) from None
    counts, cautions = dominance_table(table, options.id, options.higher, options.lower)
    for note in table.notes:
        tell(note, "note")
    for caution in cautions:
        tell(caution, "warning")
    write_out(as_csv(counts))
    return 0
