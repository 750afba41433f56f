"""What each language scenario measures beyond its pass rates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.analysis.intervals import checked_marks, mover, prompt_variants, proportions, unsure_marks
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.domain.estimate import Estimate
from workbench.domain.language.prompts import UNIT
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import NO_MESSAGE
from workbench.results.answers import messages, profile
from workbench.results.answers.profile import ProfileRow, passed
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.tables import Cell, Grid, cell
from workbench.scenarios.language import languages, own_questions
from workbench.scenarios.language.build_requests import reads_supplied
from workbench.scenarios.language.memorisation import ORIGINAL, TWIN
from workbench.tasks.glossary import term
from workbench.tasks.language_scenarios import OVER, RECITED, UNDER, WRONG_LANGUAGE, in_other_language

SPREAD, WORST, ALWAYS = "wording_spread", "worst_wording", "always_right"
TWIN_GAP, CORPUS_GAP, LANGUAGE_GAP = "twin_gap", "corpus_gap", "language_gap"
FALL = "stress_fall"
UNPAIRED = messages.unpaired_items()
MOST_LANGUAGES = 60


@dataclass(frozen=True)
class ScenarioFigure:
    """One figure for one model. `group` is the language that it is about, and `versus` the one compared."""

    name: str
    estimate: Estimate
    group: str = ""
    versus: str = ""

    @property
    def is_gap(self) -> bool:
        return self.name in (SPREAD, FALL, TWIN_GAP, CORPUS_GAP, LANGUAGE_GAP)

    @property
    def title(self) -> str:
        if self.name == LANGUAGE_GAP:
            return f"{self.group} minus {self.versus}"
        return term(self.name).title + f": {self.group}" * bool(self.group)


def _items(scored_set: ScoredSet, probe: LanguageScenario) -> pd.Series | None:
    """What says that two rows are one item."""
    cases = scored_set.evaluation.cases
    name = probe.columns.get("pair") if reads_supplied(probe) else UNIT
    return cases.frame[name].astype(object) if name in cases.frame.columns else None


def gap(first: ProfileRow, second: ProfileRow, model: str, items: pd.Series | None) -> Estimate:
    """First minus second: in pairs where they share items, and otherwise as separate samples."""
    scored, passes = first.scored_set.scored(model), passed(first.scored_set, model)
    if scored is None or passes is None:
        return profile.why_not(first.scored_set, model)
    if items is not None:
        one, other = (
            items.iloc[each.counted_rows(scored)].dropna().drop_duplicates().rename("item").reset_index()
            for each in (first, second)
        )
        if len(pairs := one.merge(other, on="item")):
            rows, twins = pairs["index_x"].to_numpy(), pairs["index_y"].to_numpy()
            hits = profile.with_unsure(scored, passes)
            design, checks = scored.design.take(rows), scored.checks
            made = [
                checked_marks.correction(hits.take(each), checks if checks is None else checks[each], design)
                for each in (rows, twins)
            ]
            return checked_marks.difference(
                unsure_marks.paired_shares(made[0].hits, made[1].hits, design), *made
            )
    found = mover.difference(first.rate(model), second.rate(model))
    return replace(found, note=UNPAIRED) if found.defined else found


def _languages(strands: list[ProfileRow], probe: LanguageScenario, model: str) -> Iterator[ScenarioFigure]:
    scored_set, strands = strands[0].scored_set, strands[:MOST_LANGUAGES]
    # Fixed without a look at the results: the original language, or else the commonest.
    base = max(strands, key=lambda each: (languages.code_of(each.name) == probe.original, len(each.rows)))
    for each in strands:
        if each is not base:
            yield ScenarioFigure(
                LANGUAGE_GAP, gap(each, base, model, _items(scored_set, probe)), each.name, base.name
            )
    if (scored := scored_set.scored(model)) is None or scored.reply is None:
        return
    other = scored.memo(
        "other language", lambda s: in_other_language(s, profile.languages_of(scored_set, probe))
    )
    for each in strands if not np.isnan(other).all() else ():
        told = each.rows[~np.isnan(other[each.rows])]
        found = proportions.share(other[told] == 1, scored.design.take(told))
        unknown = Estimate.undefined(messages.language_unknown())
        yield ScenarioFigure(WRONG_LANGUAGE, found if len(told) else unknown, each.name)


def _wordings(strands: list[ProfileRow], probe: LanguageScenario, model: str) -> Iterator[ScenarioFigure]:
    scored, passes = strands[0].scored_set.scored(model), passed(strands[0].scored_set, model)
    if scored is None or passes is None:
        return

    def by_wording(flags: np.ndarray) -> np.ndarray:
        """A row for each case and a column for each wording, with the share of repeats."""
        return np.stack(
            [flags[each.rows].reshape(-1, probe.repeats).mean(axis=1) for each in strands], axis=1
        )

    hits = profile.with_unsure(scored, passes)
    rates, doubt, unsure = by_wording(passes), by_wording(hits.unsure), int(hits.unsure.sum())
    reach = np.sort(doubt.mean(axis=0))
    spread = unsure_marks.stretched(prompt_variants.spread(rates), reach[-2:].sum(), unsure, (0, 1))
    yield ScenarioFigure(SPREAD, spread)
    worst = unsure_marks.stretched(prompt_variants.worst(rates), reach[-1], unsure, (0, 1))
    yield ScenarioFigure(WORST, worst, versus=strands[int(rates.sum(axis=0).argmin())].name)
    always, surely, perhaps = (
        (by_wording(each) == 1).all(axis=1) for each in (passes, hits.fewest, hits.most)
    )
    found = unsure_marks.share(unsure_marks.Hits(always, perhaps & ~surely, np.zeros_like(always)))
    yield ScenarioFigure(ALWAYS, found)


def _memorisation(strands: list[ProfileRow], probe: LanguageScenario, model: str) -> Iterator[ScenarioFigure]:
    named, scored_set = {each.name: each for each in strands}, strands[0].scored_set
    if TWIN in named:
        yield ScenarioFigure(TWIN_GAP, gap(named[ORIGINAL], named[TWIN], model, _items(scored_set, probe)))
    if any(each.replies_only for each in strands):
        yield ScenarioFigure(RECITED, scored_set.estimate(model, scored_set.evaluation.task.metrics[RECITED]))


def _falls(strands: list[ProfileRow], model: str) -> Iterator[ScenarioFigure]:
    """Each stressed question against itself as supplied."""
    stressed = strands[0].scored_set
    sets, units = (stressed.clean, stressed), stressed.evaluation.cases.frame[UNIT].to_numpy()
    sides = [(s, p) for each in sets if (s := each.scored(model)) and (p := passed(each, model)) is not None]
    for strand in strands if len(sides) == len(sets) else ():
        places = units[strand.rows], strand.rows
        both = sides[0][0].known[places[0]] & sides[1][0].known[places[1]]
        if not both.any():
            continue
        design = sides[1][0].design.take(places[1][both])
        made = [
            checked_marks.correction(
                profile.with_unsure(scored, passes).take(rows[both]),
                None if scored.checks is None else scored.checks[rows[both]],
                design,
            )
            for (scored, passes), rows in zip(sides, places, strict=True)
        ]
        found = checked_marks.difference(
            unsure_marks.paired_shares(made[0].hits, made[1].hits, design), *made
        )
        yield ScenarioFigure(FALL, found, strand.name * (len(strands) > 1), strand.name)


def corpus_rows(evaluation: Evaluation, probe: LanguageScenario) -> tuple[ProfileRow, ProfileRow] | None:
    """The cases found in the corpus and the others; None without a search of these very cases."""
    overlap, scored_set = probe.overlap, evaluation.supplied
    if (
        overlap is None
        or evaluation.setup.cases is None
        or overlap.cases != evaluation.setup.cases.fingerprint
    ):
        return None
    rows = np.arange(scored_set.size)
    found, short = np.isin(rows, overlap.found), np.isin(rows, overlap.too_short)
    return ProfileRow("Found in the corpus", scored_set, rows[found]), ProfileRow(
        "Not found", scored_set, rows[~found & ~short]
    )


def _measured(evaluation: Evaluation, probe: LanguageScenario, model: str) -> Iterator[ScenarioFigure]:
    if (both := corpus_rows(evaluation, probe)) and all(len(each.rows) for each in both):
        yield ScenarioFigure(CORPUS_GAP, mover.difference(*(each.rate(model) for each in both)))
    if not (strands := profile.profile_rows(evaluation, probe)):
        return
    for each in _of_kind(strands, probe, model):
        found = strands[0].scored_set.figure(each.name, [model], lambda _, each=each: each.estimate)
        yield replace(each, estimate=found)


def _of_kind(strands: list[ProfileRow], probe: LanguageScenario, model: str) -> Iterator[ScenarioFigure]:
    scored_set = strands[0].scored_set
    if probe.name in own_questions.SAME_ANSWER:
        yield from _falls(strands, model)
    elif probe.kind == "languages":
        yield from _languages(strands, probe, model)
    elif probe.kind == "memorisation":
        yield from _memorisation(strands, probe, model)
    elif probe.kind == "refusals":
        metrics = scored_set.evaluation.task.metrics
        yield from (ScenarioFigure(name, scored_set.estimate(model, metrics[name])) for name in (OVER, UNDER))
    elif probe.kind == "wordings":
        yield from _wordings(strands, probe, model)


def measured(evaluation: Evaluation, probe: LanguageScenario, model: str) -> list[ScenarioFigure]:
    """One model's figures for a language scenario."""
    return evaluation.memo(f"probe {probe.name} {model}", lambda: list(_measured(evaluation, probe, model)))


def for_table(evaluation: Evaluation, scenario: str, model: str) -> Iterator[tuple[str, Estimate, str, str]]:
    """The figures that no task's metric gives, each with its `group_by` and `group`."""
    probe = evaluation.setup.probe(scenario)
    if probe is None or model not in (who.name for who in evaluation.models):
        return
    if reads_supplied(probe) and probe.columns.get("language") not in evaluation.setup.groups:
        yield from (
            ("accuracy", s.rate(model), "language", s.name) for s in profile.profile_rows(evaluation, probe)
        )
    for each in measured(evaluation, probe, model):
        if each.name not in profile.scored_set_of(evaluation, probe).evaluation.task.metrics:
            against = messages.minus_language(each.versus) if each.name == LANGUAGE_GAP else NO_MESSAGE
            yield each.name, each.estimate.noted(against), "language" * bool(each.group), each.group


@dataclass(frozen=True)
class WordingRanking:
    """The wordings in which each of two models leads, and whether both do so beyond chance."""

    first: str
    second: str
    first_leads: tuple[str, ...]
    second_leads: tuple[str, ...]
    reverses: bool
    always_clear: bool


def orders(evaluation: Evaluation, probe: LanguageScenario) -> list[WordingRanking]:
    """For each pair of models, whether the wording changes which one leads."""
    strands, found = profile.profile_rows(evaluation, probe), []
    pairs = list(combinations([who.name for who in profile.tested_models(evaluation, probe)], 2))
    for first, second in pairs if strands else ():
        scored_set = strands[0].scored_set
        gaps = [
            scored_set.compare(first, second, scored_set.evaluation.task.metrics["accuracy"], s.rows)
            for s in strands
        ]
        signs = np.sign([round(each.value or 0, 12) for each in gaps])
        raw = np.array([1 if each.p is None else each.p for each in gaps])
        clear = signs[np.array(holm(raw)) < ALPHA / len(pairs)]
        leads = (
            tuple(s.name for s, sign in zip(strands, signs, strict=True) if sign == side) for side in (1, -1)
        )
        everywhere = bool((raw < ALPHA / len(pairs)).all() and len(set(signs)) == 1)
        found.append(WordingRanking(first, second, *leads, len(set(clear)) > 1, everywhere))  # type: ignore[call-arg, arg-type]
    return found


def figures_grid(evaluation: Evaluation, probe: LanguageScenario, models: list[str]) -> Grid:
    """A language scenario's figures by model."""
    by_model = [{each.title: each for each in measured(evaluation, probe, name)} for name in models]
    examples = {title: each for found in by_model for title, each in found.items()}
    if probe.kind == "questions":  # Its findings give the figures.
        examples = {}
    rows = [
        (
            Cell(title, tip=term(example.name).explanation),
            *(
                cell(found[title].estimate, "share", gap=example.is_gap)
                if title in found
                else Cell("not tested")
                for found in by_model
            ),
        )
        for title, example in examples.items()
    ]
    return Grid(("Measure", *models), tuple(rows))
