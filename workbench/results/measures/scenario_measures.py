"""Figures that compare the parts of one language scenario, as measures, so that they can be criteria."""

from dataclasses import dataclass

from workbench.domain.estimate import Estimate
from workbench.domain.run import CaseSet
from workbench.domain.setup import Setup
from workbench.results.answers.scenario_figures import ALWAYS, SPREAD, TWIN_GAP, WORST, measured
from workbench.results.evaluation import ScoredSet
from workbench.results.measures.measure import Measure
from workbench.tasks import messages
from workbench.tasks.glossary import term
from workbench.tasks.scored import Rows

_FIGURES = {
    "wordings": ((SPREAD, -1, 0), (WORST, 1, 0), (ALWAYS, 1, 0)),
    "memorisation": ((TWIN_GAP, -1, -1),),
}
"""By kind of scenario: the name, which way is better, and the least that it can be."""


@dataclass(frozen=True, kw_only=True, eq=False)
class ScenarioMeasure(Measure):
    kind: str

    def given(self, scored_set: ScoredSet) -> bool:
        probe = scored_set.evaluation.setup.probe(scored_set.case_set.scenario)
        return probe is not None and probe.kind == self.kind

    def _estimate(self, scored_set: ScoredSet, model: str, rows: Rows) -> Estimate:
        study = scored_set.clean.evaluation
        if not (self.given(scored_set) and (probe := study.setup.probe(scored_set.case_set.scenario))):
            return Estimate.undefined(messages.only_under_its_scenario())
        found = (each.estimate for each in measured(study, probe, model) if each.name == self.name)
        return next(
            found,
            Estimate.undefined(messages.no_twins() if self.name == TWIN_GAP else messages.open_answers()),
        )

    def usable(self, scored_set: ScoredSet, model: str) -> bool:
        """It is about a whole scenario, so no chart of selected cases offers it."""
        return False

    def has_row(self, scored_set: ScoredSet, at: CaseSet, model: str) -> bool:
        """The table lists it among the scenario's own figures."""
        return False


def scenario_measures(setup: Setup) -> list[Measure]:
    return [
        ScenarioMeasure(
            kind=kind,
            name=name,
            words=term(name),
            unit="share",
            better=better,
            bounds=(least, 1),
            per_group=False,
            needs_scenario=True,
        )
        for kind in dict.fromkeys(probe.kind for probe in setup.probes)
        for name, better, least in _FIGURES.get(kind, ())
    ]
