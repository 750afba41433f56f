"""`workbench agreement`: how far raters agree, from a table with one rating per row."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.terminal import tell, write_out
from workbench.domain.table import ReadOptions


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("ratings", type=Path, metavar="RATINGS", help="a table with one rating per row")
    add("--item", action="append", required=True, metavar="COLUMN", help="what was rated; repeatable")
    add("--rater", required=True, metavar="COLUMN", help="who rated it")
    add("--rating", required=True, metavar="COLUMN", help="the rating")
    add(
        "--level",
        required=True,
        choices=("nominal", "ordinal", "interval", "ratio"),
        help="categories; ranks; equal steps; or equal steps from a true zero",
    )
    add("--missing", action="append", default=[], metavar="VALUE", help="it means no rating; repeatable")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="VALUE",
        help="it is a rating, though it looks like none",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook")


def start(options: Namespace) -> int:
    import pandas as pd

    from workbench.analysis.ratings.agreement import krippendorff_alpha, reading
    from workbench.analysis.ratings.coefficients import coefficients
    from workbench.intake.long_ratings import long_ratings
    from workbench.intake.reading import read_table
    from workbench.report.spreadsheet import as_csv

    table = read_table(
        options.ratings,
        ReadOptions(sheet=options.sheet, header=True),
        as_written=[*options.item, options.rater],
    )
    # R quotes NA only where it is a name.
    kept = options.keep + ["NA"] * (options.ratings.is_file() and b'"NA"' in options.ratings.read_bytes())
    found = long_ratings(
        table, options.item, options.rater, options.rating, options.level, options.missing, kept
    )
    for note in (*table.notes, *found.notes):
        tell(note, "note")
    alpha = krippendorff_alpha(found.items, found.values, options.level)
    others = coefficients(found.items, found.raters, found.values, options.level)
    figures = {"krippendorff_alpha": alpha} | others
    tell(reading(alpha), "note")
    rows = [(name, each.value, each.low, each.high, each.n) for name, each in figures.items()]
    write_out(as_csv(pd.DataFrame(rows, columns=["metric", "value", "low", "high", "n"])))
    return 0
