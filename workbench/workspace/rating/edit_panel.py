"""Setting up a rating panel, starting it, and adding to it."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANK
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
from workbench.domain.wording import counted, listed, quoted
from workbench.panel import assigning, case_sampling
from workbench.panel.rating_session import moment_after
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults, answer_text
from workbench.results.selected_rows import Selected, applicable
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
    if study.ratings is None:
        raise InputError("This study has no rating panel.")
    return study.ratings


def new_rater(name: str, qualification: str = "", languages: Sequence[str] = ()) -> Rater:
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
    with study.panel_lock:
        if (panel := current(study).panel).started:
            raise InputError("Rating has started, so the rubric and the answers are frozen.")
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
            raise InputError("Give the rater a name.")
        if any(
            each.name.casefold() == rater.name.casefold() and each.id != rater.id for each in panel.raters
        ):
            raise InputError(f"Another rater is already named {quoted(rater.name)}.")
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
    return [spec.name for spec in setup.models if panel.models is None or spec.name in panel.models]


def _languages(cases: Cases, panel: Panel, items: Sequence[Item]) -> dict[int, str]:
    if panel.language_column not in cases.frame.columns:
        return {}
    labels = cases.groups(str(panel.language_column))
    return {item.row: labels.names[labels.codes[item.row]].replace(BLANK, "") for item in items}


def _pool(study: Study, evaluation: Evaluation, draw: Draw, models: list[str]) -> tuple[np.ndarray, str]:
    """Today's rows that can be drawn, and how, in words."""
    rows = np.arange(len(evaluation.cases))
    if draw.how == "selection":
        if not (selection := applicable(study.selection, evaluation)).clauses:
            raise InputError(
                "No cases are selected. Select some under Results, Explore, or pick them otherwise."
            )
        return rows[Selected(evaluation.supplied, selection).rows()], f"where {selection.describe()}"
    if draw.how == "disagreement":
        if len(models) < 2:
            raise InputError("It takes two models to disagree. Add another, or pick the cases otherwise.")
        found = [each for name in models if (each := evaluation.supplied.scored(name))]
        answers = [each.answer for each in found if each.answer is not None]
        if len(answers) == len(found) and evaluation.task.numeric:
            apart = np.nan_to_num(np.ptp(answers, axis=0))
            rows = rows[(apart > 0) & (apart >= np.sort(apart)[-min(draw.cases * 2, len(apart))])]
        elif len(answers) == len(found):
            rows = rows[np.ptp(answers, axis=0) > 0]
        else:
            rows = rows[
                [len({answer_text(evaluation, name, row) for name in models}) > 1 for row in rows.tolist()]
            ]
        return rows, "where the models disagree"
    return rows, f"at random, in equal numbers by {draw.column}" if draw.how == "groups" else "at random"


def _with_round(study: Study, panel: Panel, draw: Draw, rng: random.Random) -> Panel:
    """With another batch of cases: picked, their answers frozen, and shared out."""
    evaluation, cases = study.unrated(), frozen_cases(study, panel)
    if draw.how == "groups":
        if draw.column not in set(cases.frame.columns) & set(evaluation.cases.frame.columns):
            raise InputError("Choose the column whose groups should get equal numbers of cases.")
        if panel.strata and panel.strata.name != draw.column:
            raise InputError(
                f"This panel draws by {quoted(panel.strata.name)}, and cannot draw by another column too."
            )
        panel = panel.but(strata=panel.strata or evaluation.setup.column(str(draw.column)))
    ratings = Ratings(PanelRecord(panel), cases)
    link = PanelResults(ratings, evaluation)
    names = link.names or {name: name for name in rated_models(panel, evaluation.setup)}
    gone = [name for name in names.values() if name not in [who.name for who in evaluation.models]]
    if why := next(filter(None, map(link.outdated, link.names)), "") or (gone and f"{listed(gone)} is gone."):
        raise InputError(f"The study has changed since this panel started. {why} Start a new panel instead.")
    assert link.frozen_row is not None
    rows, how = _pool(study, evaluation, draw, list(names.values()))
    drawn: Drawn = "random" if draw.how in ("random", "groups") else "picked"
    real = [item for item in panel.items if item.drawn != "check"]
    # A case that was picked as hard keeps its chance of being drawn, or the sample would be too easy.
    taken = {item.row for item in real if drawn == "picked" or item.drawn == "random"}
    taken = taken.union(*panel.unanswered.values())
    groups = ratings.strata.codes if ratings.strata and draw.how == "groups" else None
    if groups is not None and len(np.unique(groups)) * 2 > draw.cases + len(taken):
        raise InputError(
            f"{quoted(draw.column)} has too many groups for {counted(draw.cases, 'case')}. Draw more."
        )
    seed = evaluation.setup.seed * 2 + (drawn == "picked")
    chosen = case_sampling.drawn_rows(link.frozen_row[rows], len(cases), draw.cases, seed, taken, groups)
    if not chosen:
        raise InputError(f"There are no {'more ' * bool(real)}cases to pick {how}.")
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
        raise InputError(
            "The models gave no answers to these cases, or only the same ones, so there is nothing to rate."
        )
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
        rounds=(
            *panel.rounds,
            f"{counted(len(chosen), 'case')} {'drawn' if drawn == 'random' else 'picked'} {how}",
        ),
    )


def whole_run(study: Study) -> Evaluation:
    """The results from which answers may be frozen."""
    if study.run is None or study.run.sampled_from or study.out_of_date:
        raise InputError(
            "Run the study on all its cases first, so that raters see the models’ present answers."
        )
    return study.unrated()


def planned(study: Study, rng: random.Random | None = None) -> Panel:
    """The draft as it would start. Nothing is saved."""
    panel, setup = current(study).panel, whole_run(study).setup
    models, rubric = rated_models(panel, setup), panel.rubric
    if not rubric.measured:
        raise InputError("Add a question that is answered by choosing, such as a scale.")
    if not models:
        raise InputError("Choose at least one model whose answers are to be rated.")
    if len(models) < 2 and any(question.kind == "preference" for question in rubric.questions):
        raise InputError("A side-by-side question needs two models. Add one, or remove the question.")
    if not panel.raters:
        raise InputError("Add at least one rater.")
    if setup.cases and any(check.row >= setup.cases.rows for check in panel.checks):
        raise InputError("A check item is about a case that the study no longer has. Remove it.")
    panel = panel.but(setup=setup, started=datetime.now(UTC), per_item=min(panel.per_item, len(panel.raters)))
    # Unseeded, so that nobody can work out the order or the sides from a packet.
    return _with_round(study, panel, panel.draw, rng or random.SystemRandom())


def short_of_raters(study: Study, panel: Panel) -> list[str]:
    """For a panel as it would start: the languages that too few raters read."""
    items = [item for item in panel.items if item.drawn != "check" and not item.alike]
    languages = _languages(frozen_cases(study, panel), panel, items)
    said = []
    for language, cases in Counter(languages.values()).most_common():
        readers = sum(assigning.reads(rater, language) for rater in panel.raters if not rater.left_out)
        if readers < panel.per_item:
            said.append(
                f"Only {counted(readers, 'rater reads', 'raters read')} {quoted(language)}, so its "
                f"{counted(cases, 'case')} will be seen by {readers:,}, not {panel.per_item:,}."
                + " Agreement cannot be measured there, and nobody checks that rater’s judgement."
                * (readers == 1)
            )
    return said


def start(study: Study, rng: random.Random | None = None) -> None:
    with study.panel_lock:
        if not current(study).panel.started:
            study.keep_ratings(panel=planned(study, rng))


def add_cases(study: Study, draw: Draw) -> None:
    with study.panel_lock:
        whole_run(study)
        study.keep_ratings(panel=_with_round(study, current(study).panel, draw, random.SystemRandom()))


def settle(study: Study, item: Item, answers: dict[str, str]) -> None:
    """The organiser's answers stand in for the raters' average. No answers opens the dispute again."""
    at = moment_after(current(study).current.get((item.id, ORGANISER)))
    study.keep_ratings([Rating(item=item.id, rater=ORGANISER, at=at, answers=answers, source="settled")])
