"""A judge held against the panel, and the estimate that the two make together."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.ratings import judge_agreement, pairwise_preferences
from workbench.analysis.ratings.prediction_powered import Assisted, assisted_mean
from workbench.analysis.ratings.rater_sampling import rater_error, with_raters
from workbench.domain.cached import cached_property
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE
from workbench.results.judges import messages
from workbench.results.judges.scores import JudgeResults
from workbench.results.ratings.messages import asked_again
from workbench.results.ratings.paired_difference import difference

MOST_GROUPS = 12
LEAST_LENGTH_SPREAD = 0.25
"""In doublings. With less, a figure for twice the length would reach far beyond the answers seen."""


@dataclass(frozen=True, eq=False)
class Shared:
    """Items drawn at random that both people and the judge scored. The judge's are on people's scale."""

    item: np.ndarray
    row: np.ndarray
    unit: np.ndarray
    people: np.ndarray
    judge: np.ndarray
    length: np.ndarray
    """In doublings; side by side, of the first answer over the second."""
    own: np.ndarray


@dataclass(frozen=True)
class GroupCheck:
    column: str
    group: str
    agreement: Estimate
    lean: Estimate
    departure: float
    """How far its scores lie from people's in this group, on average."""


@dataclass(frozen=True, eq=False)
class Misses:
    """One entry for each critical answer that the judge scored."""

    sure: np.ndarray
    unknown: np.ndarray
    units: np.ndarray


@dataclass(frozen=True)
class Combined:
    model: str
    judge: Estimate
    assisted: Assisted | None = None
    ratings_saved: int = 0


class JudgeAudit:
    """How far the panel bears out an automatic judge, and which biases the judge shows."""

    def __init__(self, judged: JudgeResults) -> None:
        self.judged, self.judge, self.panel = judged, judged.judge, judged.panel
        self.question, self._cases = judged.judge.question, judged.evaluation.cases

    def _units(self, rows: np.ndarray) -> np.ndarray:
        return rows if self._cases.units is None else self._cases.units[rows]

    @property
    def _turn(self) -> int:
        """Makes the judge's scores rise with the raters' numbers."""
        return self.judge.better * self.question.better if self.question else 1

    @cached_property
    def shared(self) -> Shared:
        judged, found = self.judged, []
        if self.panel and self.question:
            table, names = self.panel.table(self.question.key), self.panel.models
            people = self.panel.ratings.of_items(self.question.key)
            entries = np.c_[table.item, table.row, table.model, table.other][table.random]
            for item, row, *places in np.unique(entries, axis=0).tolist():
                models = [names[place] for place in places if place >= 0]
                score = judged.preference(row, *models) if len(models) == 2 else judged.raw(row, *models)
                if score is not None and np.isfinite(score):
                    signs = (1, -1)[: len(models)]
                    length = np.dot(signs, np.log2([len(judged.answer(each, row) or " ") for each in models]))
                    own = np.dot(signs, [each in self.judge.own for each in models])
                    found.append((item, row, people[item], score, length, own))
        items, rows, ratings, scores, lengths, owns = np.array(found, float).reshape(-1, 6).T
        scores = scores if self.judge.on_scale else judge_agreement.rescaled(scores * self._turn, ratings)
        rows = rows.astype(int)
        return Shared(items.astype(int), rows, self._units(rows), ratings, scores, lengths, owns)

    def _agreement(self, among: np.ndarray | slice) -> Estimate:
        shared = self.shared
        return self._ranked(shared.judge[among], shared.people[among], shared.unit[among])

    def _ranked(self, first: np.ndarray, second: np.ndarray, units: np.ndarray) -> Estimate:
        if not self.judge.side_by_side:
            return judge_agreement.rank_agreement(first, second, units)
        # Which model is listed first is arbitrary, so each choice counts from both sides.
        return judge_agreement.rank_agreement(
            np.r_[first, 1 - first], np.r_[second, 1 - second], np.tile(units, 2)
        )

    @cached_property
    def agreement(self) -> Estimate:
        return self._agreement(slice(None))

    @cached_property
    def yardstick(self) -> Estimate:
        """The same figure for one rater against the others, on the same items."""
        assert self.panel and self.question
        long = self.panel.ratings.long(self.question.key)
        counts, totals = np.bincount(long.item), np.bincount(long.item, long.number)
        kept = np.isin(long.item, self.shared.item) & (counts[long.item] > 1)
        if not kept.any():
            return Estimate.undefined(messages.none_rated_twice())
        item, own = long.item[kept], long.number[kept]
        units = self.shared.unit[np.searchsorted(self.shared.item, item)]
        return self._ranked(own, (totals[item] - own) / (counts[item] - 1), units)

    @cached_property
    def generosity(self) -> Estimate | None:
        """How much more favourably than people it rates, where both use one scale."""
        if not (self.question and self.judge.on_scale) or self.judge.side_by_side or not len(self.shared.row):
            return None
        shared = self.shared
        gap = difference(shared.judge, shared.people, Design(units=shared.unit), self.question.bounds)
        return gap if self.question.better > 0 else gap.negated()

    def excess(self, model: str, rows: np.ndarray) -> Estimate | None:
        """Its scores of one model's answers less people's, among those of these cases that both scored."""
        if not (self.panel and self.question and self.judge.on_scale and self.panel.frozen_name(model)):
            return None
        scores, ratings = self.judged.scores(model)[0], self.panel.values(self.question.key, model)
        if not len(rows := rows[np.isfinite(scores[rows] - ratings[rows])]):
            return None
        return difference(scores[rows], ratings[rows], Design(units=self._units(rows)), self.question.bounds)

    @cached_property
    def misses(self) -> Misses | None:
        """Of the answers that were marked as critical, those that the judge did not call so."""
        if not (self.panel and self.question and self.judge.on_scale) or self.judge.side_by_side:
            return None
        ratings, shared = self.panel.ratings, self.shared
        question = ratings.question(self.question.key)
        marked = np.array([bool(ratings.marks(ratings.items[at], question)) for at in shared.item], bool)
        if not marked.any():
            return None
        critical = np.array([option.critical for option in question.options])
        points = np.array([question.number(option.value) for option in question.options])
        nearest = points[np.abs(shared.judge[marked, None] - points).argmin(axis=1)]
        # Every category but the first has the same number, so a score can stand for several.
        meant = nearest[:, None] == points
        sure = ~(meant & critical).any(axis=1)
        return Misses(sure, ~sure & (meant & ~critical).any(axis=1), shared.unit[marked])

    @cached_property
    def missed(self) -> Estimate | None:
        if not (self.question and (found := self.misses)):
            return None
        if found.unknown.any():
            return Estimate.undefined(
                messages.missed_at_least(
                    int(found.sure.sum()), len(found.sure), self.question.options[0].title
                ),
                len(found.sure),
            )
        return proportions.share(found.sure, Design(units=found.units))

    def _lean(self, feature: np.ndarray) -> Estimate:
        """Positive where the judge is kinder than people to answers with the feature."""
        assert self.question
        scores, ratings, units = self.shared.judge, self.shared.people, self.shared.unit
        if self.judge.side_by_side:
            scores, ratings = np.r_[scores, 1 - scores], np.r_[ratings, 1 - ratings]
            feature, units = np.r_[feature, -feature], np.tile(units, 2)
        found = judge_agreement.lean(scores, ratings, feature, units)
        return found if self.question.better > 0 else found.negated()

    @cached_property
    def length(self) -> Estimate:
        lengths = self.shared.length
        if not self.judged.evaluation.task.language:
            return Estimate.undefined(messages.not_written_replies())
        if len(lengths) and lengths.std() < LEAST_LENGTH_SPREAD:
            return Estimate.undefined(messages.lengths_alike())
        return self._lean(lengths)

    @cached_property
    def own(self) -> Estimate:
        if not self.judge.own:
            return Estimate.undefined(messages.no_own_model())
        return self._lean(self.shared.own)

    @cached_property
    def position(self) -> tuple[Estimate, Estimate] | None:
        """How often it picks the answer shown first, and how often the order changes its choice."""
        if not (self.judge.side_by_side and self.judge.kind == "language"):
            return None
        judged = self.judged
        found = [
            (row, judged.raw(row, *pair), judged.raw(row, *pair[::-1]))
            for row in judged.rows.tolist()
            for pair in combinations(judged.models, 2)
        ]
        both = np.array(found, float).reshape(-1, 3)
        rows, one, other = both[np.isfinite(both).all(axis=1)].T
        units = self._units(rows.astype(int))
        return pairwise_preferences.win_rate((one + other) / 2, units), proportions.share(
            one + other != 1, Design(units=units)
        )

    @cached_property
    def groups(self) -> list[GroupCheck]:
        """For the largest groups of each column that results are broken down by, and of the language."""
        assert self.panel
        language, found = self.panel.ratings.panel.language_column, []
        for name in (each.name for each in self._cases.setup.columns if each.group or each.name == language):
            labels = self._cases.groups(name)
            codes = labels.codes[self.shared.row]
            counts = np.bincount(codes, minlength=len(labels.names))
            largest = [code for code in np.argsort(-counts, kind="stable")[:MOST_GROUPS] if counts[code]]
            for code in sorted(largest) if len(largest) > 1 else ():
                inside = codes == code
                sided = Estimate.undefined(messages.pair_in_one_group())
                lean = sided if self.judge.side_by_side else self._lean(inside * 1.0)
                apart = abs(float((self.shared.judge - self.shared.people)[inside].mean()))
                found.append(GroupCheck(name, labels.names[code], self._agreement(inside), lean, apart))
        return found

    @cached_property
    def _confirmed(self) -> list[Estimate]:
        tests = [self.position and self.position[0]]
        if self.panel:
            tests += [self.generosity, self.length, self.own, *(each.lean for each in self.groups)]
        made = [each for each in tests if each and each.p is not None]
        corrected = holm(float(each.p or 0) for each in made)
        return [each for each, p in zip(made, corrected, strict=True) if p < ALPHA]

    def clear(self, bias: Estimate) -> bool:
        """Whether it stands after allowing for the number of biases that were looked for."""
        return any(bias is each for each in self._confirmed)

    @property
    def biased_groups(self) -> list[GroupCheck]:
        """One group's gain is the others' loss, so only those where it is furthest from the panel."""
        found = []
        for column in dict.fromkeys(each.column for each in self.groups):
            own = [each for each in self.groups if each.column == column]
            clear = sorted((each for each in own if self.clear(each.lean)), key=lambda each: -each.departure)
            found += [each for each in clear[: len(own) - 1] if each.departure >= clear[0].departure / 2]
        return found

    @cached_property
    def combined(self) -> list[Combined]:
        return [self._combined(model) for model in self.judged.models]

    def _combined(self, model: str) -> Combined:
        values, (scores, asked) = self.judged.values(model), self.judged.scores(model)
        given, plain = np.isfinite(values), Design(units=self._cases.units)
        alone = means.mean(values[given], plain.take(given), bounds=self.judged.bounds)
        if not given.any():
            alone = Estimate.undefined(messages.nothing_scored())
        elif failed := int((asked & ~given)[self.judged.drawn].sum()):
            alone = alone.noted(messages.unscored_left_out(failed))
        panel, question = self.panel, self.question
        if not (panel and question and (frozen := panel.frozen_name(model))):
            return Combined(model, alone)
        if (why := panel.outdated(frozen)) or panel.frozen_row is None:
            return Combined(model, alone, Assisted(Estimate.undefined(why), Estimate.undefined(why)))
        ratings = panel.values(question.key, model)
        rated = np.isfinite(ratings)
        people = panel.ratings.estimate(question.key, frozen, panel.frozen_row[rated])
        if panel.reworded(frozen):  # The judge scores today's replies, which are not those that were rated.
            return Combined(model, alone, Assisted(people.noted(asked_again()), people))
        weights = panel.ratings.design(np.isfinite(panel.ratings.values(question.key, frozen))).weights
        unfinished = any(self.judged.answer(model, row) for row in np.flatnonzero(rated & ~asked).tolist())
        if unfinished or not people.defined:
            why = messages.rated_answers_unscored() if unfinished else NO_MESSAGE
            return Combined(model, alone, Assisted(people.noted(why), people))
        if weights is not None and (
            len(self.judged.drawn) < self.judged.evaluation.cases.count or self._waiting
        ):
            return Combined(model, alone, Assisted(people.noted(messages.drawn_by_group()), people))
        design = replace(plain, weights=None if weights is None else weights[panel.frozen_row])
        found = assisted_mean(
            ratings[asked], scores[asked] * self._turn, design.take(asked), bounds=question.bounds
        )
        # The judge helps with the choice of cases, and not at all with the choice of raters.
        raters = rater_error(panel.ratings.behind(question.key, frozen, panel.frozen_row[rated]))
        estimate = with_raters(found.estimate, raters, question.bounds)
        estimate = estimate.noted(panel.ratings.caution(question.key, frozen))
        table, place = panel.table(question.key), panel.models.index(model)
        made = int((table.random & ((table.model == place) | (table.other == place))).sum())
        saved = round(found.saved * made / rated.sum())
        return Combined(model, alone, replace(found, estimate=estimate, alone=people), saved)

    @property
    def ratings_saved(self) -> int:
        """Over all models. A rating of a pair, or of an answer that two models gave, is saved only once."""
        if not (
            self.panel and self.question and (saved := sum(each.ratings_saved for each in self.combined))
        ):
            return 0
        table = self.panel.table(self.question.key)
        distinct = len(np.unique(np.c_[table.item, table.rater][table.random], axis=0))
        return round(saved * distinct / (int(table.random.sum()) * (1 + self.judge.side_by_side)))

    @property
    def _waiting(self) -> bool:
        waiting, _, unscored = self.judged.progress
        return len(waiting) > unscored
