"""People's ratings, helped by a judge, as a measure that criteria can be set on."""

from dataclasses import dataclass, field, fields, replace

from workbench.domain.estimate import Estimate
from workbench.domain.rating.judges import ASSISTED
from workbench.domain.rating.panel import METRIC
from workbench.results.judges.audit import JudgeAudit
from workbench.results.judges.scores import JudgeScore
from workbench.results.ratings.external_scores import ExternalScore
from workbench.results.ratings.rating_scores import RatedMean, RatingScore
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import Rows, Scored


@dataclass(frozen=True, kw_only=True, eq=False)
class _Assisted(RatedMean):
    """The judge helps with all the cases together. A group or a difference rests on the raters alone."""

    audit: JudgeAudit = field(repr=False)

    def estimate(self, scored: Scored, rows: Rows) -> Estimate:
        alone, model = super().estimate(scored, rows), self.panel.names.get(self._model(scored) or "")
        helped = next((each.assisted for each in self.audit.combined if each.model == model), None)
        return helped.estimate if helped and alone.defined and isinstance(rows, slice) else alone


@dataclass(frozen=True, kw_only=True, eq=False)
class _AssistedScore(RatingScore):
    audit: JudgeAudit = field(repr=False)

    def metric(self) -> Metric:
        plain = super().metric()
        return _Assisted(**{each.name: getattr(plain, each.name) for each in fields(plain)}, audit=self.audit)


def assisted_scores(others: list[ExternalScore]) -> list[ExternalScore]:
    """One for each judge that answers a question of the raters'."""
    found: list[ExternalScore] = []
    ratings = {each.name: each for each in others if isinstance(each, RatingScore)}
    for judged in (each.judged for each in others if isinstance(each, JudgeScore)):
        judge = judged.judge
        if judged.panel and judge.question and (rated := ratings.get(METRIC + judge.question.key)):
            words = replace(rated.words, title=f"{rated.words.title}, helped by the judge {judge.name}")
            given = {each.name: getattr(rated, each.name) for each in fields(rated)}
            given.update(name=ASSISTED + judge.name, words=words)
            found.append(_AssistedScore(**given, audit=JudgeAudit(judged)))
    return found
