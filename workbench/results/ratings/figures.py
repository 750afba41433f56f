"""A panel's ratings as figures. They speak of the frozen cases and answers, whatever has been run since."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations

import numpy as np

from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.ratings import pairwise_preferences, rater_effects
from workbench.analysis.ratings.rater_confounding import APART, covering, imbalance, within_raters
from workbench.analysis.ratings.rater_sampling import RatedMean, rater_error, with_raters
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.rating.panel import CRITICAL, ORGANISER, Item, PanelRecord, Rating, Stratum
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.intake.row_matches import repeat_weights
from workbench.results.messages import too_few_people
from workbench.results.ratings import messages
from workbench.results.ratings.coverage import SILENT, SKIPPED, UNRATED, Coverage
from workbench.results.ratings.paired_difference import difference
from workbench.results.ratings.question_measures import QuestionMeasure, measures_of
from workbench.tasks.scored import ALL, Rows, within

NOT_RATED = messages.no_random_answer_rated()


@dataclass(frozen=True, eq=False)
class LongRatings:
    """One entry per rating of one question. `item` and `rater` are places in the panel's lists."""

    item: np.ndarray
    rater: np.ndarray
    number: np.ndarray
    code: np.ndarray
    """The place of the chosen option."""


def stratified(strata: Labels | None, design: Design, rated: np.ndarray) -> Design:
    """Each rated case stands for its share of its group, where groups were drawn in equal numbers."""
    if strata is None:
        return design
    found = np.bincount(strata.codes[rated], minlength=len(strata.names))
    return replace(design, weights=design.weigh((strata.counts / np.maximum(found, 1))[strata.codes]))


class Ratings:
    """Arrays run over the panel's own cases, with NaN where there is no rating."""

    def __init__(self, record: PanelRecord, cases: Cases, stratum: str = "", *, pooled: bool = False) -> None:
        """`pooled` is for a report, which gives no figure on under five people who were singled out."""
        self.stratum, self.pooled = stratum, pooled
        self.record, self.cases, self.panel, self.rubric = record, cases, record.panel, record.panel.rubric
        self.items = self.panel.items
        rated = dict.fromkeys(
            m for i in self.items if i.drawn != "check" for a in i.answers for m in a.models
        )
        order = {spec.name: place for place, spec in enumerate(cases.setup.models)}
        self.models = tuple(sorted(rated, key=lambda model: order.get(model, len(order))))
        self.long, self.values = cache(self._long), cache(self._values)
        self.of_items, self.adjusted = cache(self._of_items), cache(self._adjusted)
        self.caution, self.raters_of = cache(self._caution), cache(self._raters_of)
        self._rated_apart = cache(self._list_rated_apart)
        self.coverage, self._sides = cache(self._coverage), cache(self._list_sides)
        self.differences, self._choices = cache(self._differences), cache(self._list_choices)

    @cached_property
    def measures(self) -> dict[str, QuestionMeasure]:
        return measures_of(self.rubric, self.record.simulated, self.stratum)

    def name_for(self, key: str) -> str:
        """What a measure is called among those of the whole panel, less the prefix."""
        return f"{key}@{self.stratum}" if self.stratum else key

    @cached_property
    def named(self) -> dict[str, "Ratings"]:
        """Each named stratum, as if its cases alone had been drawn. A planned one has measures too."""
        planned = [Stratum(name=self.panel.draw.stratum)] * bool(self.panel.draw.stratum)
        found = {}
        for each in () if self.stratum else (*planned, *self.panel.named_strata):
            rows = set(each.rows)
            items = (
                i.but(drawn="random" if i.row in rows else "picked") if i.is_real else i for i in self.items
            )
            own = self.panel.but(items=tuple(items), strata=None, unanswered=each.unanswered, undrawn=())
            record = PanelRecord(own, self.record.history)
            found[each.name] = Ratings(record, self.cases, each.name, pooled=self.pooled)
        return found

    def too_few(self, drawn: str = "random") -> bool:
        """Whether these are a stratum's cases, or picked ones, and of under five people."""
        if drawn == "random" and not self.stratum:
            return False
        rows, units = [item.row for item in self.items if item.drawn == drawn], self.cases.units
        return 0 < len(set(rows if units is None else units[rows])) < FEWEST_PEOPLE

    def withheld(self, drawn: str = "random") -> bool:
        return self.pooled and self.too_few(drawn)

    @cached_property
    def has_other_picked(self) -> bool:
        """Whether any case was picked, and is in no named stratum."""
        named = {row for each in self.panel.named_strata for row in each.rows}
        return any(item.drawn == "picked" and item.row not in named for item in self.items)

    @cached_property
    def critical_questions(self) -> list[RubricQuestion]:
        return [q for q in self.rubric.measured if any(option.critical for option in q.options)]

    @cached_property
    def strata(self) -> Labels | None:
        if (column := self.panel.strata) is None:
            return None
        return Cases(self.cases.frame, self.cases.setup.but(columns=(column.but(role="input"),))).groups(
            column.name
        )

    @cached_property
    def by_item(self) -> dict[str, list[Rating]]:
        """Every rater's rating that stands, including those of raters who are left out."""
        found: dict[str, list[Rating]] = {item.id: [] for item in self.items}
        for (item, rater), rating in self.record.current.items():
            if rater != ORGANISER:
                found[item].append(rating)
        return found

    def settled(self, item: Item, key: str) -> str | None:
        rating = self.record.current.get((item.id, ORGANISER))
        return rating.answers.get(key) if rating else None

    def question(self, key: str) -> RubricQuestion:
        question = self.rubric.question(key)
        assert question
        return question

    def _long(self, key: str) -> LongRatings:
        """Without check and pilot items, and without raters who are left out."""
        question = self.rubric.question(key)
        raters = {rater.id: place for place, rater in enumerate(self.panel.raters) if not rater.left_out}

        def valued(item: Item, rating: Rating) -> tuple[float, int] | None:
            if question:
                value = rating.answers.get(key)
                return (question.number(value), question.values.index(value)) if value else None
            asked = [each for each in self.critical_questions if each.key in rating.answers]
            marked = any(self._stands(item, each, rating) for each in asked)
            return (marked, marked) if asked else None

        found = [
            (place, raters[rating.rater], *value)
            for place, item in enumerate(self.items)
            if item.is_real
            for rating in self.by_item[item.id]
            if rating.rater in raters and (value := valued(item, rating))
        ]
        item, rater, number, code = np.array(found, dtype=float).reshape(-1, 4).T
        return LongRatings(item.astype(int), rater.astype(int), number, code.astype(int))

    def _adjusted(self, key: str) -> rater_effects.Adjusted:
        long = self.long(key)
        return rater_effects.remove_rater_effects(
            long.item, long.rater, long.number, len(self.items), len(self.panel.raters)
        )

    def _stands(self, item: Item, question: RubricQuestion, rating: Rating) -> bool:
        """Whether it is a critical mark, and has not been overruled."""
        if not question.is_critical(rating.answers.get(question.key)):
            return False
        settled = self.record.current.get((item.id, ORGANISER))
        if not (settled and settled.overruling and rating.rater in settled.overruling.raters):
            return True
        return question.key not in settled.answers or question.is_critical(settled.answers[question.key])

    def marks(self, item: Item, question: RubricQuestion, *, overruled: bool = False) -> list[Rating]:
        """The ratings that call it critical: any rater's, even one who is left out, and the organiser's."""
        settled = self.record.current.get((item.id, ORGANISER))
        return [
            rating
            for rating in (*self.by_item[item.id], *([settled] if settled else []))
            if question.is_critical(rating.answers.get(question.key))
            and (overruled or self._stands(item, question, rating))
        ]

    def in_doubt(self, item: Item, question: RubricQuestion) -> bool:
        """Whether a rater flagged it in place of saying if it is critical, and nobody has since said."""
        silent = (
            each.flagged and not each.skipped and question.key not in each.answers
            for each in self.by_item[item.id]
        )
        return any(silent) and not (self.settled(item, question.key) or self.marks(item, question))

    def _critical(self) -> np.ndarray:
        """Settling can add or overrule a mark, but does not stand in for a missing rating."""
        long, size = self.long(CRITICAL), len(self.items)
        marked, asked = np.bincount(long.item, long.number, size) > 0, np.ones(size, bool)
        for question in self.critical_questions:
            if not len((long := self.long(question.key)).item):
                # Only the answers marked under other questions would count, and so make a share of 100%.
                return np.full(size, np.nan)
            marked |= [question.is_critical(self.settled(item, question.key)) for item in self.items]
            asked &= np.bincount(long.item, minlength=size) > 0
            asked &= [not self.in_doubt(item, question) for item in self.items]
        return np.where(marked, 1.0, np.where(asked, 0.0, np.nan))

    def _reached(self, long: LongRatings) -> set[int]:
        """Identical answers tie without a rater. They count only as far as the raters have got, or they
        would swamp the first few ratings."""
        pairs = [item for item in self.items if len(item.answers) == 2 and item.is_real]
        rated = {self.items[place].row for place in long.item}
        sent = {item.row for item in pairs if not item.alike}
        unsent = list(dict.fromkeys(item.row for item in pairs if item.row not in sent))
        return rated | set(unsent[: round(len(unsent) * (len(rated & sent) / len(sent) if sent else 1))])

    def _of_items(self, key: str, adjusted: bool = False) -> np.ndarray:
        """A value per item: as settled, or else the mean of its ratings."""
        if (question := self.rubric.question(key)) is None:
            return self._critical()
        long, size = self.long(key), len(self.items)
        counts = np.bincount(long.item, minlength=size)
        found = np.where(counts, np.bincount(long.item, long.number, size) / np.maximum(counts, 1), np.nan)
        if adjusted and len(long.item) and question.kind != "preference":
            found = self.adjusted(key).values.copy()
        reached = self._reached(long) if question.kind == "preference" else set()
        for place, item in enumerate(self.items):
            if item.is_real and (value := self.settled(item, key)) is not None:
                found[place] = question.number(value)
            elif item.alike and item.row in reached and not counts[place]:
                found[place] = 0.5
            elif question in self.critical_questions and self.in_doubt(item, question):
                found[place] = np.nan
        return found

    def _values(self, key: str, model: str, drawn: str = "random", adjusted: bool = False) -> np.ndarray:
        total, count = np.zeros((2, len(self.cases)))
        for item, value in zip(self.items, self.of_items(key, adjusted), strict=True):
            for side, answer in enumerate(item.answers):
                if item.drawn == drawn and model in answer.models and not np.isnan(value):
                    total[item.row] += 1 - value if side else value
                    count[item.row] += 1
        counts = (count > 0) & (self._counted if drawn == "random" else True)
        return np.where(counts, total / np.maximum(count, 1), np.nan)

    def _keys(self, key: str) -> list[str]:
        """The questions that a measure rests on."""
        return [key] if self.rubric.question(key) else [question.key for question in self.critical_questions]

    def _list_sides(self, key: str, model: str, drawn: str, rival: str | None) -> np.ndarray:
        """For each item, 1 or -1 where the model's answer is its first or second; 0 if not counted."""
        found, keys = np.zeros(len(self.items), int), self._keys(key)
        for place, item in enumerate(self.items):
            met = rival is None or any(rival in answer.models for answer in item.answers)
            if met and item.drawn == drawn and all(self.settled(item, each) is None for each in keys):
                found[place] = sum(
                    1 - 2 * side for side, each in enumerate(item.answers) if model in each.models
                )
        return found

    def behind(
        self,
        key: str,
        model: str,
        rows: Rows = ALL,
        drawn: str = "random",
        *,
        adjusted: bool = False,
        rival: str | None = None,
    ) -> RatedMean:
        """The raters' own ratings in a model's mean over those cases. With a rival, only against it."""
        long, rated = self.long(key), np.isfinite(self.values(key, model, drawn))
        row = np.array([item.row for item in self.items], int)[long.item]
        side, wanted = self._sides(key, model, drawn, rival)[long.item], np.zeros(len(self.cases), bool)
        wanted[rows] = True
        kept = (side != 0) & (wanted & rated)[row]
        adjusted = adjusted and bool(len(row)) and not self.measures[key].paired
        value = (self.adjusted(key).ratings if adjusted else long.number)[kept]
        row, weight = row[kept], 1 / np.bincount(long.item)[long.item[kept]]
        weight = weight / np.bincount(row, weight)[row]
        return RatedMean(
            row if self.cases.units is None else self.cases.units[row],
            long.rater[kept],
            np.where(side[kept] > 0, value, 1 - value),
            self.design(rated).take(row).weigh(weight) if drawn == "random" else weight,
        )

    @cached_property
    def _counted(self) -> np.ndarray:
        """A panel draws no copies, but an import may hold them."""
        return np.ones(len(self.cases), bool) if self.cases.counted is None else self.cases.counted

    @cached_property
    def _of_cases(self) -> Design:
        return Design(repeat_weights(self.cases), self.cases.units)

    def design(self, rated: np.ndarray) -> Design:
        return stratified(self.strata, self._of_cases, rated)

    def _drawn(self, key: str, model: str) -> set[int]:
        """The cases drawn at random for this model. An import, or a pairing, may have left it out of some."""
        items = [i for i in self.items if i.drawn == "random" and any(model in a.models for a in i.answers)]
        if self.measures[key].paired:
            # A case with no pair at all is one that its rivals did not answer.
            paired = {item.row for item in self.items if item.is_real and len(item.answers) == 2}
            items = [item for item in items if len(item.answers) == 2 or item.row not in paired]
        return {item.row for item in items}.union(self.panel.unanswered.get(model, ()))

    def _coverage(self, key: str, model: str) -> Coverage:
        def among(rows: Iterable[int]) -> np.ndarray:
            return np.isin(np.arange(len(self.cases)), list(rows))

        rated = np.isfinite(self.values(key, model))
        lost = among(self._drawn(key, model)) & self._counted & ~rated
        silent = lost & among(self.panel.unanswered.get(model, ()))
        skips = (
            item.row
            for item in self.items
            if item.drawn == "random" and any(model in answer.models for answer in item.answers)
            if any(rating.skipped for rating in self.by_item[item.id])
        )
        skipped = lost & ~silent & among(skips)
        missing = {SILENT: silent, SKIPPED: skipped, UNRATED: lost & ~silent & ~skipped}
        return Coverage(rated, missing, self.strata, None if self.stratum else self.panel.undrawn)

    def _caution(self, key: str, model: str) -> Message:
        """What keeps a figure from speaking for all the cases."""
        found = self.coverage(key, model)
        counts = {
            messages.unanswered_left_out: found.count(SILENT),
            messages.skipped_left_out: found.count(SKIPPED),
            messages.unrated_left_out: found.count(UNRATED),
            messages.groups_left_out: len(found.unrated_groups()),
        }
        return joined(*(kind(count) for kind, count in counts.items() if count))

    def _list_rated_apart(self, key: str, drawn: str) -> list[tuple[str, str]]:
        """The pairs of models, either way round, whose few raters were hardly ever the same people."""
        models = () if self.measures[key].paired else self.models
        behind = {model: self.behind(key, model, drawn=drawn) for model in models}
        return [(a, b) for a, b in permutations(models, 2) if imbalance(behind[a], behind[b]) > APART]

    def estimate(self, key: str, model: str, rows: Rows = ALL, drawn: str = "random") -> Estimate:
        """Where another model had other raters, its range covers what those might have given this one."""
        found = self._by_own_raters(key, model, rows, drawn)
        for rival in (b for a, b in self._rated_apart(key, drawn) if a == model):
            theirs = self._by_own_raters(key, rival, rows, drawn)
            low = theirs.low if self.rubric.question(key) else found.low
            found = covering(found, low, theirs.high, self.measures[key].bounds)
        return found

    def _by_own_raters(self, key: str, model: str, rows: Rows, drawn: str) -> Estimate:
        if self.withheld(drawn):
            return Estimate.undefined(too_few_people())
        values = self.values(key, model, drawn)
        rated = np.isfinite(values)
        if not rated[rows].any():
            return Estimate.undefined(NOT_RATED if drawn == "random" else messages.none_rated())
        rows = within(rows, rated)
        design = (self.design(rated) if drawn == "random" else Design(units=self.cases.units)).take(rows)
        measure, raters = self.measures[key], rater_error(self.behind(key, model, rows, drawn))
        # A count is a count, whichever measure it comes under, and so has one upper bound.
        if measure.unit == "share" and not measure.paired and np.isin(values[rows], (0, 1)).all():
            plain = proportions.share(values[rows] > 0, design)
        else:
            plain = means.mean(values[rows], design, bounds=measure.bounds)
        found = with_raters(plain, raters, measure.bounds)
        if self.rubric.question(key) is None:
            # Other raters might find more critical answers, but would not undo those that were found.
            found = replace(plain, high=found.high)
        return found.noted(self.caution(key, model)) if drawn == "random" else found

    def _raters_of(self, key: str, model: str) -> set[int]:
        own = np.array([any(model in answer.models for answer in item.answers) for item in self.items])
        return {
            int(rater)
            for each in self._keys(key)
            for rater in self.long(each).rater[own[self.long(each).item]]
        }

    def compare(self, key: str, first: str, second: str, rows: Rows = ALL) -> Estimate:
        """First minus second, on the cases where both were rated, allowing for who rated each."""
        if self.withheld():
            return Estimate.undefined(too_few_people())
        one, other = (self.values(key, model, "random", True) for model in (first, second))
        both = np.isfinite(one) & np.isfinite(other)
        if not both[rows].any():
            return Estimate.undefined(messages.no_case_rated_for_both())
        if not self.raters_of(key, first) & self.raters_of(key, second):
            return Estimate.undefined(messages.different_raters(), int(both[rows].sum()))
        rows = within(rows, both)
        design = self.design(both).take(rows)
        low, high = bounds = self.measures[key].bounds
        mine, theirs = (self.behind(key, model, rows, adjusted=True) for model in (first, second))
        if self.rubric.question(key) is None:
            found = proportions.paired_shares(one[rows] > 0, other[rows] > 0, design)
        else:
            found = difference(one[rows], other[rows], design, bounds)
            found = with_raters(found, rater_error(mine, theirs), (low - high, high - low))
        return found if self.measures[key].paired else within_raters(found, mine, theirs, high - low)

    def _list_choices(self, key: str) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Each side-by-side item drawn at random: its two models, the first's score, and its case."""
        found = [
            (*(self.models.index(answer.model) for answer in item.answers), value, item.row)
            for item, value in zip(self.items, self.of_items(key), strict=True)
            if item.drawn == "random" and len(item.answers) == 2 and not np.isnan(value)
            if self._counted[item.row]
        ]
        first, second, outcome, rows = np.array(found, dtype=float).reshape(-1, 4).T
        return first.astype(int), second.astype(int), outcome, rows.astype(int)

    def win_rate(self, key: str, model: str, rival: str) -> Estimate:
        first, second, outcome, rows = self._choices(key)
        one, other = self.models.index(model), self.models.index(rival)
        met = ((first == one) & (second == other)) | ((first == other) & (second == one))
        if not met.any():
            return Estimate.undefined(messages.pair_not_compared())
        won, rows = np.where(first == one, outcome, 1 - outcome)[met], rows[met]
        design = self.design(np.isin(np.arange(len(self.cases)), rows)).take(rows)
        if design.weights is None:
            found = pairwise_preferences.win_rate(won, design.units)
        else:
            found = means.mean(won, design, bounds=(0.0, 1.0))
            found = replace(found, p=difference(won, 1 - won, design, (0, 1)).p)
        return with_raters(found, rater_error(self.behind(key, model, rival=rival)), (0.0, 1.0), 0.5)

    def ranking(self, key: str) -> list[Estimate]:
        first, second, outcome, rows = self._choices(key)
        units = rows if self.cases.units is None else self.cases.units[rows]
        found = pairwise_preferences.bradley_terry(first, second, outcome, len(self.models), units)
        # A strength is against the average model, itself included, so it moves less than the share of wins.
        for place, model in enumerate(self.models):
            raters = rater_error(self.behind(key, model))
            raters = replace(raters, error=raters.error * (1 - 1 / len(self.models)))
            found[place] = with_raters(found[place], raters, (0.0, 1.0))
        note = messages.groups_count_equally() if self.strata else NO_MESSAGE
        return [each.noted(note) if each.defined else each for each in found]

    def _rests_on_gaps(self, key: str, first: str, second: str) -> bool:
        """Whether the first one's lead could go on the cases that were rated for only one of the two."""
        mine, theirs = (self.coverage(key, model) for model in (first, second))
        only_mine, only_theirs = mine.counted & theirs.lost, theirs.counted & mine.lost
        rows = only_mine | only_theirs | (mine.counted & theirs.counted)
        if (measure := self.measures[key]).paired or not (only_mine | only_theirs).any():
            return False
        worst, best = measure.bounds[:: measure.better or 1]
        one, other = (self.values(key, model, "random", True) for model in (first, second))
        gaps = np.where(only_theirs, worst, one) - np.where(only_mine, best, other)
        return self.design(rows).take(rows).average(gaps[rows]) * measure.better <= 0

    def _differences(self, key: str) -> list[tuple[str, str, Estimate, bool]]:
        """Each pair of models, the better first, and whether its lead is clear, allowing for all pairs.

        Side by side, the figure is how often the first is preferred; otherwise it is first minus second.
        """
        measure, found = self.measures[key], []
        even = 0.5 if measure.paired else 0.0
        between = self.win_rate if measure.paired else self.compare
        for first, second in combinations(self.models, 2):
            gap = between(key, first, second)
            if gap.value is not None and (gap.value - even) * measure.better < 0:
                first, second, gap = second, first, between(key, second, first)
            found.append((first, second, gap))
        corrected = holm([1.0 if gap.p is None else gap.p for _, _, gap in found]) if found else []
        return [
            (
                first,
                second,
                gap,
                p < ALPHA
                and (gap.above(even) or gap.below(even))
                and not self._rests_on_gaps(key, first, second),
            )
            for (first, second, gap), p in zip(found, corrected, strict=True)
        ]
