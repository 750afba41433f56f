"""Time to an event: a model states the risk by a horizon, and follow-up may end before it."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.domain.answers import Answers
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.follow_up import read_horizon, read_times
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import SURVIVAL
from workbench.sdk import Scorer
from workbench.tasks.binary import Binary
from workbench.tasks.favourable_rate import favourable_rate
from workbench.tasks.followed import Followed
from workbench.tasks.glossary import Term, entries, term
from workbench.tasks.metrics import Metric, Share
from workbench.tasks.scored import Rows, Scored
from workbench.tasks.survival_metrics import C_INDEX, survival_metrics


class Survival(Binary):
    """Answers are read as for a yes/no outcome. `truth` is "yes" only for an event by the horizon."""

    traits = SURVIVAL
    main_choices = (C_INDEX, "auc", "brier")

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        self.horizon = read_horizon(cases.setup)
        self.time = read_times(cases.frame, cases.setup, cases.classes)
        super().__init__(cases, scorers)
        self.ended = self.truth == self.positive
        """In the event, however late."""
        self.truth = np.where(self.ended & (self.time > self.horizon.time), 1 - self.positive, self.truth)
        self.event, self.chance_of = self.chance_of, f"{self.chance_of} by {self.horizon.words}"

    @cached_property
    def cohort(self) -> Cohort:
        """Of all the rows, where those that are in no figure have no weight."""
        design = Design(Design(self.weights).weigh(self.known.astype(float)))
        return Cohort.of(self.time, self.ended, self.horizon.time, design)

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        scored, cohort = super().score(spec, answers, rows), self.cohort
        given = {each.name: getattr(scored, each.name) for each in fields(scored)}
        given.update(truth=self.truth[rows], happened=None, outcome_chance=None, _memo={})
        return Followed(
            **given,
            time=self.time[rows],
            steps=cohort.steps[rows],
            event=cohort.event[rows],
            censored=cohort.lost[rows],
            pseudo=self._pseudo[rows],
            horizon=self.horizon,
        )

    @cached_property
    def _pseudo(self) -> np.ndarray:
        risk, influence = self.cohort.risk
        return risk + influence

    def default_main(self, models: Sequence[Scored]) -> str:
        return C_INDEX

    def mistakes(self, scored: Scored) -> np.ndarray | None:
        """None is known for a case that was lost."""
        wrong = super().mistakes(scored)
        assert isinstance(scored, Followed)
        return None if wrong is None else scored.memo("known mistakes", lambda _: wrong & ~scored.censored)

    def words(self, name: str) -> Term:
        if (own := f"{name}_at_horizon") in entries():
            return term(own, positive=self.chance_of, horizon=self.horizon.words)
        found = super().words(name)
        # Its count is of every case that was followed, since the lost ones inform the estimate too.
        return replace(found, among="cases")

    def _metrics(self) -> list[Metric]:
        alerts = Share(
            name="selection_rate",
            words=self.words("selection_rate"),
            value=lambda s: s.said(self.positive),
            better=0,
            needs_outcome=False,
        )
        return [*survival_metrics(self, self.positive), alerts, favourable_rate(self)]
