"""Adding a round of cases to a panel: picking them, freezing their answers, and sharing them out."""

import random
from collections.abc import Sequence
from math import ceil

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.panel import Answer, Draw, Drawn, Item, Panel, PanelRecord
from workbench.domain.setup import Setup
from workbench.panel import assigning, case_sampling
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults, answer_text, rated_text
from workbench.results.selected_rows import Selected, applicable
from workbench.workspace.rating import messages
from workbench.workspace.study import Study


def rated_models(panel: Panel, setup: Setup) -> list[str]:
    """The names of the models whose answers the panel rates."""
    return [spec.name for spec in setup.models if panel.models is None or spec.name in panel.models]


def languages_of(cases: Cases, panel: Panel, items: Sequence[Item]) -> dict[int, str]:
    if panel.language_column not in cases.frame.columns:
        return {}
    labels = cases.groups(str(panel.language_column))
    return {item.row: labels.names[labels.codes[item.row]].replace(BLANK, "") for item in items}


def linked(study: Study, panel: Panel) -> PanelResults:
    """The panel beside the latest run, moved onto today's table if that has only gained cases."""
    evaluation = study.unrated()
    link = PanelResults(Ratings(PanelRecord(panel), study.cases(panel.setup)), evaluation)
    if link.frozen_row is None or (link.frozen_row >= 0).all() or not link.holds_every_case:
        return link
    assert panel.setup
    known, today = {column.name: column for column in panel.setup.columns}, evaluation.setup
    setup = today.but(
        columns=tuple(known.get(column.name, column) for column in today.columns),
        **{name: getattr(panel.setup, name) for name in ("models", "asking", "main_input")},
    )
    moved = link.on_todays_rows().but(setup=setup)
    return PanelResults(Ratings(PanelRecord(moved), study.cases(setup)), evaluation)


def _pool(study: Study, evaluation: Evaluation, draw: Draw, models: list[str]) -> tuple[np.ndarray, Message]:
    """Today's rows that can be drawn, and how."""
    rows, counted = np.arange(len(evaluation.cases)), evaluation.cases.counted
    if draw.how == "selection":
        if not (selection := applicable(study.selection, evaluation)).clauses:
            raise InputError(messages.nothing_selected())
        return rows[Selected(evaluation.supplied, selection).rows()], messages.from_selection(
            selection.describe()
        )
    if draw.how == "disagreement":
        if len(models) < 2:
            raise InputError(messages.disagreement_needs_two())
        found = [each for name in models if (each := evaluation.supplied.scored(name))]
        answers = [each.answer for each in found if each.answer is not None]
        if len(answers) == len(found) and evaluation.task.numeric:
            apart = np.nan_to_num(np.ptp(answers, axis=0)) * (True if counted is None else counted)
            rows = rows[(apart > 0) & (apart >= np.sort(apart)[-min(draw.cases * 2, len(apart))])]
        elif len(answers) == len(found):
            rows = rows[np.ptp(answers, axis=0) > 0]
        else:
            rows = rows[
                [len({answer_text(evaluation, name, row) for name in models}) > 1 for row in rows.tolist()]
            ]
        return rows, messages.from_disagreements()
    return rows, messages.at_random(draw.column if draw.how == "groups" else None)


def _fair_share(link: PanelResults, pool: np.ndarray, taken: set[int], seed: int) -> list[int]:
    """Of the cases that joined the study since the last draw, as large a share as was drawn of the rest."""
    new = pool[np.isin(pool, link.ratings.panel.undrawn)]
    wanted = ceil(len(new) * len(taken) / max(len(pool) - len(new), 1))
    return case_sampling.drawn_rows(new, len(link.ratings.cases), wanted, seed, taken)


def _chosen(link: PanelResults, pool: np.ndarray, draw: Draw, drawn: Drawn, seed: int) -> list[int]:
    ratings, panel = link.ratings, link.ratings.panel
    silent = set[int]().union(*panel.unanswered.values())
    if drawn == "pilot":
        taken = {item.row for item in panel.items if item.drawn == "pilot"}
        # With every case piloted already, a new version is tried on the same ones.
        taken = taken if len(taken) < len(pool) else set()
        return case_sampling.drawn_rows(pool, len(ratings.cases), draw.cases, seed * 2 + 7919, taken)
    if drawn == "picked":
        # A named stratum takes in cases that are rated already, or it would be no sample of its own.
        own = {row for each in panel.named_strata if each.name == draw.stratum for row in each.rows}
        taken = own if draw.stratum else silent | {item.row for item in panel.items if item.is_real}
        return case_sampling.drawn_rows(pool, len(ratings.cases), draw.cases, seed * 2 + 1, taken)
    # A case that was picked keeps its chance of being drawn, or the sample would be too easy.
    taken = silent | {item.row for item in panel.items if item.drawn == "random"}
    groups = ratings.strata.codes if ratings.strata and draw.how == "groups" else None
    if groups is not None and len(np.unique(groups)) * 2 > draw.cases + len(taken):
        raise InputError(messages.too_many_strata(draw.column, draw.cases))
    first = _fair_share(link, pool, taken, seed * 2)
    count = max(draw.cases - len(first), 0)
    return first + case_sampling.drawn_rows(
        pool, len(ratings.cases), count, seed * 2, taken | {*first}, groups
    )


def _checks(panel: Panel, rng: random.Random) -> list[Item]:
    return [
        Item(
            id=case_sampling.new_id(rng),
            row=check.row,
            answers=(Answer(model="", text=check.text),),
            drawn="check",
            expected=check.expected,
        )
        for check in panel.checks
    ]


def with_round(study: Study, panel: Panel, draw: Draw, rng: random.Random) -> Panel:
    """With another batch of cases. In the pilot, every rater gets them all."""
    evaluation, pilot = study.unrated(), panel.stage == "pilot"
    if draw.how == "groups":
        if any(draw.column not in each.frame for each in (study.cases(panel.setup), evaluation.cases)):
            raise InputError(messages.no_strata_column())
        if panel.strata and panel.strata.name != draw.column:
            raise InputError(messages.other_strata(panel.strata.name))
        panel = panel.but(strata=panel.strata or evaluation.setup.column(str(draw.column)))
    link = linked(study, panel)
    panel = link.ratings.panel
    names = link.names or {name: name for name in rated_models(panel, evaluation.setup)}
    gone = [name for name in names.values() if name not in [who.name for who in evaluation.models]]
    reasons = (*map(link.outdated, link.names), messages.models_gone(gone) if gone else NO_MESSAGE)
    if why := next(filter(None, reasons), NO_MESSAGE):
        raise InputError(messages.study_changed(why))
    rows, how = _pool(study, evaluation, draw, list(names.values()))
    rows = np.setdiff1d(rows, evaluation.cases.matches.left_out)  # Their ratings would be in no figure.
    drawn: Drawn = "pilot" if pilot else "random" if draw.how in ("random", "groups") else "picked"
    real = {item.row for item in panel.items if item.is_real}
    if not (chosen := _chosen(link, link.frozen(rows), draw, drawn, evaluation.setup.seed)):
        raise InputError(messages.no_cases_left(how, bool(real)))
    items: list[Item] = []
    silent: dict[str, tuple[int, ...]] = {}
    for row in chosen:
        said = {then: rated_text(evaluation, now, int(link.row_now[row])) for then, now in names.items()}
        silent |= {name: (*silent.get(name, ()), row) for name, text in said.items() if text is None}
        if row not in real:
            answers = {name: text for name, text in said.items() if text is not None}
            items += case_sampling.items_of(row, answers, panel.rubric, drawn, rng)
    if not (real or any(not item.alike for item in items)):
        raise InputError(messages.nothing_to_rate())
    items = case_sampling.numbered([*items, *(() if real or pilot else _checks(panel, rng))], panel)
    kept = (i.but(drawn=drawn) if i.drawn == "picked" and i.row in chosen else i for i in panel.items)
    if drawn == "random":
        both = panel.unanswered | silent
        unanswered = {name: (*panel.unanswered.get(name, ()), *silent.get(name, ())) for name in both}
        panel = panel.but(unanswered=unanswered, undrawn=())
    elif drawn == "picked" and draw.stratum:
        panel = panel.with_stratum(draw.stratum, chosen, silent)
    languages, each = (
        languages_of(link.ratings.cases, panel, items),
        len(panel.raters) if pilot else panel.per_item,
    )
    said_so = messages.round_drawn(len(chosen), drawn == "random", how)
    if pilot:
        said_so = messages.round_piloted(len(chosen), panel.version)
    elif drawn == "picked" and draw.stratum:
        said_so = messages.round_of_stratum(draw.stratum, said_so)
    return panel.but(
        items=(*kept, *items),
        raters=assigning.assigned(panel.raters, items, each, languages, rng),
        rounds=(*panel.rounds, said_so),
    )


def _late_answers(study: Study, panel: Panel) -> dict[int, dict[str, str]]:
    """By row and model: what is answered now, and was not when the case was drawn."""
    gaps = (panel.unanswered, *(each.unanswered for each in panel.named_strata))
    if not (lacking := sorted({(row, m) for each in gaps for m, rows in each.items() for row in rows})):
        return {}
    evaluation, found = study.unrated(), dict[int, dict[str, str]]()
    link = PanelResults(Ratings(PanelRecord(panel), study.cases(panel.setup)), evaluation)
    names = {who.name: who.name for who in evaluation.models}
    names |= {
        then: now if now in names and not link.outdated(then) else "" for then, now in link.names.items()
    }
    for row, model in lacking:
        today = int(link.row_now[row])
        if (
            today >= 0
            and names.get(model)
            and (text := rated_text(evaluation, names[model], today)) is not None
        ):
            found.setdefault(row, {})[model] = text
    return found


def with_late_answers(study: Study, panel: Panel, rng: random.Random) -> Panel:
    """With items for those answers, which go to whoever has the rest of their case. Or the same panel."""
    if not (late := _late_answers(study, panel)):
        return panel
    at_random = set[int]().union(
        *panel.unanswered.values(), (i.row for i in panel.items if i.drawn == "random")
    )
    items: list[Item] = []
    for row, answers in late.items():
        rated = (
            answer for item in panel.items if item.is_real and item.row == row for answer in item.answers
        )
        had = {model: answer.text for answer in rated for model in answer.models}
        new, drawn = {m: text for m, text in answers.items() if m not in had}, row in at_random
        alone, paired = (
            case_sampling.items_of(row, each, panel.rubric, "random" if drawn else "picked", rng)
            for each in (new, had | new)
        )
        items += (item for item in alone if len(item.answers) == 1)
        items += (i for i in paired if len(i.answers) == 2 and any(a.model in new for a in i.answers))
    items, rows = case_sampling.numbered(items, panel), {i.id: i.row for i in panel.items if i.is_real}
    held = {r.id: {rows.get(each.item) for each in r.queue if r.active} for r in panel.raters}
    raters = [assigning.queued(r, (i for i in items if i.row in held[r.id]), rng) for r in panel.raters]
    rest = [item for item in items if not any(item.row in each for each in held.values())]
    languages = languages_of(study.cases(panel.setup), panel, rest)

    def left(silent: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
        return {m: tuple(row for row in own if m not in late.get(row, ())) for m, own in silent.items()}

    return panel.but(
        items=(*panel.items, *items),
        raters=assigning.assigned(raters, rest, panel.per_item, languages, rng),
        unanswered=left(panel.unanswered),
        named_strata=tuple(each.but(unanswered=left(each.unanswered)) for each in panel.named_strata),
        rounds=(*panel.rounds, messages.round_answered_late(len(late))),
    )
