"""A study's results as a report shows them: with groups of under five people pooled, names included."""

from dataclasses import dataclass
from itertools import combinations

from workbench.domain.cases import Cases, small_groups
from workbench.domain.setup import Column, SetAside
from workbench.domain.small_groups import POOL_SET_ASIDE, too_few
from workbench.results.evaluation import Evaluation
from workbench.workspace.study import Study


@dataclass(frozen=True)
class Pooled:
    unrated: Evaluation
    evaluation: Evaluation


def _with_pool_aside(cases: Cases, column: Column) -> Column:
    """The reasons for setting small groups aside are still printed."""
    if not (column.group and column.set_aside):
        return column
    labels, small = cases.groups(column.name), small_groups(cases, column.name)
    found = ((labels.find(each.group), each.reason) for each in column.set_aside)
    reasons = "; ".join(dict.fromkeys(why for code, why in found if code is not None and small[code]))
    return column.but(set_aside=(*column.set_aside, SetAside(group=POOL_SET_ASIDE, reason=reasons)))


def has_small_groups(study: Study, evaluation: Evaluation) -> bool:
    """Whether there is anything to pool. Otherwise a report can use the figures that are already known."""
    setup, cases = evaluation.setup, evaluation.cases
    if study.selection.clauses or setup.review.slices or len(study.runs) > 1:
        return True
    if any(each.cases for each in setup.scenarios):
        return True
    ratings = evaluation.panel.ratings if evaluation.panel else None
    if ratings and (ratings.too_few("picked") or any(each.too_few() for each in ratings.named.values())):
        return True
    named = (c.name for c in setup.columns if c.kind == "category" and c.role in ("input", "context"))
    crossed = map(evaluation.supplied.groups, combinations(setup.groups, 2))
    return any(small_groups(cases, name).any() for name in (*setup.groups, *named)) or any(
        too_few(each, cases.units).any() for each in crossed
    )


def pooled(study: Study, evaluation: Evaluation) -> Pooled:
    """Its criteria and open questions are still those of `evaluation`, so that no verdict differs."""

    def make() -> Pooled:
        columns = tuple(_with_pool_aside(evaluation.cases, each) for each in evaluation.setup.columns)
        cases = evaluation.cases.under(evaluation.setup.but(columns=columns).with_review(pooled=True))
        given = cases, evaluation.run, evaluation.read, evaluation.scorers, evaluation.tables
        plain = Evaluation(*given, finder=lambda _: evaluation.all_questions)
        found = plain
        if evaluation.extras:
            record = evaluation.panel.whole.ratings.record if evaluation.panel else study.ratings
            found = study.with_scores(
                plain, record if record and record.panel.rubric.measured else None, study.judges
            )
        found.unpooled = evaluation
        return Pooled(plain, found)

    return evaluation.memo("pooled", make)
