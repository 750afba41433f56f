"""A rating panel: who rates which frozen answers, and every rating that they have given."""

from dataclasses import dataclass
from typing import Literal

from pydantic import AwareDatetime, Field

from workbench.domain.cached import cached_property
from workbench.domain.frozen import Frozen
from workbench.domain.message import Message
from workbench.domain.rating.history import Standing, standing
from workbench.domain.rating.packet import Entry
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Column, Setup

Drawn = Literal["random", "picked", "check"]
"""Only items drawn at random enter headline figures. Check items test the raters, not the models."""
Source = Literal["window", "packet", "import", "simulated", "settled"]
CRITICAL = "critical"
"""Takes the place of a question's key in the name of the measure that counts critical answers."""
ORGANISER = "organiser"
"""Stands for the rater on a rating that settles a dispute."""
METRIC = "rating:"
"""Followed by a question's key, it names the measure made from its ratings."""


class Answer(Frozen):
    """A model's answer to a case, frozen for rating."""

    model: str
    text: str
    also: tuple[str, ...] = ()
    """Other models that said just the same, so that nobody rates it twice."""

    @property
    def models(self) -> tuple[str, ...]:
        return (self.model, *self.also)


class Item(Frozen):
    """One model's answer to a case, or two models' answers side by side, as they stood when frozen."""

    id: str
    row: int = Field(ge=0)
    """In the panel's own table of cases."""
    answers: tuple[Answer, ...] = Field(min_length=1, max_length=2)
    drawn: Drawn = "random"
    expected: dict[str, str] = Field(default_factory=dict)
    """A check item's known answers, by question."""

    @property
    def alike(self) -> bool:
        """Two answers that are the same: a tie, which nobody need look at."""
        return len(self.answers) == 2 and self.answers[0].text == self.answers[1].text


class Assignment(Frozen):
    """One item in a rater's queue. `swapped` shows its two answers the other way round."""

    id: str
    """What the rater's packet calls the item."""
    item: str
    swapped: bool = False


class Rater(Frozen):
    """A person on the panel, with the items that they were given."""

    id: str
    name: str
    qualification: str = ""
    languages: tuple[str, ...] = ()
    queue: tuple[Assignment, ...] = ()
    left_out: str = ""
    """Why the organiser keeps this rater's ratings out of the figures, if they do."""


class Draw(Frozen):
    """How cases are picked."""

    how: Literal["random", "groups", "selection", "disagreement"] = "random"
    cases: int = Field(default=50, ge=1)
    column: str | None = None
    """Whose groups get equal numbers of cases."""


class Check(Frozen):
    """An answer of the organiser's own to one of the cases, with the ratings that it should get."""

    row: int = Field(ge=0)
    text: str
    expected: dict[str, str]


class Panel(Frozen):
    """A draft until `started`. From then on, the rubric and the items that it has never change."""

    id: str
    title: str
    rubric: Rubric = Rubric()
    raters: tuple[Rater, ...] = ()
    per_item: int = Field(default=2, ge=1)
    draw: Draw = Draw()
    models: tuple[str, ...] | None = None
    """Whose answers are rated. None: every model but the baselines."""
    columns: tuple[str, ...] | None = None
    """What raters see of each case. None: the models' inputs."""
    seen: tuple[str, ...] = ()
    """Every column that has been shown to any rater, here or in a packet."""
    language_column: str | None = None
    """Cases go only to raters who have the language that this column names."""
    checks: tuple[Check, ...] = ()
    started: AwareDatetime | None = None
    setup: Setup | None = None
    """The study's settings when it started, which name its table of cases."""
    items: tuple[Item, ...] = ()
    rounds: tuple[Message, ...] = ()
    """How each batch of items was picked, in words."""
    strata: Column | None = None
    """Its groups were drawn in equal numbers, so figures are weighted back to their true sizes."""
    unanswered: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    """Each model's rows that were drawn at random but had no answer to rate."""

    def rater(self, id: str) -> Rater | None:
        return next((rater for rater in self.raters if rater.id == id), None)


class Rating(Entry):
    """An entry unblinded: `item` is the panel's own id, and preferences follow the order of its answers."""

    rater: str
    source: Source = "window"


class Imported(Frozen):
    """One rater's answers about one item, as read from somebody's spreadsheet."""

    row: int
    models: tuple[str, ...] = Field(min_length=1, max_length=2)
    rater: str
    """By name."""
    answers: dict[str, str]
    """Empty for an item that the file lists, and that nobody rated."""


@dataclass(frozen=True, eq=False)
class PanelRecord:
    """A panel with its whole history of ratings. A new rating makes a new record."""

    panel: Panel
    history: tuple[Rating, ...] = ()

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.id: item for item in self.panel.items}

    @cached_property
    def standings(self) -> dict[tuple[str, str], Standing[Rating]]:
        """By item and rater."""
        grouped: dict[tuple[str, str], list[Rating]] = {}
        for rating in sorted(self.history, key=lambda rating: rating.at):
            grouped.setdefault((rating.item, rating.rater), []).append(rating)
        return {key: standing(each, self.panel.rubric) for key, each in grouped.items()}

    @cached_property
    def current(self) -> dict[tuple[str, str], Rating]:
        """The rating that counts, by item and rater."""
        return {key: each.entry for key, each in self.standings.items()}

    @cached_property
    def conflicts(self) -> dict[tuple[str, str], dict[str, tuple[str, ...]]]:
        """By item, rater and question: the different answers that a rater gave in different copies."""
        found = {key: s.conflicts(self.panel.rubric) for key, s in self.standings.items() if s.rivals}
        return {key: each for key, each in found.items() if each}

    @cached_property
    def simulated(self) -> bool:
        return any(rating.source == "simulated" for rating in self.history)

    def is_whole(self) -> bool:
        """Whether everything that it refers to is there, as it is unless a file was damaged."""
        panel, questions = self.panel, {question.key: question for question in self.panel.rubric.questions}
        rows = panel.setup.cases.rows if panel.setup and panel.setup.cases else 0
        raters = {ORGANISER, *(rater.id for rater in panel.raters)}
        answers = (*(rating.answers for rating in self.history), *(item.expected for item in panel.items))
        return (
            all(item.row < rows for item in panel.items)
            and all(each.item in self.items for rater in panel.raters for each in rater.queue)
            and all(rating.item in self.items and rating.rater in raters for rating in self.history)
            and all(k in questions and questions[k].accepts(v) for each in answers for k, v in each.items())
        )

    def finished(self, rating: Rating | None) -> bool:
        """Whether it answers every question that its item asks, but for those that are typed."""
        if rating is None:
            return False
        return self.panel.rubric.complete(len(self.items[rating.item].answers), rating.answers)

    def done_by(self, rater: Rater) -> int:
        return sum(self.finished(self.current.get((each.item, rater.id))) for each in rater.queue)
