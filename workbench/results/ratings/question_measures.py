"""What is reported of each of a rubric's questions, and what it is called."""

from dataclasses import dataclass, replace

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit, shown_estimate
from workbench.domain.rating.panel import CRITICAL
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.domain.wording import quoted
from workbench.tasks.glossary import Term


@dataclass(frozen=True)
class QuestionMeasure:
    """What is reported of one question, or of critical answers."""

    key: str
    words: Term
    unit: Unit
    better: int
    bounds: tuple[float, float] = (0.0, 1.0)
    paired: bool = False
    """It comes from side-by-side choices."""


def points(value: float) -> str:
    """Of a scale, always to two decimals, so that 4.00 and 4.33 line up."""
    return f"{round(value, 2) + 0.0:,.2f}".replace("-", "−")


def figure_of(found: Estimate, unit: Unit, *, gap: bool = False) -> str:
    """A figure from ratings with its interval, for a reader."""
    if unit != "amount" or found.value is None or found.low is None or found.high is None:
        return shown_estimate(found, unit, gap=gap)
    return f"{points(found.value)} ({points(found.low)} to {points(found.high)})"


def _measure_of(question: RubricQuestion, simulated: bool) -> QuestionMeasure:
    low, high = question.bounds
    term, about = {
        "scale": (f"mean rating, {low:g} to {high:g}", "The raters’ average"),
        "yes-no": ("share rated yes", "How often the raters said yes"),
        "category": (
            f"share rated {question.options[0].title}",
            "How often the raters chose the first category",
        ),
        "preference": ("win rate", "How often it was preferred to another model, a tie counting half"),
    }[question.kind]
    explanation = f"{about}, on cases drawn at random, when asked: {question.wording}"
    words = Term(question.title, f"{term}, simulated" if simulated else term, explanation, "rated cases")
    unit: Unit = "amount" if question.kind == "scale" else "share"
    return QuestionMeasure(
        question.key, words, unit, question.better, (low, high), question.kind == "preference"
    )


def _of_stratum(measure: QuestionMeasure, stratum: str) -> QuestionMeasure:
    words = measure.words
    about = words.explanation.replace("cases drawn at random", f"the cases picked as {quoted(stratum)}", 1)
    return replace(measure, words=replace(words, title=f"{words.title} in {stratum}", explanation=about))


def measures_of(rubric: Rubric, simulated: bool, stratum: str = "") -> dict[str, QuestionMeasure]:
    found = {question.key: _measure_of(question, simulated) for question in rubric.measured}
    if any(option.critical for question in rubric.measured for option in question.options):
        about = "The share of answers, to cases drawn at random, with a critical mark that stands."
        words = Term(
            "Critical answers", "share of rated answers" + ", simulated" * simulated, about, "rated cases"
        )
        found.setdefault(CRITICAL, QuestionMeasure(CRITICAL, words, "share", -1))
    return {key: _of_stratum(each, stratum) for key, each in found.items()} if stratum else found
