"""Items that deserve a second look: too easy, too hard, repeated, or at odds with their other versions."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.domain.frames import assigned
from workbench.domain.labels import label_key
from workbench.domain.language.prompts import columns_read
from workbench.domain.message import Message, Severity
from workbench.intake.duplicate_rows import by_content, row_hashes
from workbench.intake.row_codes import plainly_distinct
from workbench.intake.row_matches import find_matches
from workbench.results.audit import row_matching
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.messages import items as messages
from workbench.results.audit.parallel_versions import Parallels

_FEW_COPIES = 0.01


@dataclass(frozen=True, eq=False)
class Flag:
    """What one check found, with the items that it concerns."""

    message: Message
    rows: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=int))
    about: str = "flagged by the audit"
    """What to call them once selected."""
    names: tuple[str, ...] = ()
    """The items' own names, where these say more than their rows do."""

    @property
    def level(self) -> Severity:
        return self.message.severity


def unanimous(subject: AuditedItems) -> Iterator[Flag]:
    evaluation = subject.evaluation
    if evaluation is None:
        yield Flag(messages.unanimity_needs_run())
        return
    scored = [each for who in evaluation.models if (each := evaluation.supplied.scored(who.name))]
    pairs = [(each, evaluation.task.mistakes(each)) for each in scored]
    judged = [(each, wrong) for each, wrong in pairs if wrong is not None and wrong.dtype == bool]
    known = np.logical_and.reduce([each.known for each, _ in judged])
    if len(judged) < 2 or not known.any():
        yield Flag(messages.not_checked(messages.needs_two_models()))
        return
    total = int(known.sum())
    # No answer is no evidence about the item.
    hard = np.flatnonzero(np.logical_and.reduce([wrong & each.answered for each, wrong in judged]) & known)
    easy = np.flatnonzero(~np.logical_or.reduce([wrong for _, wrong in judged]) & known)
    if len(hard):
        # Where outcomes are partly chance, as with loans, every model is bound to miss some.
        level: Severity = "caution" if evaluation.task.language else "note"
        message = messages.all_wrong(len(judged), len(hard), total).with_severity(level)
        yield Flag(message, hard, "that every model gets wrong")
    if len(easy):
        yield Flag(messages.all_right(len(judged), len(easy), total), easy, "that every model gets right")
    if not len(hard):
        yield Flag(messages.none_always_wrong())


def _plain(value: object) -> str:
    return " ".join(str(value).split()).casefold()


def duplicates(subject: AuditedItems) -> Iterator[Flag]:
    """Flags for items that repeat another's inputs, and for those whose right answers then differ."""
    cases, setup = subject.cases, subject.setup
    inputs = setup.named("input", "context")
    if setup.traits.language:
        inputs = columns_read(cases) or inputs
    if not inputs or setup.review.reduced_from:
        why = messages.reduced_copy() if setup.review.reduced_from else messages.no_inputs()
        yield Flag(messages.not_checked(why))
        return
    kinds = {name: setup.column(name).kind for name in inputs}
    frame = by_content(cases.frame, setup)
    frame = assigned(frame, {n: row_matching.texts(frame[n], _plain) for n in inputs if kinds[n] == "text"})
    content = [name for name in inputs if kinds[name] in ("text", "image")]
    if not content and plainly_distinct(frame, inputs):
        yield Flag(messages.no_duplicates())
        return
    codes = pd.factorize(row_hashes(frame, inputs))[0]
    # Rows with nothing in them are alike, but they are not one item.
    twins = (np.bincount(codes)[codes] > 1) & frame[list(inputs)].notna().any(axis=1).to_numpy()
    if content:
        alike = pd.Series(row_hashes(frame, content)).duplicated(keep=False) & frame[content].notna().any(
            axis=1
        )
        if len(near := np.flatnonzero(alike.to_numpy() & ~twins)):
            yield Flag(
                messages.same_content(content, len(near), len(cases)),
                near,
                "that share their content with another",
            )
    if not twins.any():
        yield Flag(messages.no_duplicates())
        return
    worded = bool(content) or setup.traits.language
    if not worded and find_matches(cases, None).copies.count < _FEW_COPIES * len(cases):
        message = messages.same_few_inputs(int(twins.sum()), len(cases))
        yield Flag(message, np.flatnonzero(twins), "with the same inputs as another")
        return
    copies = int(twins.sum()) - len(np.unique(codes[twins]))
    yield Flag(
        messages.duplicates(copies, len(cases)), np.flatnonzero(twins), "with the same inputs as another"
    )
    if setup.outcome:
        outcomes = pd.Series(row_matching.texts(frame[setup.outcome], label_key))
        torn = np.flatnonzero(twins & (outcomes.groupby(codes).transform("nunique") > 1).to_numpy())
        if len(torn):
            yield Flag(
                # People who are alike on paper can still fare differently.
                messages.conflicting_duplicates(len(torn)).with_severity("problem" if worded else "note"),
                torn,
                "with the same inputs but different right answers",
            )


def disagreements(found: Parallels | None) -> Iterator[Flag]:
    if found is None:
        yield Flag(messages.not_checked(messages.no_versions()))
        return
    if found.problem:
        yield Flag(messages.not_checked(found.problem).with_severity("caution"))
        return
    reference = found.reference.name
    for each in found.differences:
        if len(each.items):
            yield Flag(
                messages.version_differs(
                    each.version, each.column, reference, len(each.items), each.compared, each.always
                ),
                each.rows,
                f"on which {each.column} differs in {each.version}",
                tuple(f"{found.how.item} {item}" for item in each.items[:1_000]),
            )
    for name, count in found.unmatched().items():
        yield Flag(messages.unmatched_items(name, reference, count))
    faulty = {each.version for each in found.differences if len(each.items)}
    if sound := [each for each in found.differences if each.version not in faulty]:
        versions, columns = (
            list(dict.fromkeys(getattr(each, part) for each in sound)) for part in ("version", "column")
        )
        yield Flag(messages.versions_agree(reference, versions, columns))


PARALLEL_TITLE = "Do versions of the same item agree?"


def checks(subject: AuditedItems, versions: Parallels | None) -> dict[str, list[Flag]]:
    """Under the question that each answers."""
    return {
        PARALLEL_TITLE: list(disagreements(versions)),
        "Does any item appear twice?": list(duplicates(subject)),
        "Which items does every model get right, or wrong?": list(unanimous(subject)),
    }
