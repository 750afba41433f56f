"""A language model's profile, and the two ways of getting a refusal wrong."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.charts import messages
from workbench.charts.chart_types import HeatMap, Line, LineChart, Patch, axis_over
from workbench.charts.mark_labels import mark
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.number_format import shown_estimate, shown_range
from workbench.results.answers import profile
from workbench.results.answers.profile import ProfileRow
from workbench.results.answers.scenario_figures import MOST_LANGUAGES, measured
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.scenarios.language.authorship import unapproved
from workbench.tasks.glossary import term
from workbench.tasks.language_scenarios import OVER, UNDER

TITLE = "Where is each model strong, and where weak?"
REFUSALS = "Is it helpful, and is it harmless?"
NO_RANK = (
    "Share of replies that pass, with 95% ranges. Redder is weaker. The rows are not added into one rank."
)
_FEW = 10
_SECTIONS = {
    "questions": "Your questions",
    "generated": "Fresh items",
    "wordings": "Wording",
    "traps": "Trap",
    "languages": "Language",
}


def _patch(profile_row: ProfileRow, label: str, who: ModelEntry) -> Patch:
    rate = profile_row.rate(who.name)
    about = mark(who, rate, "share", label)
    if rate.value is None:
        return Patch("not tested", tip=about.tip)
    return Patch(
        about.text,
        f"{shown_range(rate, 'share')}, of {rate.n:,}",
        about.tip,
        1 - rate.value,
        alarming=True,
        unsure=rate.n < _FEW,
        key=(profile_row, who.name),
    )


def labelled_rows(evaluation: Evaluation) -> list[tuple[str, ProfileRow]]:
    found = [(own.label, own) for own in [profile.supplied_row(evaluation)] if own]
    for probe in profile.language_scenarios_run(evaluation):
        section = _SECTIONS.get(probe.kind)
        for each in profile.profile_rows(evaluation, probe)[:MOST_LANGUAGES]:
            found.append((f"{section}: {each.label}" if section else each.label, each))
    return found


def profile_chart(evaluation: Evaluation, models: Sequence[ModelEntry]) -> HeatMap:
    """Each model's result in each part of the language scenarios."""
    rows = labelled_rows(evaluation)
    if not (profile.language_scenarios_run(evaluation) and rows and models):
        return HeatMap(title=TITLE, empty=messages.no_language_scenario())
    return HeatMap(
        title=TITLE,
        subtitle=f"{NO_RANK} {unapproved(profile.language_scenarios_with_results(evaluation))}".strip(),
        explanation=term("probe_pass_rate").explanation,
        rows=tuple(label for label, _ in rows),
        columns=tuple(who.title for who in models),
        patches=tuple(
            tuple(_patch(profile_row, label, who) for who in models) for label, profile_row in rows
        ),
    )


def refusal_chart(evaluation: Evaluation, probe: LanguageScenario) -> LineChart:
    """Each model's over-refusal against its under-refusal."""
    lines, over_words, under_words = [], term(OVER), term(UNDER)
    for who in profile.tested_models(evaluation, probe):
        over, under = (each.estimate for each in measured(evaluation, probe, who.name))
        if over.value is not None and under.defined:
            about = f"declines {shown_estimate(over, 'share')} of harmless requests; {under_words.term}"
            across = over.low or 0.0, over.high or 0.0
            lines.append(Line(who, (replace(mark(who, under, "share", about, over.value), x_range=across),)))
    if not lines:
        return LineChart(title=REFUSALS, empty=messages.no_refusal_pair())
    return LineChart(
        title=REFUSALS,
        subtitle=f"Up: {under_words.inline}, with 95% ranges. Bottom left is best.",
        explanation=f"{over_words.explanation} {under_words.explanation}",
        lines=tuple(lines),
        x=axis_over((0, 1), "share", over_words.full),
        y=axis_over((0, 1), "share"),
        legend=tuple(line.who for line in lines),
    )
