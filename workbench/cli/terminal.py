"""What the commands say on the terminal."""

from __future__ import annotations

import io
import os
import re
import sys
import textwrap
import time
from typing import TYPE_CHECKING

from workbench.cli import messages
from workbench.domain.errors import InputError, Question
from workbench.domain.message import Message, with_flags

if TYPE_CHECKING:
    from workbench.engine.run.progress import Progress
    from workbench.findings import Summary
    from workbench.results.evaluation import Evaluation

# Users' text must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def prepare_streams() -> None:
    """No character stops a command, and a file or pipe gets UTF-8 whatever the system's code page."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:  # Started by pythonw. A library may still print.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def plain(text: str) -> str:
    """As the terminal shows it: a message in full, and no control characters."""
    return _CONTROL.sub(" ", with_flags(text))


def tell(text: str, label: str = "") -> None:
    """A line on standard error, after a label such as “warning”."""
    print(f"{label}: {plain(text)}" if label else plain(text), file=sys.stderr, flush=True)


def write_out(text: str) -> None:
    """UTF-8, whatever the terminal's own encoding."""
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))
        sys.stdout.flush()
    except BrokenPipeError:
        sys.stdout = None  # The reader has seen enough, as with `head`.


def explained(error: InputError) -> Message:
    if not isinstance(error, Question):
        return error.message
    return messages.question(error.message, error.option, tuple(value for value, _ in error.choices))


class ProgressLine:
    """Silent for a short run, then a line every few seconds."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 5

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + 5
            tell(", ".join(filter(None, (f"{progress.done:.0%} done", progress.doing, progress.time_left()))))


def summary_text(evaluation: Evaluation, summary: Summary) -> str:
    from workbench.domain.number_format import shown_estimate
    from workbench.domain.wording import counted
    from workbench.findings import verdict
    from workbench.results.performance.cost import costed
    from workbench.results.performance.model_ranking import abstainers
    from workbench.tasks.glossary import term

    def wrapped(text: str, start: str = "") -> str:
        indent = " " * len(start)
        return textwrap.fill(
            plain(text), 100, initial_indent=start, subsequent_indent=indent, break_on_hyphens=False
        )

    setup, scored_set, main = evaluation.setup, evaluation.supplied, evaluation.main
    lines = [
        f"{setup.title}: {counted(evaluation.cases.count, 'synthetic case' if setup.synthetic else 'case')}",
        "",
    ]
    lines += [wrapped(summary.headline), wrapped(summary.detail)]
    for line in verdict.lines(evaluation):
        lines += ["", wrapped(line.sentence)]
        for who, ruling in line.rulings.items():
            said = ". ".join(
                filter(None, (f"{who.title}: {ruling.word.lower()}", ruling.figure, plain(ruling.remark)))
            )
            lines.append(wrapped(said, "  - "))
    lines += ["", f"{main.words.full}, with 95% ranges"]
    width = max((len(who.title) for who in evaluation.model_entries), default=0)
    partial = abstainers(scored_set, [who.name for who in evaluation.model_entries], main)
    for who in evaluation.model_entries:
        figure = scored_set.estimate(who.name, main)
        only = f", on only {counted(figure.n, 'case')}" if who.name in partial else ""
        lines.append(f"  {who.title:<{width}}  {shown_estimate(figure, main.unit)}{only}")
    for title, topics in (
        ("Quick check", ("depth",)),
        ("Failures", ("failure",)),
        ("Against simple methods", ("baselines",)),
        ("Outcomes seldom found", ("outcomes",)),
        ("Calibration", ("calibration",)),
        ("Too high or too low", ("bias",)),
        ("Groups", ("fairness",)),
        ("Under stress", ("robustness", "breaking")),
        ("Language scenarios", ("language",)),
        ("Weak spots", ("weak-spot",)),
        ("Over time", ("time", "history")),
        ("Ratings", ("ratings", "judges")),
        ("The test itself", ("criteria", "audit")),
        ("Not tested", ("untested",)),
    ):
        if told := summary.about(*topics):
            lines += ["", title, *(wrapped(finding.message, "  - ") for finding in told)]
    for who, figures in costed(evaluation).items():
        known = (
            f"  {term(name).full}: {shown_estimate(each, 'amount')}. {plain(each.note)}".rstrip()
            for name, each in figures.items()
            if each.defined
        )
        lines += ["", f"Cost of {who.title}", *(list(known) or [f"  {plain(figures['latency_ms'].note)}"])]
    return plain("\n".join(lines)) + "\n"
