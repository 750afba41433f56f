"""Setting up a rating panel, starting it, and adding to it."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.panel import (
    ORGANISER,
    Answer,
    Draw,
    Drawn,
    Item,
    Panel,
    PanelRecord,
    Rater,
    Rating,
)
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Setup
from workbench.domain.wording import counted
from workbench.panel import assigning, case_sampling
from workbench.panel.rating_session import moment_after
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults, answer_text
from workbench.results.selected_rows import Selected, applicable
from workbench.workspace.rating import messages
from workbench.workspace.study import Study


def state(study: Study) -> str:
    """One line, for the side bar."""
    record = study.ratings
    if record is None or not record.panel.started:
        return "No ratings yet" if record is None else "Being set up"
    raters = [rater for rater in record.panel.raters if not rater.left_out]
    done, wanted = sum(map(record.done_by, raters)), sum(len(rater.queue) for rater in raters)
    noun = "simulated rating" if record.simulated else "rating"
    return counted(done, noun) if done == wanted else f"{done:,} of {counted(wanted, noun)}"


def current(study: Study) -> PanelRecord:
    """The panel in use, with its ratings. Raises InputError where there is none."""
    if study.ratings is None:
        raise InputError(messages.no_panel())
    return study.ratings


def new_rater(name: str, qualification: str = "", languages: Sequence[str] = ()) -> Rater:
    """A rater with a fresh id, who is on no panel yet."""
    id = case_sampling.new_id(random.SystemRandom())
    return Rater(id=id, name=name, qualification=qualification, languages=tuple(languages))


def free_title(study: Study) -> str:
    """The report and the menu tell a study's panels apart by their titles."""
    taken = {panel.title for panel in study.file.panels()}
    titles = (study.setup.title + f" ({n})" * (n > 1) for n in range(1, len(taken) + 2))
    return next(title for title in titles if title not in taken)


def draft(study: Study, rubric: Rubric) -> None:
    """Begin a new panel, with the same raters. The one before stays in the study, set aside."""
    old = study.ratings
    people = [] if old is None or old.simulated else old.panel.raters
    raters = [new_rater(each.name, each.qualification, each.languages) for each in people]
    panel = Panel(
        id=case_sampling.new_id(random.SystemRandom()),
        title=free_title(study),
        rubric=rubric,
        raters=tuple(raters or (new_rater("Rater 1"), new_rater("Rater 2"))),
    )
    study.keep_ratings(panel=panel)


def change_draft(study: Study, edit: Callable[[Panel], Panel]) -> None:
    """Edits a panel that has not started, and saves it."""
    with study.panel_lock:
        if (panel := current(study).panel).started:
            raise InputError(messages.panel_frozen())
        panel = edit(panel)
        asked = {question.key: question for question in panel.rubric.asked(1)}
        # A check item is of no use once its question has gone or changed.
        checks = (
            check.but(
                expected={k: v for k, v in check.expected.items() if k in asked and asked[k].accepts(v)}
            )
            for check in panel.checks
        )
        study.keep_ratings(panel=panel.but(checks=tuple(check for check in checks if check.expected)))


def save_rater(study: Study, rater: Rater, like: str | None = None) -> None:
    """A new rater on a started panel gets every item, or else what the rater `like` has not finished."""
    with study.panel_lock:
        record = current(study)
        panel, rater = record.panel, rater.but(name=" ".join(rater.name.split()))
        if not rater.name:
            raise InputError(messages.unnamed_rater())
        if any(
            each.name.casefold() == rater.name.casefold() and each.id != rater.id for each in panel.raters
        ):
            raise InputError(messages.rater_name_taken(rater.name))
        if known := panel.rater(rater.id):
            raters = [rater.but(queue=known.queue) if each is known else each for each in panel.raters]
        else:
            items = list(panel.items)
            if other := like and panel.rater(like):
                left = {
                    e.item for e in other.queue if not record.finished(record.current.get((e.item, other.id)))
                }
                items = [item for item in items if item.id in left or item.drawn == "check"]
            languages = _languages(frozen_cases(study, panel), panel, items) if items else {}
            items = [item for item in items if assigning.reads(rater, languages.get(item.row, ""))]
            raters = [*panel.raters, assigning.queued(rater, items, random.SystemRandom())]
        study.keep_ratings(panel=panel.but(raters=tuple(raters)))


def frozen_cases(study: Study, panel: Panel) -> Cases:
    return study.cases(panel.setup)


def rated_models(panel: Panel, setup: Setup) -> list[str]:
    """The names of the models whose answers the panel rates."""
    return [spec.name for spec in setup.models if panel.models is None or spec.name in panel.models]


def _languages(cases: Cases, panel: Panel, items: Sequence[Item]) -> dict[int, str]:
    if panel.language_column not in cases.frame.columns:
        return {}
    labels = cases.groups(str(panel.language_column))
    return {item.row: labels.names[labels.codes[item.row]].replace(BLANK, "") for item in items}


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


def _with_round(study: Study, panel: Panel, draw: Draw, rng: random.Random) -> Panel:
    """With another batch of cases: picked, their answers frozen, and shared out."""
    evaluation, cases = study.unrated(), frozen_cases(study, panel)
    if draw.how == "groups":
        if draw.column not in set(cases.frame.columns) & set(evaluation.cases.frame.columns):
            raise InputError(messages.no_strata_column())
        if panel.strata and panel.strata.name != draw.column:
            raise InputError(messages.other_strata(panel.strata.name))
        panel = panel.but(strata=panel.strata or evaluation.setup.column(str(draw.column)))
    ratings = Ratings(PanelRecord(panel), cases)
    link = PanelResults(ratings, evaluation)
    names = link.names or {name: name for name in rated_models(panel, evaluation.setup)}
    gone = [name for name in names.values() if name not in [who.name for who in evaluation.models]]
    reasons = (*map(link.outdated, link.names), messages.models_gone(gone) if gone else NO_MESSAGE)
    if why := next(filter(None, reasons), NO_MESSAGE):
        raise InputError(messages.study_changed(why))
    assert link.frozen_row is not None
    rows, how = _pool(study, evaluation, draw, list(names.values()))
    rows = np.setdiff1d(rows, evaluation.cases.matches.left_out)  # Their ratings would be in no figure.
    drawn: Drawn = "random" if draw.how in ("random", "groups") else "picked"
    real = [item for item in panel.items if item.drawn != "check"]
    # A case that was picked as hard keeps its chance of being drawn, or the sample would be too easy.
    taken = {item.row for item in real if drawn == "picked" or item.drawn == "random"}
    taken = taken.union(*panel.unanswered.values())
    groups = ratings.strata.codes if ratings.strata and draw.how == "groups" else None
    if groups is not None and len(np.unique(groups)) * 2 > draw.cases + len(taken):
        raise InputError(messages.too_many_strata(draw.column, draw.cases))
    seed = evaluation.setup.seed * 2 + (drawn == "picked")
    chosen = case_sampling.drawn_rows(link.frozen_row[rows], len(cases), draw.cases, seed, taken, groups)
    if not chosen:
        raise InputError(messages.no_cases_left(how, bool(real)))
    items: list[Item] = []
    unanswered, had = dict(panel.unanswered), {item.row for item in real}
    for row in chosen:
        said = {then: answer_text(evaluation, now, int(link.row_now[row])) for then, now in names.items()}
        for name in (name for name, text in said.items() if text is None and drawn == "random"):
            unanswered[name] = (*unanswered.get(name, ()), row)
        if row not in had:
            items += case_sampling.items_of(
                row, {k: v for k, v in said.items() if v}, panel.rubric, drawn, rng
            )
    if not (real or any(not item.alike for item in items)):
        raise InputError(messages.nothing_to_rate())
    for check in () if panel.items else panel.checks:
        answer = Answer(model="", text=check.text)
        items.append(
            Item(
                id=case_sampling.new_id(rng),
                row=check.row,
                answers=(answer,),
                drawn="check",
                expected=check.expected,
            )
        )
    kept = (i.but(drawn=drawn) if i.drawn == "picked" and i.row in chosen else i for i in panel.items)
    return panel.but(
        items=(*kept, *items),
        raters=assigning.assigned(panel.raters, items, panel.per_item, _languages(cases, panel, items), rng),
        unanswered=unanswered,
        rounds=(*panel.rounds, messages.round_drawn(len(chosen), drawn == "random", how)),
    )


def whole_run(study: Study) -> Evaluation:
    """The results from which answers may be frozen."""
    if study.run is None or study.run.sampled_from or study.out_of_date:
        raise InputError(messages.rating_needs_run())
    return study.unrated()


def planned(study: Study, rng: random.Random | None = None) -> Panel:
    """The draft as it would start. Nothing is saved."""
    panel, setup = current(study).panel, whole_run(study).setup
    models, rubric = rated_models(panel, setup), panel.rubric
    if not rubric.measured:
        raise InputError(messages.no_measured_question())
    if not models:
        raise InputError(messages.no_rated_model())
    if len(models) < 2 and any(question.kind == "preference" for question in rubric.questions):
        raise InputError(messages.preference_needs_two())
    if not panel.raters:
        raise InputError(messages.no_raters())
    if setup.cases and any(check.row >= setup.cases.rows for check in panel.checks):
        raise InputError(messages.check_item_gone())
    panel = panel.but(setup=setup, started=datetime.now(UTC), per_item=min(panel.per_item, len(panel.raters)))
    # Unseeded, so that nobody can work out the order or the sides from a packet.
    return _with_round(study, panel, panel.draw, rng or random.SystemRandom())


def short_of_raters(study: Study, panel: Panel) -> list[Message]:
    """For a panel as it would start: the languages that too few raters read."""
    items = [item for item in panel.items if item.drawn != "check" and not item.alike]
    languages = _languages(frozen_cases(study, panel), panel, items)
    said = []
    for language, cases in Counter(languages.values()).most_common():
        readers = sum(assigning.reads(rater, language) for rater in panel.raters if not rater.left_out)
        if readers < panel.per_item:
            said.append(messages.few_readers(language, cases, readers, panel.per_item))
    return said


def start(study: Study, rng: random.Random | None = None) -> None:
    """Draws the cases, freezes the answers and shares them out, unless that is done."""
    with study.panel_lock:
        if not current(study).panel.started:
            study.keep_ratings(panel=planned(study, rng))


def add_cases(study: Study, draw: Draw) -> None:
    """Draws a further round of cases for a panel that has started."""
    with study.panel_lock:
        whole_run(study)
        study.keep_ratings(panel=_with_round(study, current(study).panel, draw, random.SystemRandom()))


def settle(study: Study, item: Item, answers: dict[str, str]) -> None:
    """The organiser's answers stand in for the raters' average. No answers opens the dispute again."""
    at = moment_after(current(study).current.get((item.id, ORGANISER)))
    study.keep_ratings([Rating(item=item.id, rater=ORGANISER, at=at, answers=answers, source="settled")])
