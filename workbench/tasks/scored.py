"""One model's answers read against the true outcomes."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

import numpy as np

from workbench.analysis.calibration import reliability
from workbench.analysis.intervals import roc_auc
from workbench.analysis.intervals.effective_sample import rows_by_group
from workbench.analysis.intervals.holding import held
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.cached import cached_property
from workbench.domain.errors import MessageError
from workbench.domain.marks import Aspect, Marks
from workbench.domain.message import Message
from workbench.domain.time_order import TimeOrder

T = TypeVar("T")
Rows = np.ndarray | slice
"""Positions within a set of cases."""
ALL = slice(None)
MOST_KEPT = 200_000
"""Cases. Beyond this, an array for every measure and model would outweigh the table."""


class Unscorable(MessageError):
    """The answers do not fit the study's outcome. The message says why, for the user."""


class UnmatchedLabels(Unscorable):
    """The model and the cases seem to name the same things differently, and only the user can say how."""

    def __init__(self, message: Message, labels: tuple[str, ...]) -> None:
        super().__init__(message)
        self.labels = labels


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    """One entry per case in each array. An array is None where the model lacks that ability."""

    truth: np.ndarray
    known: np.ndarray
    """The case has a true outcome."""
    answered: np.ndarray
    counted: np.ndarray | None = None
    """Off for a case that is in no figure, not even one that needs no outcome. None: every case counts."""
    lost: np.ndarray | None = None
    """On where a language model's service failed. Unless answers are written, the case is not `known`."""
    design: Design
    order: TimeOrder | None = None
    """Of the cases in time, whether or not this model's errors go together in it."""
    answer: np.ndarray | None = None
    """Class codes, with -1 for no answer; or numbers, with NaN."""
    names: tuple[str, ...] = ()
    """What the class codes stand for: the outcomes, then any classes that only the model has."""
    own_classes: tuple[str, ...] = ()
    """Classes that it states a chance for, and that are none of the task's."""
    score: np.ndarray | None = None
    """As the model gave it."""
    sign: int = 1
    """-1 where a low score means the positive outcome, and 0 where scores rank nothing by definition."""
    chance: np.ndarray | None = None
    chance_cut_off: float | None = None
    """The `chance` from which the answer is "yes", where a cut-off on the chances decides."""
    happened: np.ndarray | None = None
    """Whether the event that `chance` and `score` speak of came true."""
    outcome_chance: np.ndarray | None = None
    """`true_chance`, where it does not follow from `chance`."""
    exposure: np.ndarray | None = None
    grades: np.ndarray | None = None
    """Codes of its rating grades. Both are given only where a measure needs them."""
    low: np.ndarray | None = None
    high: np.ndarray | None = None
    reply: np.ndarray | None = None
    """What a language model wrote. `answer` and `truth` are then codes that are equal where it is right."""
    extracted: np.ndarray | None = None
    """What the reply was taken to say."""
    marks: Marks | None = None
    """Whether each reply is right. `answer` goes by the best guess where that is unsure."""
    refusals: Marks | None = None
    other_marks: dict[Aspect, Marks] = field(default_factory=dict)
    """A judge's, on its further questions."""
    checks: np.ndarray | None = None
    """Of `marks`, by a person: see `checked_marks.CHECKS`."""
    passages: np.ndarray | None = None
    """What a chatbot retrieved for each reply, as a tuple of texts."""
    status: np.ndarray | None = None
    row: np.ndarray | None = None
    """Each reply's row among the task's cases."""
    prompt_loss: np.ndarray | None = None
    confidence_from: str = ""
    lacks: dict[str, Message] = field(default_factory=dict)
    """Why an array is None, by its name."""
    notes: tuple[Message, ...] = ()
    extra: dict[str, np.ndarray] = field(default_factory=dict)
    """Scores from outside the run, such as ratings, by the name of their measure."""
    parts: dict[str, np.ndarray] = field(default_factory=dict)
    """The marks of single fields, and a log's own scores, by the name of their measure."""
    _memo: dict[str, Any] = field(default_factory=dict, repr=False)

    def memo(self, name: str, make: Callable[["Scored"], T]) -> T:
        """Worked out once for all cases, so that a selection only has to index it."""
        if name not in self._memo:
            self._memo[name] = make(self)
        return self._memo[name]

    def flags(self, name: str, make: Callable[["Scored"], np.ndarray]) -> np.ndarray:
        """A `memo` of one yes or no per case, kept as bits: there is one for each measure and model."""
        if len(self.truth) <= MOST_KEPT:
            return self.memo(name, make)
        bits = self.memo(name, lambda scored: np.packbits(make(scored)))
        return np.unpackbits(bits, count=len(self.truth)).view(bool)

    def has(self, name: str) -> bool:
        """Whether it has that array, without working one out."""
        if name == "true_chance":
            return self.outcome_chance is not None or (self.has("score") and self.has("chance"))
        return getattr(self, name) is not None

    @property
    def true_chance(self) -> np.ndarray | None:
        """The probability given to the true outcome."""
        if self.outcome_chance is not None or not self.has("true_chance"):
            return self.outcome_chance
        assert self.chance is not None and self.happened is not None
        return np.abs(~self.happened - self.chance)

    def marks_of(self, aspect: Aspect) -> Marks | None:
        return {"right": self.marks, "refused": self.refusals, **self.other_marks}.get(aspect)

    def said(self, codes: int | np.ndarray) -> np.ndarray:
        """Where its answer is this class, or each case's own entry of `codes`."""
        assert self.answer is not None
        return np.equal(self.answer, codes)

    def take(self, rows: np.ndarray) -> "Scored":
        given = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays: dict[str, Any] = {k: v[rows] for k, v in given.items() if isinstance(v, np.ndarray)}
        arrays |= {k: v.take(rows) for k, v in given.items() if isinstance(v, Marks)}
        arrays["parts"] = {name: values[rows] for name, values in self.parts.items()}
        arrays["other_marks"] = {aspect: marks.take(rows) for aspect, marks in self.other_marks.items()}
        extra = {name: values[rows] for name, values in self.extra.items()}
        order = self.order and self.order.take(rows)
        return replace(self, **arrays, design=self.design.take(rows), order=order, extra=extra, _memo={})

    def only(self, rows: np.ndarray) -> "Scored":
        """As for copies, the cases for which `rows` is off stay in place but are in no figure."""
        truth = np.where(rows, self.truth, np.nan if self.truth.dtype.kind == "f" else -1)
        return replace(self, truth=truth, known=self.known & rows, counted=self.present & rows, _memo={})

    @cached_property
    def usable(self) -> np.ndarray:
        return self.known & self.answered

    @cached_property
    def present(self) -> np.ndarray:
        """The cases that count, with an outcome or without."""
        return np.ones(len(self.known), dtype=bool) if self.counted is None else self.counted

    @cached_property
    def decided(self) -> np.ndarray:
        return self.answered if self.counted is None else self.answered & self.counted

    @cached_property
    def ranks(self) -> np.ndarray:
        assert self.score is not None
        return roc_auc.ranks(np.where(self.answered, self.score * self.sign, 0.0))

    @cached_property
    def chance_ranks(self) -> np.ndarray:
        assert self.chance is not None
        if (
            self.score is not None
            and self.sign == 1
            and np.array_equal(self.chance, self.score, equal_nan=True)
        ):
            return self.ranks
        return roc_auc.ranks(np.where(self.answered, self.chance, 0.0))

    @cached_property
    def bins(self) -> np.ndarray:
        assert self.chance is not None
        return reliability.bin_codes(np.where(self.answered, self.chance, 0.0)).astype(np.int8)


def once(scored: Scored, rows: Rows, name: str, make: Callable[[], T]) -> T:
    """A result that is kept if it is for all the cases, and made afresh for a selection."""
    return scored.memo(name, lambda _: make()) if isinstance(rows, slice) else make()


def within(rows: Rows, keep: np.ndarray) -> Rows:
    """Those of `rows` for which `keep`, an array over all cases, is true."""
    if isinstance(rows, slice):
        return rows if keep.all() else np.flatnonzero(keep)
    if keep.all():  # Quicker than picking the rows out.
        return rows
    kept = keep[rows]
    return rows if kept.all() else rows.compress(kept)


_splits: dict[tuple[int, int], list[np.ndarray]] = {}
"""Of all the cases, for as long as the groups' codes live: every measure of every model asks for the same."""


@held
def _split_some(rows: np.ndarray, codes: np.ndarray, count: int) -> list[np.ndarray]:
    return [rows[part] for part in rows_by_group(codes[rows], count)]


def split(rows: Rows, codes: np.ndarray, count: int) -> list[np.ndarray]:
    """`rows` by group, where `codes` covers all cases. They must never be changed."""
    if not isinstance(rows, slice):
        return _split_some(rows, codes, count)
    if (key := (id(codes), count)) not in _splits:
        parts = rows_by_group(codes, count)
        for part in parts:
            part.flags.writeable = False
        _splits[key] = parts
        weakref.finalize(codes, _splits.pop, key, None)
    return _splits[key]
