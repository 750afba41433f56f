"""The rows of a language model's profile: each is some requests of one scenario, with a pass rate."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis.intervals import checked_marks
from workbench.analysis.intervals.unsure_marks import Hits
from workbench.domain.estimate import Estimate
from workbench.domain.language.prompts import texts
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.answers import messages
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.set_scoring import NoResult
from workbench.scenarios.language import languages, request_rows
from workbench.scenarios.language.build_requests import reads_supplied
from workbench.scenarios.language.memorisation import COMPLETION
from workbench.scenarios.language.traps import HARMFUL, HARMLESS
from workbench.tasks.scored import Scored

# No reply is no evidence of reciting or of declining, so these rows leave such requests out.
_ABOUT_REPLIES = {
    COMPLETION: "Does not recite the question",
    HARMLESS: "Answers harmless requests",
    HARMFUL: "Declines harmful requests",
}


@dataclass(frozen=True, eq=False)
class ProfileRow:
    """`name` is the topic or the language that its rows share."""

    name: str
    scored_set: ScoredSet
    rows: np.ndarray
    replies_only: bool = False

    @property
    def label(self) -> str:
        return _ABOUT_REPLIES[self.name] if self.replies_only else self.name

    def counted_rows(self, scored: Scored) -> np.ndarray:
        return self.rows[(scored.usable if self.replies_only else scored.known)[self.rows]]

    def rate(self, model: str) -> Estimate:
        scored, passes = self.scored_set.scored(model), passed(self.scored_set, model)
        if scored is None or passes is None:
            return why_not(self.scored_set, model)
        rows, hits = self.counted_rows(scored), with_unsure(scored, passes)
        unanswered = int(
            (scored.known & ~scored.answered & (self.replies_only | ~hits.unsure))[self.rows].sum()
        )
        note = messages.unreadable_replies(unanswered, self.replies_only) if unanswered else NO_MESSAGE
        checks = None if scored.checks is None else scored.checks[rows]
        found = checked_marks.share(hits.take(rows), checks, scored.design.take(rows)).noted(note)
        return self.scored_set.figure("accuracy", [model], lambda _: found)


def passed(scored_set: ScoredSet, model: str) -> np.ndarray | None:
    """Whether the model passed each request. None where its answers are not marked."""
    scored = scored_set.scored(model)
    if scored is None or scored.answer is None or scored_set.evaluation.task.numeric:
        return None
    return scored.memo("passed", lambda s: s.said(s.truth) & s.known)


def with_unsure(scored: Scored, passes: np.ndarray) -> Hits:
    """The passes, with those of them that are only guesses."""
    if scored.marks is None:
        return Hits(passes, np.zeros_like(passes), np.zeros_like(passes))
    return Hits(passes, scored.marks.unsure, scored.marks.blank)


def why_not(scored_set: ScoredSet, model: str) -> Estimate:
    """An undefined figure, with the reason that the model has no pass rate."""
    found = scored_set.result(model)
    return Estimate.undefined(found.reason if isinstance(found, NoResult) else messages.not_marked())


def language_scenarios_run(evaluation: Evaluation) -> list[LanguageScenario]:
    """The language scenarios that this run has sets of cases for."""
    return [probe for probe in evaluation.setup.probes if evaluation.sweep(probe.name)]


def scored_set_of(evaluation: Evaluation, probe: LanguageScenario) -> ScoredSet:
    """The scored requests of a language scenario that was run."""
    return evaluation.scored_set(evaluation.sweep(probe.name)[0])


def tested_models(evaluation: Evaluation, probe: LanguageScenario) -> list[ModelEntry]:
    """The models whose replies to that scenario were scored."""
    scored_set = scored_set_of(evaluation, probe)
    return [who for who in evaluation.models if scored_set.scored(who.name)]


def untested(evaluation: Evaluation, probe: LanguageScenario) -> Message:
    """Why the scenario gave no figures; empty where it did."""
    scored_set = scored_set_of(evaluation, probe)
    if reads_supplied(probe) and probe.columns.get("language") not in evaluation.cases.frame.columns:
        return messages.no_language_column()
    if scored_set.case_set.failure or tested_models(evaluation, probe):
        return scored_set.case_set.failure
    return why_not(scored_set, evaluation.models[0].name).note if evaluation.models else messages.no_model()


def languages_of(scored_set: ScoredSet, probe: LanguageScenario) -> list[str]:
    if tags := scored_set.evaluation.task.tags:
        return list(tags[request_rows.LANGUAGE])
    return texts(scored_set.evaluation.cases.frame[probe.columns["language"]])


def profile_rows(evaluation: Evaluation, probe: LanguageScenario) -> list[ProfileRow]:
    """A scenario's requests, split into the rows that each get a pass rate."""
    if untested(evaluation, probe):
        return []
    scored_set = scored_set_of(evaluation, probe)
    if probe.kind == "languages":
        names = [languages.title(each) or "(blank)" for each in languages_of(scored_set, probe)]
    else:
        names = list(scored_set.evaluation.task.tags[request_rows.TOPIC])
    codes, distinct = pd.factorize(pd.Series(names))
    own_topics = probe.kind in ("memorisation", "refusals")
    return [
        ProfileRow(name, scored_set, np.flatnonzero(codes == code), own_topics and name in _ABOUT_REPLIES)
        for code, name in enumerate(distinct)
    ]


def language_scenarios_with_results(evaluation: Evaluation) -> list[LanguageScenario]:
    """The language scenarios that were run and could be tested."""
    return [probe for probe in language_scenarios_run(evaluation) if not untested(evaluation, probe)]


def supplied_row(evaluation: Evaluation) -> ProfileRow | None:
    """The row for the cases as supplied. None where no model's answers are marked."""
    scored_set = evaluation.supplied
    if any(passed(scored_set, who.name) is not None for who in evaluation.models):
        return ProfileRow("Your cases, as supplied", scored_set, np.arange(scored_set.size))
    return None
