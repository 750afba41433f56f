"""The back-test of a model by rating grade, or by band of its score where it has no grades."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.analysis import back_test
from workbench.analysis.intervals import proportions
from workbench.analysis.intervals.effective_sample import divide, sums
from workbench.domain.estimate import Estimate
from workbench.domain.labels import BLANK, Labels, label_text
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.number_format import shown
from workbench.domain.small_groups import POOL, host_of, pooled
from workbench.results.credit import messages
from workbench.results.credit.portfolio import (
    bad_name,
    exposures,
    grade_column,
    money,
    too_few_to_show,
    yes_is_good,
)
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.messages import too_few_people
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.credit_metrics import MOST_GRADES, score_bands
from workbench.tasks.scored import ALL, Rows, Scored, once, within


@dataclass(frozen=True)
class Grade:
    """`cases`, `bad` and the money are weighted. `observed.n` counts rows."""

    name: str
    cases: float
    bad: float
    observed: Estimate
    stated: float | None
    p: float | None
    exposure: float | None
    bad_exposure: float | None
    understated: bool
    inverted: bool
    """Its rate is clearly below that of the next safer grade."""
    ranked: bool
    """Off for blanks and pooled grades, which have no place on the scale."""
    hidden: bool


@dataclass(frozen=True)
class BackTest:
    who: ModelEntry
    column: str | None
    """None for bands of the score."""
    grades: tuple[Grade, ...]
    """From the safest to the riskiest, as the model has them."""
    total: Grade
    note: Message

    @property
    def noun(self) -> str:
        return "grade" if self.column else "score band"

    @property
    def falls(self) -> int:
        """The steps at which the observed rate goes down, by chance or not."""
        rates = (each.observed.value or 0 for each in self.grades if each.ranked)
        return sum(later < earlier for earlier, later in pairwise(rates))


def _bands(scored: Scored) -> tuple[np.ndarray, tuple[str, ...]]:
    assert scored.score is not None
    given, codes = scored.score[scored.usable], score_bands(scored)
    ends = (given[codes[scored.usable] == code] for code in range(codes[scored.usable].max() + 1))
    written = ((label_text(float(f"{end:.4g}")) for end in (each.min(), each.max())) for each in ends)
    return codes, tuple(" to ".join(dict.fromkeys(pair)) for pair in written)


def _tested(scored_set: ScoredSet, who: ModelEntry, scored: Scored, rows: Rows) -> BackTest | None:
    evaluation, note = scored_set.evaluation, NO_MESSAGE
    kept = np.arange(scored_set.size)[within(rows, scored.usable)]
    if scored.score is None or scored.happened is None or not len(kept):
        return None
    column = grade_column(evaluation.setup.model(who.name))
    # Scores that came back for stressed cases have left the saved grades behind.
    if column not in evaluation.cases.frame.columns or scored_set.changed_columns:
        column = None
    if column and (count := len(scored_set.groups(column).names)) > MOST_GRADES:
        note = messages.too_many_grades(str(column), count)
        column = None
    codes, names = (
        (scored_set.groups(column).codes, scored_set.groups(column).names)
        if column
        else scored.memo("named score bands", _bands)
    )
    if evaluation.setup.review.pooled:  # A tiny grade would follow from the others and the total.
        counted = np.isin(np.arange(len(codes)), kept)
        codes, names = pooled(
            Labels(np.where(counted, codes, codes[kept[0]]), names, counted), scored.design.units, ()
        )
        if (host := host_of(Labels(codes, names, counted))) is not None:
            note = joined(note, messages.holds_tiny_grades(names[host]))
    turned, design, amounts = yes_is_good(evaluation), scored.design.take(kept), exposures(scored_set)
    bad = scored.happened[kept] != turned
    chance = None if scored.chance is None else np.abs(turned - scored.chance[kept].astype(float))
    risk = scored.score[kept] * scored.sign * (-1 if turned else 1) if chance is None else chance

    def grades(codes: np.ndarray, names: tuple[str, ...]) -> list[Grade]:
        def total(values: np.ndarray) -> np.ndarray:
            return sums(codes, design.weigh(values), len(names))

        cases, counts = total(np.ones(len(bad))), sums(codes, None, len(names))
        rates, sizes = back_test.rates_and_sizes(bad, codes, len(names), design)
        mean, observed = divide(total(risk), cases), proportions.share_estimates(rates, sizes, counts)
        # The model's own order, which no naming of the grades can mislead and no outcome can flatter.
        order = sorted(np.flatnonzero(cases), key=lambda code: (names[code] in (BLANK, POOL), mean[code]))
        ranked = [code for code in order if names[code] not in (BLANK, POOL)]
        p, low, inverted = np.ones(len(names)), *np.zeros((2, len(names)), dtype=bool)
        if chance is not None:
            p[order] = back_test.jeffreys_p(mean[order], rates[order], sizes[order])
            low[order] = back_test.understated(p[order], sums(codes, bad, len(names))[order])
        inverted[ranked] = back_test.inversions([observed[code] for code in ranked])[: len(ranked)]
        held, lost = (None, None) if amounts is None else (total(amounts[kept]), total(amounts[kept] * bad))
        return [
            Grade(
                names[code],
                cases[code],
                cases[code] * rates[code],
                observed[code],
                None if chance is None else float(mean[code]),
                None if chance is None else float(p[code]),
                None if held is None else float(held[code]),
                None if lost is None else float(lost[code]),
                bool(low[code]),
                bool(inverted[code]),
                code in ranked,
                too_few_to_show(scored_set, design.take(codes == code), int(counts[code])),
            )
            for code in order
        ]

    [whole] = grades(np.zeros(len(kept), np.intp), ("All",))
    note = joined(note, scored_set.outcome_scope("accuracy", [who.name]))
    return BackTest(who, column, tuple(grades(codes[kept].astype(np.intp), names)), whole, note)


def back_tests(scored_set: ScoredSet, rows: Rows = ALL) -> list[BackTest]:
    """For each model that has scores."""

    def of(who: ModelEntry) -> BackTest | None:
        scored = scored_set.scored(who.name)
        if scored is None:
            return None
        found: BackTest | None = once(
            scored, rows, "back-test", lambda: _tested(scored_set, who, scored, rows)
        )
        return found

    return list(filter(None, map(of, scored_set.evaluation.models)))


def _reading(grade: Grade) -> str:
    faults = ["chance too low"] * grade.understated + ["out of order"] * grade.inverted
    return ", ".join(faults)


def grades_grid(scored_set: ScoredSet, found: BackTest) -> Grid:
    """Only the columns that this model and study have."""
    whole, bad = found.total, bad_name(scored_set.evaluation)

    def cells(grade: Grade) -> dict[str, Cell]:
        row = {
            found.noun.capitalize(): Cell(grade.name, after=_reading(grade)),
            "Cases": Cell(f"{grade.cases:,.0f}", shown(grade.cases / whole.cases, "share")),
            f"Of them {bad}": Cell(f"{grade.bad:,.0f}"),
        }
        if grade.stated is not None:
            row["Stated chance"] = Cell(shown(grade.stated, "share"))
        row["Observed rate"] = cell(grade.observed, "share")
        if grade.p is not None:
            row["Jeffreys p"] = Cell("< 0.001" if grade.p < 0.001 else f"{grade.p:.3f}")
        if grade.exposure is not None and grade.bad_exposure is not None:
            share = shown(grade.bad_exposure / grade.exposure, "share") if grade.exposure else ""
            row["Exposure"] = Cell(money(grade.exposure))
            row[f"Of it {bad}"] = Cell(money(grade.bad_exposure), share)
        return row

    header = tuple(cells(whole))
    withheld = (Cell("not shown", note=too_few_people()), *[Cell("")] * (len(header) - 2))
    lines = (
        (Cell(each.name), *withheld) if each.hidden else tuple(cells(each).values())
        for each in (*found.grades, whole)
    )
    return Grid(header, tuple(lines))


def about(found: BackTest) -> str:
    """The order of the rates, the concentration of the grades, and how to read the test."""
    clear, noun = sum(each.inverted for each in found.grades), found.noun
    parts = [f"The observed rate never falls from one {noun} to the next."]
    if found.falls:
        steps = f"{found.falls} of {sum(each.ranked for each in found.grades) - 1} steps"
        parts = [
            f"The observed rate falls at {steps}, {f'{clear} of them beyond' if clear else 'within'} chance."
        ]
    if found.column:
        index = sum((each.cases / found.total.cases) ** 2 for each in found.grades)
        parts.append(f"Concentration in the grades (Herfindahl index): {index:.3f}.")
    if found.total.p is not None:
        parts.append(
            f"A small p means more cases than stated; a {noun} is marked only after Holm’s correction."
        )
    return " ".join((*parts, found.note)).strip()
