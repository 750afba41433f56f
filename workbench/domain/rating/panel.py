"""A rating panel: who rates which frozen answers, and every rating that they have given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from workbench.domain.cached import cached_property
from workbench.domain.frozen import Frozen
from workbench.domain.message import Message
from workbench.domain.rating.history import Standing, standing
from workbench.domain.rating.packet import Entry
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Column, Setup

Drawn = Literal["random", "picked", "check", "pilot"]
"""Only items drawn at random enter headline figures. Checks test the raters; a pilot, the rubric."""
Stage = Literal["pilot", "rate", "settle", "closed"]
Source = Literal["window", "packet", "import", "simulated", "settled"]
CRITICAL = "critical"
"""Takes the place of a question's key in the name of the measure that counts critical answers."""
ORGANISER = "organiser"
"""Stands for the rater on a rating that settles a dispute."""
METRIC = "rating:"
"""Followed by a question's key, it names the measure made from its ratings."""
NO_ANSWER = "(No answer was given: the reply is empty.)"


class Answer(Frozen):
    """A model's answer to a case, frozen for rating."""

    model: str
    text: str
    also: tuple[str, ...] = ()
    """Other models that said just the same, so that nobody rates it twice."""

    @property
    def models(self) -> tuple[str, ...]:
        return (self.model, *self.also)

    @property
    def shown(self) -> str:
        return self.text or NO_ANSWER


class Item(Frozen):
    """One model's answer to a case, or two models' answers side by side, as they stood when frozen."""

    id: str
    row: int = Field(ge=0)
    """In the panel's own table of cases."""
    answers: tuple[Answer, ...] = Field(min_length=1, max_length=2)
    drawn: Drawn = "random"
    expected: dict[str, str] = Field(default_factory=dict)
    """A check item's known answers, by question."""
    number: int = Field(default=0, ge=0)
    """By which the organiser and the report know it, for good. 0: its place in the panel."""
    version: int = Field(default=1, ge=1)
    """Of the rubric that it is rated under. It matters only in the pilot."""

    @property
    def is_real(self) -> bool:
        """It is rated to judge a model, rather than the raters or the rubric."""
        return self.drawn in ("random", "picked")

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
    retired: tuple[Assignment, ...] = ()
    """Items of a pilot that is over. They are no longer handed out, but a late file still merges."""
    removed: bool = False
    """They get no more items and owe none. What they have rated stays."""

    @property
    def active(self) -> bool:
        return not (self.left_out or self.removed)


class Draw(Frozen):
    """How cases are picked."""

    how: Literal["random", "groups", "selection", "disagreement"] = "random"
    cases: int = Field(default=50, ge=1)
    column: str | None = None
    """Whose groups get equal numbers of cases."""
    stratum: str = ""
    """A name, such as "High risk", under which picked cases get figures and criteria of their own."""


class Stratum(Frozen):
    """Cases that were picked for a stated reason, whether or not they were also drawn at random."""

    name: str
    rows: tuple[int, ...] = ()
    unanswered: dict[str, tuple[int, ...]] = Field(default_factory=dict)


class Unblinding(Frozen):
    """How a panel stood when the organiser was first shown which model gave which answer."""

    at: AwareDatetime
    how: Literal["closed", "chosen"]
    ratings: int = Field(ge=0)
    """The length of its history then."""
    items: int = Field(ge=0)
    left_out: tuple[str, ...] = ()
    figures: dict[str, dict[str, float]] = Field(default_factory=dict)
    """By model and measure."""
    critical: dict[str, int] = Field(default_factory=dict)


class Check(Frozen):
    """An answer of the organiser's own to one of the cases, with the ratings that it should get."""

    row: int = Field(ge=0)
    text: str
    expected: dict[str, str]


class Panel(Frozen):
    """A draft until `started`. Its items never change, and nor does its rubric once the pilot is over."""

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
    undrawn: tuple[int, ...] = ()
    """Rows that joined the study after the last random draw, and so had no chance in it."""
    named_strata: tuple[Stratum, ...] = ()
    stage: Stage = "rate"
    earlier_rubrics: tuple[Rubric, ...] = ()
    """The versions that the pilot replaced, oldest first."""
    began_blind: bool = False
    """The organiser was shown no item's model from the start. Not so for an import, or in format 1."""
    unblinded: Unblinding | None = None
    closed: AwareDatetime | None = None

    @property
    def blind(self) -> bool:
        return self.began_blind and self.unblinded is None

    @property
    def version(self) -> int:
        return len(self.earlier_rubrics) + 1

    def rubric_of(self, item: Item) -> Rubric:
        earlier = item.drawn == "pilot" and item.version < self.version
        return self.earlier_rubrics[item.version - 1] if earlier else self.rubric

    def with_stratum(self, name: str, rows: Iterable[int], silent: Mapping[str, tuple[int, ...]]) -> Self:
        """With these rows added to the stratum of that name."""
        found = {each.name: each for each in self.named_strata}
        old = found.get(name, Stratum(name=name))
        found[name] = old.but(
            rows=tuple(dict.fromkeys((*old.rows, *rows))),
            unanswered=old.unanswered | {m: (*old.unanswered.get(m, ()), *own) for m, own in silent.items()},
        )
        return self.but(named_strata=tuple(found.values()))

    def rater(self, id: str) -> Rater | None:
        return next((rater for rater in self.raters if rater.id == id), None)


class Overruling(Frozen):
    """Who set critical marks aside in settling an item, and why."""

    by: str
    reason: str
    raters: tuple[str, ...]
    """Whose marks were in view. Another's, which comes later, stands."""


class Rating(Entry):
    """An entry unblinded: `item` is the panel's own id, and preferences follow the order of its answers."""

    rater: str
    source: Source = "window"
    overruling: Overruling | None = None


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
    def _places(self) -> dict[str, int]:
        return {id: place for place, id in enumerate(self.items, 1)}

    def number(self, item: Item) -> int:
        return item.number or self._places[item.id]

    def _rubric_for(self, id: str) -> Rubric:
        return self.panel.rubric_of(self.items[id]) if id in self.items else self.panel.rubric

    @cached_property
    def standings(self) -> dict[tuple[str, str], Standing[Rating]]:
        """By item and rater."""
        grouped: dict[tuple[str, str], list[Rating]] = {}
        for rating in sorted(self.history, key=lambda rating: rating.at):
            grouped.setdefault((rating.item, rating.rater), []).append(rating)
        return {key: standing(each, self._rubric_for(key[0])) for key, each in grouped.items()}

    @cached_property
    def current(self) -> dict[tuple[str, str], Rating]:
        """The rating that counts, by item and rater."""
        return {key: each.entry for key, each in self.standings.items()}

    @cached_property
    def conflicts(self) -> dict[tuple[str, str], dict[str, tuple[str, ...]]]:
        """By item, rater and question: the different answers that a rater gave in different copies."""
        found = {key: s.conflicts(self._rubric_for(key[0])) for key, s in self.standings.items() if s.rivals}
        return {key: each for key, each in found.items() if each}

    @cached_property
    def simulated(self) -> bool:
        return any(rating.source == "simulated" for rating in self.history)

    @property
    def sealed(self) -> bool:
        """Whether its figures by model are kept back: an item's model could follow from them."""
        return self.panel.blind and self.rated and not self.simulated

    def is_whole(self) -> bool:
        """Whether everything that it refers to is there, as it is unless a file was damaged."""
        panel = self.panel
        rows = panel.setup.cases.rows if panel.setup and panel.setup.cases else 0
        raters = {ORGANISER, *(rater.id for rater in panel.raters)}
        answers = (*((r.item, r.answers) for r in self.history), *((i.id, i.expected) for i in panel.items))
        listed = (*panel.undrawn, *(row for each in panel.named_strata for row in each.rows))
        return (
            all(0 <= row < rows for row in (*listed, *(item.row for item in panel.items)))
            and all(each.item in self.items for r in panel.raters for each in (*r.queue, *r.retired))
            and all(rating.item in self.items and rating.rater in raters for rating in self.history)
            and all(
                (question := self._rubric_for(id).question(key)) and question.accepts(value)
                for id, each in answers
                for key, value in each.items()
            )
        )

    def finished(self, rating: Rating | None) -> bool:
        """Whether it answers every question that its item asks, but for those that are typed."""
        if rating is None:
            return False
        return self._rubric_for(rating.item).complete(len(self.items[rating.item].answers), rating.answers)

    def done_by(self, rater: Rater) -> int:
        return sum(self.finished(self.current.get((each.item, rater.id))) for each in rater.queue)

    @cached_property
    def progress(self) -> tuple[int, int]:
        """How many ratings are in, and how many are wanted."""
        counted = [(rater, self.done_by(rater)) for rater in self.panel.raters if not rater.left_out]
        return sum(n for _, n in counted), sum(
            n if rater.removed else len(rater.queue) for rater, n in counted
        )

    @cached_property
    def rated(self) -> bool:
        return any(rating.answers for rating in self.current.values())
