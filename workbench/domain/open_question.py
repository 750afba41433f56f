"""A doubt that only the user can settle, and the figures that wait for the answer.

Questions are worked out afresh by the finders in `results.questions`. Only their answers are stored.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

from workbench.domain import messages
from workbench.domain.assumptions import NO, YES
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import BASELINE
from workbench.domain.setup import Setup
from workbench.domain.shell import shell_word


def flag(name: str, value: str) -> str:
    """As it is typed in a shell. A leading minus, except of a plain number, would begin another option."""
    joined = value.startswith("-") and not value[1:].replace(".", "", 1).isdecimal()
    return f"--{name}{'=' if joined else ' '}{shell_word(value)}"


@dataclass(frozen=True)
class Choice:
    """One answer to an open question."""

    value: str
    words: str
    """On its button."""
    effect: Message = NO_MESSAGE
    """What it would do, in figures."""
    flag: str = ""
    """What gives it on the command line, where that is not `--assume KEY=VALUE`."""
    change: Callable[[Setup], Setup] | None = None
    """In place of recording an assumption: a setting with a flag of its own, which ends the doubt."""
    rules_out: bool = False
    """It confirms a fault that only a corrected file or model can end, so the figures stay withheld."""

    def __post_init__(self) -> None:
        assert self.flag or not self.change


@dataclass(frozen=True)
class Withheld:
    """The figures that depend on a question: those that fit every field given. With none given, all."""

    models: Collection[str] = ()
    baselines: bool = False
    """The simple methods, besides any `models`."""
    measures: Collection[str] = ()
    columns: Collection[str] = ()
    """Figures for the groups of these columns."""
    chances: bool = False
    """Whatever reads scores as chances, such as calibration."""
    scenario: str | None = None
    """Only for the cases of that scenario's own file."""

    def concerns(self, model: str) -> bool:
        if not (self.models or self.baselines):
            return True
        return model in self.models or (self.baselines and model.startswith(BASELINE))

    def covers(
        self,
        measure: str | None,
        models: Iterable[str],
        columns: Iterable[str] = (),
        scenario: str | None = None,
    ) -> bool:
        """A measure of None stands for what is said of no one measure."""
        return (
            not self.chances
            and self.scenario in (None, scenario)
            and any(map(self.concerns, models))
            and (not self.measures or measure in self.measures)
            and (not self.columns or any(column in self.columns for column in columns))
        )


ONLY_VERDICTS = Withheld(measures=("verdict",))
"""Every figure is given. A criterion that waits has the question's note as its reason."""


@dataclass(frozen=True)
class OpenQuestion:
    """`key` names the doubt the same way in every file of cases, so that its answer carries over."""

    key: str
    asked: Message
    choices: tuple[Choice, ...]
    withholds: Withheld = Withheld()
    evidence: Message = NO_MESSAGE
    """What raised the doubt."""
    ruled_out_by: Choice | None = None
    """Set by `withholding`, once that answer is given."""

    def __post_init__(self) -> None:
        """Where only one answer lets the figures stand, the true one may still be the other."""
        if len(self.choices) == 1:
            value, words = (YES, "Yes") if self.choices[0].value == NO else (NO, "No")
            other = Choice(value, words, messages.no_verdict_until_corrected(), rules_out=True)
            object.__setattr__(self, "choices", (*self.choices, other))

    def chosen(self, setup: Setup) -> Choice | None:
        """A choice that changes a setting is not made by naming it."""
        answer = setup.assumptions.get(self.key)
        return next((each for each in self.choices if each.value == answer and not each.change), None)

    def withholding(self, setup: Setup) -> "OpenQuestion | None":
        """The question as it stands, unless its answer lets the figures be shown."""
        if (chosen := self.chosen(setup)) is None:
            return self
        return replace(self, ruled_out_by=chosen) if chosen.rules_out else None

    def answered(self, setup: Setup, choice: Choice) -> Setup:
        return choice.change(setup) if choice.change else setup.assuming(self.key, choice.value)

    def flag_of(self, choice: Choice) -> str:
        return choice.flag or flag("assume", f"{self.key}={choice.value}")

    @property
    def note(self) -> Message:
        """What stands in place of a withheld figure."""
        if self.ruled_out_by:
            return messages.must_be_put_right()
        flags = " ".join(f"{each.words}: {self.flag_of(each)}." for each in self.choices)
        return messages.needs_answer(self.asked, flags)

    @property
    def in_full(self) -> Message:
        """With its evidence and what each answer would do."""
        if self.ruled_out_by:
            return messages.ruled_out(self.asked, self.ruled_out_by.words)
        return messages.open_question(
            self.asked,
            self.evidence,
            [messages.choice(each.words, self.flag_of(each), each.effect) for each in self.choices],
        )


def question_in(note: Message) -> Message:
    """What is asked, if this is the note on a withheld figure."""
    found = note.part(messages.needs_answer)
    asked: Message = found.fields["asked"] if found else NO_MESSAGE
    return asked
