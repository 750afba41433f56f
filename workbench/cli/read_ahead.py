"""Reading a large file of cases while the rest of the program is still being imported."""

from argparse import Namespace
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields, replace
from importlib import import_module

from workbench.domain.table import ReadOptions, Table
from workbench.engine.host.memory_watch import give_back
from workbench.intake.reading import read_table

FEWEST_BYTES = 10_000_000
_NEEDED_LATER = ("scipy.optimize", "pypdf")
"""By a report. Imported then, they would hold up every thread."""


def reading_from(options: Namespace) -> ReadOptions:
    reading = ReadOptions(**{each.name: getattr(options, each.name) for each in fields(ReadOptions)})
    return replace(reading, separator="\t") if reading.separator in ("\\t", "tab") else reading


def begin_reading(options: Namespace) -> None:
    """Only of a CSV file, which needs no further library. A fault waits until the cases are asked for."""
    if options.command != "evaluate" or options.template or options.cases.suffix.lower() != ".csv":
        return
    with suppress(OSError):
        if options.cases.stat().st_size >= FEWEST_BYTES:
            pool = ThreadPoolExecutor(1)
            options.being_read = pool.submit(read_table, options.cases, reading_from(options))
            pool.shutdown(wait=False)


def read_cases(options: Namespace) -> Table:
    begun: Future[Table] | None = vars(options).pop("being_read", None)
    for name in _NEEDED_LATER if begun and options.report else ():
        import_module(name)
    table = begun.result() if begun else read_table(options.cases, reading_from(options))
    give_back()  # The file's text took several times the room of the table.
    return table
