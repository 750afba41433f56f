"""Items that deserve a second look: too easy, too hard, repeated, or at odds with their other versions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.domain.labels import label_key
from workbench.domain.language.prompts import columns_read
from workbench.domain.message import Severity
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, quoted
from workbench.intake.duplicate_rows import by_content, copied_rows, row_hashes
from workbench.results.audit import row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.parallel_versions import Parallels

_FEW_COPIES = 0.01


@dataclass(frozen=True, eq=False)
class Flag:
    level: Severity
    text: str
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=int))
    about: str = "flagged by the audit"
    """What to call them once selected."""
    names: tuple[str, ...] = ()
    """The items' own names, where these say more than their rows do."""


def _of(count: int, total: int) -> str:
    return f"{count:,} of {counted(total, 'item')} ({shown(count / total, 'share')})"


def unanimous(subject: AuditedItems) -> Iterator[Flag]:
    evaluation = subject.evaluation
    if evaluation is None:
        yield Flag("note", "Run the study to find the items that every model gets right, or wrong.")
        return
    scored = [each for who in evaluation.models if (each := evaluation.supplied.scored(who.name))]
    pairs = [(each, evaluation.task.mistakes(each)) for each in scored]
    judged = [(each, wrong) for each, wrong in pairs if wrong is not None and wrong.dtype == bool]
    known = np.logical_and.reduce([each.known for each, _ in judged])
    if len(judged) < 2 or not known.any():
        yield Flag(
            "note", "Not checked: this needs two or more models whose answers are either right or wrong."
        )
        return
    everyone, total = "Both models" if len(judged) == 2 else f"All {len(judged)} models", int(known.sum())
    # No answer is no evidence about the item.
    hard = np.flatnonzero(np.logical_and.reduce([wrong & each.answered for each, wrong in judged]) & known)
    easy = np.flatnonzero(~np.logical_or.reduce([wrong for _, wrong in judged]) & known)
    if len(hard):
        advice = "They may simply be hard, but check that the recorded answer is right."
        yield Flag(
            # Where outcomes are partly chance, as with loans, every model is bound to miss some.
            "caution" if evaluation.task.language else "note",
            f"{everyone} get {_of(len(hard), total)} wrong. {advice}",
            hard,
            "that every model gets wrong",
        )
    if len(easy):
        advice = "They do not help to tell these models' accuracy apart."
        yield Flag(
            "note",
            f"{everyone} get {_of(len(easy), total)} right. {advice}",
            easy,
            "that every model gets right",
        )
    if not len(hard):
        yield Flag("good", "No item is answered wrongly by every model.")


def _plain(value: object) -> str:
    return " ".join(str(value).split()).casefold()


def duplicates(subject: AuditedItems) -> Iterator[Flag]:
    cases, setup = subject.cases, subject.setup
    inputs = setup.named("input", "context")
    if setup.traits.language:
        inputs = columns_read(cases) or inputs
    if not inputs or setup.review.reduced_from:
        why = "this is a reduced copy" if setup.review.reduced_from else "the cases have no input columns"
        yield Flag("note", f"Not checked: {why}.")
        return
    kinds = {name: setup.column(name).kind for name in inputs}
    frame = by_content(cases.frame, setup)
    frame = frame.assign(**{n: row_matching.texts(frame[n], _plain) for n in inputs if kinds[n] == "text"})
    codes = pd.factorize(row_hashes(frame, inputs))[0]
    # Rows with nothing in them are alike, but they are not one item.
    twins = (np.bincount(codes)[codes] > 1) & frame[list(inputs)].notna().any(axis=1).to_numpy()
    if content := [name for name in inputs if kinds[name] in ("text", "image")]:
        alike = pd.Series(row_hashes(frame, content)).duplicated(keep=False) & frame[content].notna().any(
            axis=1
        )
        if len(near := np.flatnonzero(alike.to_numpy() & ~twins)):
            text = (
                f"have the same {listed(map(quoted, content))} as another, though their other inputs differ"
            )
            yield Flag(
                "note", f"{_of(len(near), len(cases))} {text}.", near, "that share their content with another"
            )
    if not twins.any():
        yield Flag("good", "No two items are the same in every input.")
        return
    worded = bool(content) or setup.traits.language
    if not worded and copied_rows(cases) < _FEW_COPIES * len(cases):
        text = "have the same inputs as another, as different cases can when described by a few columns"
        yield Flag(
            "note",
            f"{_of(int(twins.sum()), len(cases))} {text}.",
            np.flatnonzero(twins),
            "with the same inputs as another",
        )
        return
    copies = int(twins.sum()) - len(np.unique(codes[twins]))
    text = (
        f"Copies of an earlier item, with the same inputs: {_of(copies, len(cases))}. Each adds to its "
        "item's weight."
    )
    yield Flag("caution", text, np.flatnonzero(twins), "with the same inputs as another")
    if setup.outcome:
        outcomes = pd.Series(row_matching.texts(frame[setup.outcome], label_key))
        torn = np.flatnonzero(twins & (outcomes.groupby(codes).transform("nunique") > 1).to_numpy())
        if len(torn):
            yield Flag(
                # People who are alike on paper can still fare differently.
                "problem" if worded else "note",
                f"{counted(len(torn), 'item')} have the same inputs as another but a different right answer, "
                "so no model can get them all right.",
                torn,
                "with the same inputs but different right answers",
            )


def disagreements(found: Parallels | None) -> Iterator[Flag]:
    if found is None or found.problem:
        why = found.problem if found else "no versions of the same items, such as translations, are named."
        yield Flag("caution" if found else "note", f"Not checked: {why[0].lower()}{why[1:]}")
        return
    reference = quoted(found.reference.name)
    for each in found.differences:
        if len(each.items):
            always = f" There it is always {quoted(each.always)}." if each.always else ""
            yield Flag(
                "problem",
                f"In {quoted(each.version)}, the column {quoted(each.column)} differs from {reference} on "
                f"{_of(len(each.items), each.compared)}.{always}",
                each.rows,
                f"on which {each.column} differs in {each.version}",
                tuple(f"{found.how.item} {item}" for item in each.items[:1_000]),
            )
    for name, count in found.unmatched().items():
        yield Flag(
            "caution", f"Found in only one of {quoted(name)} and {reference}: {counted(count, 'item')}."
        )
    faulty = {each.version for each in found.differences if len(each.items)}
    if sound := [each for each in found.differences if each.version not in faulty]:
        versions, columns = (
            listed(map(quoted, dict.fromkeys(getattr(each, part) for each in sound)))
            for part in ("version", "column")
        )
        yield Flag("good", f"No difference from {reference} in {versions}, on {columns}.")


PARALLEL_TITLE = "Do versions of the same item agree?"


def checks(subject: AuditedItems, versions: Parallels | None) -> dict[str, list[Flag]]:
    """Under the question that each answers."""
    return {
        PARALLEL_TITLE: list(disagreements(versions)),
        "Does any item appear twice?": list(duplicates(subject)),
        "Which items does every model get right, or wrong?": list(unanimous(subject)),
    }
