"""Adding ratings that were made elsewhere to a study's panel."""

import random
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE
from workbench.domain.rating.panel import (
    Answer,
    Assignment,
    Imported,
    Item,
    Panel,
    PanelRecord,
    Rater,
    Rating,
)
from workbench.domain.rating.rubric import Rubric
from workbench.panel.blinding import sided
from workbench.panel.case_sampling import new_id, numbered
from workbench.panel.merging import Merged, tally
from workbench.panel.messages import random_draw_widened
from workbench.panel.rating_session import moment_after
from workbench.results.ratings.panel_results import answer_text
from workbench.workspace.rating import messages
from workbench.workspace.rating.drawing import linked
from workbench.workspace.rating.edit_panel import free_title
from workbench.workspace.rating.import_checks import check_random
from workbench.workspace.study import Study


def _check(panel: Panel, rows: Sequence[Imported]) -> None:
    for row in rows:
        asked = {question.key: question for question in panel.rubric.asked(len(row.models))}
        for key, value in row.answers.items():
            if key not in asked or not asked[key].accepts(value):
                raise InputError(messages.answer_not_in_rubric(value, key))


def with_imported(
    study: Study, rubric: Rubric, rows: Sequence[Imported], at_random: bool, origin: str, stratum: str = ""
) -> tuple[list[Rating], Panel, Merged]:
    """The ratings that importing would add, and the panel that it would leave. Nothing is saved."""
    if study.run is None or study.run.sampled_from:
        raise InputError(messages.import_needs_run())
    rng, evaluation = random.SystemRandom(), study.unrated()
    record = study.ratings
    # People's ratings are never mixed with a sample's simulated ones.
    if record is None or not record.panel.started or record.simulated:
        frozen = {"setup": evaluation.setup, "started": datetime.now(UTC)}
        record = PanelRecord(Panel(id=new_id(rng), title=free_title(study), rubric=rubric).but(**frozen))
    if record.panel.stage == "pilot":
        raise InputError(messages.import_in_pilot())
    _check(record.panel, rows)
    link = linked(study, record.panel)
    panel, wanted = link.ratings.panel, [given.row for given in rows]
    if link.frozen_row is None or (link.frozen_row[wanted] < 0).any() or any(map(link.outdated, link.names)):
        raise InputError(messages.import_outdated())
    items = {item.id: item for item in panel.items}
    found = {
        (item.row, (model, *(answer.model for answer in item.answers[1:]))): item
        for item in panel.items
        if item.is_real
        for model in item.answers[0].models
    }
    raters = {rater.name.casefold(): rater for rater in panel.raters}
    queues = {rater.id: {each.item: each for each in rater.queue} for rater in panel.raters}
    now: dict[tuple[str, str], Rating] = {}
    in_file: dict[tuple[str, str, str], str] = {}
    for given in (each for each in rows if each.answers or at_random or stratum):
        row, models = (
            int(link.frozen_row[given.row]),
            tuple(link.frozen_name(m) or m for m in given.models),
        )
        turned = (row, models) not in found and (row, models[::-1]) in found
        if (item := found.get((row, models[::-1] if turned else models))) is None:
            texts = (answer_text(evaluation, model, given.row) for model in given.models)
            answers = tuple(Answer(model=m, text=t or "") for m, t in zip(models, texts, strict=True))
            item = Item(id=new_id(rng), row=row, answers=answers, drawn="random" if at_random else "picked")
            items[item.id] = found[row, models] = item
        if not given.answers:
            continue
        if (rater := raters.get(given.rater.casefold())) is None:
            rater = raters[given.rater.casefold()] = Rater(id=new_id(rng), name=given.rater)
        if item.id not in (queue := queues.setdefault(rater.id, {})):
            queue[item.id] = Assignment(id=new_id(rng), item=item.id)
        old = now.get((item.id, rater.id)) or record.current.get((item.id, rater.id))
        answered = sided(panel.rubric, given.answers, turned)
        if any(in_file.setdefault((item.id, rater.id, key), v) != v for key, v in answered.items()):
            raise InputError(messages.rated_two_ways(given.row + 1, item.answers[0].models, rater.name))
        said = (old.answers if old else {}) | answered
        now[item.id, rater.id] = Rating(
            item=item.id,
            rater=rater.id,
            at=moment_after(old),
            answers=said,
            flagged=bool(old and old.flagged),
            source="import",
        )
    added = [r for key, r in now.items() if r.answers != getattr(record.current.get(key), "answers", {})]
    # A case that was picked as hard belongs to a random draw that holds it, or the draw would be too easy.
    drawn = {int(link.frozen_row[given.row]) for given in rows if at_random}
    redrawn = [item for item in items.values() if item.drawn == "picked" and item.row in drawn]
    items |= {item.id: item.but(drawn="random") for item in redrawn}
    moved = {item.row for item in redrawn}
    if at_random:
        panel = panel.but(undrawn=tuple(row for row in panel.undrawn if row not in drawn))
    elif stratum:
        panel = panel.with_stratum(stratum, link.frozen_row[wanted].tolist(), {})
    if added or tuple(items.values()) != panel.items:
        fresh = moved | ({item.row for item in items.values()} - {item.row for item in panel.items})
        said_so = messages.round_imported(len(fresh), origin, at_random)
        new = [messages.round_of_stratum(stratum, said_so) if stratum else said_so] * bool(fresh)
        fresh_items = numbered(list(items.values())[len(panel.items) :], panel)
        panel = panel.but(
            items=(*list(items.values())[: len(panel.items)], *fresh_items),
            raters=tuple(rater.but(queue=tuple(queues[rater.id].values())) for rater in raters.values()),
            rounds=(*panel.rounds, *new),
        )
    merged = tally(origin, record, list(now.values()), added)
    note = random_draw_widened(len(moved)) if moved else NO_MESSAGE
    return added, panel, replace(merged, note=note)


def add_imported(
    study: Study, rubric: Rubric, rows: Sequence[Imported], at_random: bool, origin: str, stratum: str = ""
) -> Merged:
    """Rows and models are those of the latest run. `rubric` is used only if no panel has started."""
    with study.panel_lock:
        added, panel, merged = with_imported(study, rubric, rows, at_random, origin, stratum)
        if at_random and added and not panel.strata:
            drawn = {item.row for item in panel.items if item.drawn == "random"}
            check_random(study.unrated().without_copies(study.cases(panel.setup)), drawn, panel.undrawn)
        if added or (study.ratings and panel.items and panel != study.ratings.panel):
            study.keep_ratings(added, panel)
        return merged
