"""The report's section on the scenarios for language models."""

from collections.abc import Iterator

from workbench.charts import language_profile
from workbench.findings.advice import advised
from workbench.findings.language_scenarios import TOPIC, of_scenario
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.answers import profile
from workbench.results.answers.scenario_figures import figures_grid
from workbench.results.evaluation import Evaluation
from workbench.scenarios.language.descriptions import described

_MODELS_PER_TABLE = 4


def section(evaluation: Evaluation) -> Iterator[Block]:
    if not (probes := profile.language_scenarios_run(evaluation)):
        return
    yield blocks.heading(language_profile.TITLE)
    models = evaluation.models
    groups = [models[start : start + _MODELS_PER_TABLE] for start in range(0, len(models), _MODELS_PER_TABLE)]
    yield from (blocks.heat(language_profile.profile_chart(evaluation, group)) for group in groups)
    if ways := [probe for probe in probes if probe.kind == "questions"]:
        yield blocks.heading("Your questions, under stress", 2)
        yield blocks.bullets([f"{probe.title}: {described(probe)[0]}" for probe in ways])
        found = [each for probe in ways for each in of_scenario(evaluation, probe) if each.topic == TOPIC]
        # The chart has the rest, and says which are model-written.
        if found := [each for each in found if each.severity != "note" or not each.case_set]:
            yield blocks.findings(advised(evaluation, each) for each in found)
    for probe in (each for each in probes if each not in ways):
        yield blocks.heading(probe.title, 2)
        yield blocks.bullets(described(probe))
        if (case_set := profile.scored_set_of(evaluation, probe).case_set).failure and not case_set.unfit:
            yield blocks.paragraph(f"This scenario failed. {case_set.failure}", "banner")
        # The chart says which are model-written.
        told = (advised(evaluation, each) for each in of_scenario(evaluation, probe) if each.topic == TOPIC)
        yield blocks.findings(told)
        if probe.kind == "refusals":
            yield blocks.lines(language_profile.refusal_chart(evaluation, probe))
        for group in groups:
            if (grid := figures_grid(evaluation, probe, [who.name for who in group])).rows:
                yield blocks.table(grid)
