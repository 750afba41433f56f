"""Which cases are being looked at: rules that describe themselves, joined by AND."""

from typing import Annotated, Literal, Self

from pydantic import Field

from workbench.domain.frozen import Frozen
from workbench.domain.labels import label_text
from workbench.domain.naming import UNNAMED, Naming
from workbench.domain.wording import counted, listed, quoted


class InGroups(Frozen):
    """The cases in any of these groups of a column."""

    rule: Literal["groups"] = "groups"
    column: str
    groups: tuple[str, ...]

    @property
    def view(self) -> str:
        return f"column:{self.column}"

    def describe(self) -> str:
        return f"{self.column} is {listed(self.groups, most=4, last='or')}"


class InRange(Frozen):
    """Both ends are included. Either may be open."""

    rule: Literal["range"] = "range"
    column: str
    low: float | None = None
    high: float | None = None

    @property
    def view(self) -> str:
        return f"range:{self.column}"

    def describe(self) -> str:
        if self.low is None:
            return (
                f"{self.column} is {'filled in' if self.high is None else f'{label_text(self.high)} or less'}"
            )
        if self.high is None:
            return f"{self.column} is {label_text(self.low)} or more"
        return f"{self.column} is from {label_text(self.low)} to {label_text(self.high)}"


class InBins(Frozen):
    """The bins of a model's reliability diagram that lie between two of its edges."""

    rule: Literal["bins"] = "bins"
    model: str
    low: float
    high: float
    wording: str
    equal_counts: bool = False
    positive: str | None = None
    """The outcome that the chances spoke of. With the other as "yes", these bins hold other cases."""
    values: tuple[float, float] | None = None
    """The least and the greatest value in them, for bins whose edges move with the model's answers."""

    @property
    def view(self) -> str:
        return "calibration"

    def describe(self) -> str:
        return self.wording


class Mistakes(Frozen):
    """Cases that a model gets wrong and, if one is named, that another gets right."""

    rule: Literal["mistakes"] = "mistakes"
    model: str
    but_not: str | None = None
    wording: str

    @property
    def view(self) -> str:
        return "comparison"

    def describe(self) -> str:
        return self.wording


class Answered(Frozen):
    """A cell of a model's confusion matrix. An `answer` of None is no answer."""

    rule: Literal["answered"] = "answered"
    model: str
    truth: str
    answer: str | None

    @property
    def view(self) -> str:
        return "comparison"

    def describe(self) -> str:
        says = "gives no answer" if self.answer is None else f"says {quoted(self.answer)}"
        return f"{self.model} {says} where the truth is {quoted(self.truth)}"


class Disagree(Frozen):
    """The cases that two models answer differently."""

    rule: Literal["disagree"] = "disagree"
    model: str
    other: str
    wording: str

    @property
    def view(self) -> str:
        return "comparison"

    def describe(self) -> str:
        return self.wording


class InPeriod(Frozen):
    """From one moment up to, but not including, another; both in ISO spelling."""

    rule: Literal["period"] = "period"
    column: str
    start: str
    end: str
    wording: str

    @property
    def view(self) -> str:
        return "time"

    def describe(self) -> str:
        return self.wording


class Picked(Frozen):
    """Cases given by their rows."""

    rule: Literal["picked"] = "picked"
    rows: tuple[int, ...]
    wording: str = ""

    @property
    def view(self) -> str:
        return "cases"

    def describe(self) -> str:
        return self.wording or f"{counted(len(self.rows), 'case')} picked in the table"


Clause = InGroups | InRange | InPeriod | InBins | Mistakes | Answered | Disagree | Picked
MODEL_FIELDS = ("model", "but_not", "other")


def described(clause: Clause, naming: Naming) -> str:
    """In the user's words for the outcomes and decisions."""
    if isinstance(clause, InGroups):
        clause = clause.but(groups=tuple(naming.value(clause.column, each) for each in clause.groups))
    elif isinstance(clause, Answered):
        answer = clause.answer and naming.decision(clause.answer)
        clause = clause.but(truth=naming.outcome(clause.truth), answer=answer)
    return clause.describe()


class Selection(Frozen):
    """At most one clause per view. No clause means all cases, which differs from matching none."""

    clauses: tuple[Annotated[Clause, Field(discriminator="rule")], ...] = ()
    under: tuple[str, float] | None = None
    """A scenario and a strength; None for the cases as supplied."""

    def clause(self, view: str) -> Clause | None:
        return next((clause for clause in self.clauses if clause.view == view), None)

    def without(self, view: str) -> Self:
        return self.but(clauses=tuple(clause for clause in self.clauses if clause.view != view))

    def with_clause(self, clause: Clause) -> Self:
        return self.but(clauses=(*self.without(clause.view).clauses, clause))

    def renamed(self, old: str, new: str) -> Self:
        """With a model's new name."""

        def changed(clause: Clause) -> Clause:
            names = {field: new for field in MODEL_FIELDS if getattr(clause, field, None) == old}
            words = (
                {"wording": clause.describe().replace(old, new)}
                if names and "wording" in dict(clause)
                else {}
            )
            return clause.but(**names, **words)

        return self.but(clauses=tuple(map(changed, self.clauses)))

    def describe(self, naming: Naming = UNNAMED) -> str:
        return ", and ".join(described(clause, naming) for clause in self.clauses) or "all cases"

    @property
    def is_biased(self) -> bool:
        """Picked by a model's answers or one by one, so figures on these cases are no fair test."""
        return any(not isinstance(clause, InGroups | InRange | InPeriod) for clause in self.clauses)
