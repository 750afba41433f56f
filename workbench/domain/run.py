"""The record of one run: the settings that it used, and where its answers are."""

from datetime import datetime

from pydantic import Field

from workbench.domain.cost import Cost
from workbench.domain.frozen import Frozen
from workbench.domain.input_doubt import InputDoubts
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.row_matches import RowMatches
from workbench.domain.score_mix import InputPsi, Reference, ScoreMix
from workbench.domain.setup import ModelFacts, Setup, TableRef
from workbench.domain.shuffle_record import Shuffled

AS_SUPPLIED = "as-supplied"
BASELINE = "baseline:"
AS_ASKED = "asked:"
"""Before a column's name, among a set's changes: the text that a language model was given in its place."""


class CaseSet(Frozen):
    """The cases as supplied, or one scenario at one strength."""

    scenario: str = AS_SUPPLIED
    strength: float = 0.0
    key: str
    """Equal for sets of equal content, such as any scenario at strength 0 and the cases as supplied."""
    inputs: str = ""
    """The same for what a model is given, where that differs: weights are no part of it."""
    size: int
    weighted: bool = False
    attacked: bool = False
    other: bool = False
    """Other cases altogether, which are compared unpaired."""
    probe: bool = False
    """Made by a scenario for language models."""
    draw: int = 0
    """Which draw of fresh items it is. That decides them, together with the seed."""
    changed_columns: tuple[str, ...] = ()
    failure: Message = NO_MESSAGE
    unfit: bool = False
    """The failure is only that the scenario does not suit these cases, so it is "not tested"."""

    @property
    def inputs_key(self) -> str:
        return self.inputs or self.key


class RunEntry(Frozen):
    """One model on one set: the key of its stored answers, or why there are none."""

    model: str
    case_set: str
    answers: str = ""
    attack: str = ""
    """The key of the changes that an attack on this model found."""
    replies: str = ""
    """The key of its replies as they came, where `answers` adds the results of running their code."""
    partial: str = ""
    """The key of what it had answered before it failed, from which the next run goes on."""
    reason: Message = NO_MESSAGE
    failed: bool = False
    """The model or the scenario broke. Otherwise a reason says why the pair cannot be tested."""


class JudgeRecord(Frozen):
    """Where the marking judge's verdicts are stored, and how many there were when the run ended."""

    key: str = ""
    rows: int = 0
    failure: Message = NO_MESSAGE
    """Why it stopped before it had been asked everything."""


class Kept(Frozen):
    """The replies that earlier runs were given, and when the oldest was."""

    replies: int
    since: datetime


class Run(Frozen):
    """A finished run, with an entry for each model on each set of cases."""

    setup: Setup
    finished: datetime
    sets: tuple[CaseSet, ...]
    entries: tuple[RunEntry, ...]
    facts: dict[str, ModelFacts] = Field(default_factory=dict)
    doubts: dict[str, InputDoubts] = Field(default_factory=dict)
    steps: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Each scenario's steps in words, so that the report needs no plugin."""
    unreachable: dict[str, Message] = Field(default_factory=dict)
    """Models that could not be found, and why. Answers stored earlier stand in for them."""
    costs: dict[str, Cost] = Field(default_factory=dict)
    shuffles: dict[str, Shuffled] = Field(default_factory=dict)
    singly: dict[str, dict[str, Shuffled]] = Field(default_factory=dict)
    """By model and scenario: its answers with only one of the scenario's columns changed at a time."""
    matches: dict[str, RowMatches] = Field(default_factory=dict)
    """For each table of cases, by its fingerprint. Kept, since images and training rows may be gone later."""
    references: dict[Reference, TableRef] = Field(default_factory=dict)
    """The cases against which stability is measured."""
    score_mixes: dict[str, dict[Reference, ScoreMix]] = Field(default_factory=dict)
    """Each model's scores on them, where those are known."""
    earlier_groups: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """By column, the groups and classes of the study's last review, which these cases may lack."""
    earlier_size: float = 0.0
    """The average size of that review's outcomes, if they are numbers. These may be in another unit."""
    input_psi: dict[str, InputPsi] = Field(default_factory=dict)
    """In a reduced copy, by `stability.input_key`."""
    judged: JudgeRecord = JudgeRecord()
    sampled_from: TableRef | None = None
    """For a quick check: the whole table, of which `setup.cases` is a sample."""
    kept: Kept | None = None
    versions: dict[str, str] = Field(default_factory=dict)

    def entry(self, model: str, case_set: CaseSet) -> RunEntry | None:
        return next((e for e in self.entries if e.model == model and e.case_set == case_set.key), None)

    @property
    def by_column(self) -> list[Shuffled]:
        return [*self.shuffles.values(), *(each for own in self.singly.values() for each in own.values())]

    def stored_keys(self) -> set[str]:
        """The keys of all the tables that this run needs."""
        tables = {table.fingerprint for table in self.setup.tables} | {entry.attack for entry in self.entries}
        tables |= {each.answers for each in self.by_column} | {self.judged.key}
        tables |= {table.fingerprint for table in self.references.values()}
        tables |= {key for entry in self.entries for key in (entry.partial, entry.replies)}
        return tables | {entry.answers for entry in self.entries} | {changes_key(each) for each in self.sets}


def changes_key(case_set: CaseSet) -> str:
    """Where a stressed set's rows are stored, with whether each was changed."""
    return f"changes:{case_set.key}"
