"""A study's answers to the BenchRisk questions, scored."""

from functools import cache
from statistics import fmean

from workbench.analysis.audit import benchrisk_scores
from workbench.analysis.audit.benchrisk_catalogue import (
    AREAS,
    DIMENSIONS,
    Catalogue,
    Mitigation,
    Mode,
    Query,
    catalogue,
    left_by,
    published,
)
from workbench.domain.audit import Area, Dimension, OwnMode
from workbench.domain.cached import cached_property
from workbench.domain.setup import Setup
from workbench.domain.wording import counted
from workbench.results.tables import Cell, Grid
from workbench.tasks.glossary import term

FIRST_ASKED = 15
_MARKED_BY_HAND = {46, 48}
OPEN_ABOVE = 0.5
"""A risk counts as open while more than this share of it remains."""
CREDIT = (
    "The failure modes, mitigations and their numbers are those of BenchRisk (McGregor and others, AVERI, "
    "2025). The wording is ours, and model-written."
)
OUR_AREAS = "The grouping by people, process and technology is ours, and no part of BenchRisk."
NO_SCORE = "There is no score until you answer the questions."
NEXT_TITLE = "Which safeguards would help most next?"
NEXT_MEANS = "What a yes would add to the mean score, once those above it are in place."
OPEN_TITLE = "Which risks are still open?"
OPEN_MEANS = (
    "These are things that could go wrong, not findings. Each is open while more than half its risk remains."
)
PUBLISHED_MEANS = (
    "Scores out of 100, as BenchRisk's authors assessed each benchmark in 2025. Grey marks the middle "
    "benchmark and the spread. They were assessed on every question, and an unanswered one counts "
    "against you."
)


def points(score: float) -> str:
    """100 must mean that no risk is left, and 0 that nothing is adopted."""
    return f"{min(max(score, 0.1), 99.9):.1f}" if 0 < score < 1 or 99 < score < 100 else f"{score:.0f}"


def gain_text(gain: float) -> str:
    """A gain in the BenchRisk score, for a reader."""
    return f"+{gain:.1f}" if gain >= 0.05 else "under 0.1"


@cache
def _first(modes: Catalogue) -> tuple[Query, ...]:
    return tuple(query for query, _ in benchrisk_scores.best_next(modes, frozenset(), FIRST_ASKED))


class RiskReview:
    """The study's answers to BenchRisk's questions, and the scores that follow."""

    def __init__(self, setup: Setup) -> None:
        self.audit = setup.audit
        # Where an answer is simply the recorded outcome or not, marking by hand would add nothing.
        self._keyed = bool(setup.outcome) and not setup.traits.language
        guess = setup.traits.language or any(m.facts and m.facts.generates for m in setup.models)
        self.chatbot = guess if self.audit.chatbot is None else self.audit.chatbot
        self.catalogue = catalogue(self.chatbot)
        self.adopted = frozenset(number for number, yes in self.audit.answers.items() if yes)
        self.scores = benchrisk_scores.scores(self.catalogue, self.adopted)
        self.mean = fmean(self.scores.values())
        self.weakest = min(self.scores, key=self.scores.__getitem__)

    @property
    def first(self) -> tuple[Query, ...]:
        """The questions that together can raise the mean score most. Answers do not change them."""
        return _first(self.catalogue)

    def answer(self, query: Query) -> bool | None:
        """None also where an imported table answers its mitigations differently."""
        given = {self.audit.answers.get(number) for number in query.numbers}
        return given.pop() if len(given) == 1 else None

    @cached_property
    def answered(self) -> list[Query]:
        return [each for each in self.catalogue.queries if any(n in self.audit.answers for n in each.numbers)]

    @property
    def first_answered(self) -> int:
        return sum(query in self.answered for query in self.first)

    @property
    def progress(self) -> str:
        left = len(self.catalogue.queries) - len(self.answered)
        return (
            f"Answered: {self.first_answered} of the {len(self.first)} main questions, and "
            f"{len(self.answered)} of all {len(self.catalogue.queries)}."
            + " Only a yes adds to a score, so each is a minimum until all are answered."
            * bool(left and self.answered)
        )

    @property
    def scope(self) -> str:
        whole = len(catalogue().modes)
        if self.chatbot:
            return f"The catalogue was made for benchmarks of chatbots. All {whole} failure modes are scored."
        return (
            f"The catalogue was made for benchmarks of chatbots. This study is scored on the "
            f"{len(self.catalogue.modes)} of its {whole} failure modes that we judge to apply to any "
            "model, so "
            "it is not compared with the published benchmarks."
        )

    def left(self, mode: Mode) -> float:
        return benchrisk_scores.remaining(mode, self.adopted)

    def open_risks(self, area: Area) -> list[Mode]:
        """The largest first."""
        modes = (m for m in self.catalogue.modes if m.area == area and self.left(m) > OPEN_ABOVE * m.severity)
        return sorted(modes, key=self.left, reverse=True)

    def area_summary(self, area: Area) -> str:
        modes = [mode for mode in self.catalogue.modes if mode.area == area and mode.severity]
        gone = benchrisk_scores.removed(modes, self.adopted) or 0.0
        if not self.answered:
            return f"{counted(len(modes), 'risk')}, not assessed yet."
        return (
            f"{len(self.open_risks(area))} of {counted(len(modes), 'risk')} open. "
            f"Score {points(gone)} of 100."
        )

    def next_steps(self, count: int = 5) -> list[tuple[Query, float]]:
        steps = (
            query
            for query in self.catalogue.queries
            if not (query.circumstance or (self._keyed and _MARKED_BY_HAND.intersection(query.numbers)))
        )
        return benchrisk_scores.best_next(self.catalogue, self.adopted, count, steps)

    def published_scores(self) -> dict[str, dict[Dimension, float]]:
        """Empty unless the whole catalogue applies."""
        found = published().items() if self.chatbot else ()
        return {name: benchrisk_scores.scores(self.catalogue, adopted) for name, adopted in found}


def scores_grid(review: RiskReview) -> Grid:
    """The score on each dimension, beside the range of the published benchmarks."""
    others = list(review.published_scores().values())

    def line(title: Cell, score: float, theirs: list[float]) -> tuple[Cell, ...]:
        beside = [Cell(f"{points(min(theirs))} to {points(max(theirs))}")] if theirs else []
        return title, Cell(points(score)), *beside

    rows = [
        line(Cell(term(name).full, term(name).explanation), score, [each[name] for each in others])
        for name, score in review.scores.items()
    ]
    rows.append(line(Cell("Mean"), review.mean, [fmean(each.values()) for each in others]))
    rows.append(line(Cell("Lowest"), review.scores[review.weakest], [min(each.values()) for each in others]))
    header = ("Dimension", "Score, of 100", *[f"{len(others)} published benchmarks"] * bool(others))
    return Grid(header, tuple(rows))


def standing(review: RiskReview) -> str:
    """A sentence on how the mean score compares with those of the published benchmarks."""
    means = {name: fmean(found.values()) for name, found in review.published_scores().items()}
    above, nearest = (
        sum(review.mean > mean for mean in means.values()),
        min(means, key=lambda name: abs(means[name] - review.mean)),
    )
    return (
        f"Its mean score is above those of {above} of the {len(means)} benchmarks that BenchRisk's authors "
        f"assessed. The nearest is {nearest}, with {points(means[nearest])}."
    )


def published_grid(review: RiskReview) -> Grid:
    """The published benchmarks and this study, by mean score."""
    everyone = review.published_scores() | ({"▶ This study": review.scores} if review.answered else {})
    rows = (
        (Cell(name), *(Cell(points(score)) for score in (fmean(found.values()), *found.values())))
        for name, found in sorted(everyone.items(), key=lambda pair: -fmean(pair[1].values()))
    )
    return Grid(("Benchmark", "Mean", *(name.title() for name in DIMENSIONS)), tuple(rows))


def _as_mode(number: int, own: OwnMode) -> tuple[Mode, set[int]]:
    mitigations = tuple(
        Mitigation(place, each.question, left_by(each.severity_reduction, each.likelihood_reduction))
        for place, each in enumerate(own.safeguards)
    )
    adopted = {place for place, each in enumerate(own.safeguards) if each.adopted}
    return Mode(number, own.description, own.dimension, own.area, own.severity, mitigations), adopted


def own_score(modes: tuple[OwnMode, ...]) -> float:
    """By the same formula, over the user's own failure modes alone."""
    left = sum(benchrisk_scores.remaining(*_as_mode(*each)) for each in enumerate(modes))
    return 100 * (1 - left / sum(mode.severity for mode in modes))


def own_grid(modes: tuple[OwnMode, ...]) -> Grid:
    """The failure modes that the user added, each with its score."""
    rows = (
        (
            Cell(mode.description),
            Cell(term(mode.dimension).title, mode.area.title()),
            Cell(f"{mode.severity:.0%}"),
            Cell(f"{sum(bool(each.adopted) for each in mode.safeguards)} of {len(mode.safeguards)}"),
            Cell(points(own_score((mode,)))),
        )
        for mode in sorted(modes, key=lambda mode: AREAS.index(mode.area))
    )
    return Grid(
        ("Failure mode", "Threatens", "Severity", "Safeguards in place", "Score, of 100"), tuple(rows)
    )
