"""Setting up a rating panel, starting it, and adding to it."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.domain.rating.panel import Draw, Panel, PanelRecord, Rater
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Setup
from workbench.domain.wording import counted
from workbench.panel import assigning, case_sampling
from workbench.results.evaluation import Evaluation
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.stages import unblinding
from workbench.workspace.rating import messages
from workbench.workspace.rating.drawing import languages_of, rated_models, with_late_answers, with_round
from workbench.workspace.study import Study

PILOT_CASES = 5


def state(study: Study) -> str:
    """One line, for the side bar."""
    record = study.ratings
    if record is None or not record.panel.started:
        return "No ratings yet" if record is None else "Being set up"
    done, wanted = record.progress
    noun = (
        "simulated rating"
        if record.simulated
        else "pilot rating"
        if record.panel.stage == "pilot"
        else "rating"
    )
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


def unblinded(study: Study, how: Literal["closed", "chosen"]) -> Panel:
    """Only the first time counts: names that have been seen cannot be hidden again."""
    record = current(study)
    if record.panel.unblinded:
        return record.panel
    ratings = Ratings(record, study.cases(record.panel.setup))
    return record.panel.but(unblinded=unblinding(ratings, how, datetime.now(UTC)))


def turn_to(study: Study, panel: Panel) -> None:
    """The panel that this sets aside is disclosed by model, and so is blind no longer."""
    with study.panel_lock:
        if study.ratings and study.ratings.sealed:
            study.keep_ratings(panel=unblinded(study, "chosen"))
        study.keep_ratings(panel=panel)


def draft(study: Study, rubric: Rubric) -> None:
    """Begin a new panel, with the same raters. The one before stays in the study, set aside."""
    old = study.ratings
    people = [] if old is None or old.simulated else old.panel.raters
    raters = [new_rater(each.name, each.qualification, each.languages) for each in people if not each.removed]
    panel = Panel(
        id=case_sampling.new_id(random.SystemRandom()),
        title=free_title(study),
        rubric=rubric,
        raters=tuple(raters or (new_rater("Rater 1"), new_rater("Rater 2"))),
    )
    turn_to(study, panel)


def with_usable_checks(panel: Panel) -> Panel:
    """A check item is of no use once its question has gone or changed."""
    asked = {question.key: question for question in panel.rubric.asked(1)}
    checks = (
        check.but(expected={k: v for k, v in check.expected.items() if k in asked and asked[k].accepts(v)})
        for check in panel.checks
    )
    return panel.but(checks=tuple(check for check in checks if check.expected))


def change_draft(study: Study, edit: Callable[[Panel], Panel]) -> None:
    """Edits a panel that has not started, and saves it."""
    with study.panel_lock:
        if (panel := current(study).panel).started:
            raise InputError(messages.panel_frozen())
        study.keep_ratings(panel=with_usable_checks(edit(panel)))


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
            raters = [
                rater.but(queue=known.queue, retired=known.retired) if each is known else each
                for each in panel.raters
            ]
        else:
            pilot = panel.stage == "pilot"
            items = [i for i in panel.items if (i.version == panel.version if pilot else i.drawn != "pilot")]
            if other := like and panel.rater(like):
                left = {
                    e.item for e in other.queue if not record.finished(record.current.get((e.item, other.id)))
                }
                items = [item for item in items if item.id in left or item.drawn == "check"]
            languages = languages_of(frozen_cases(study, panel), panel, items) if items else {}
            items = [item for item in items if assigning.reads(rater, languages.get(item.row, ""))]
            raters = [*panel.raters, assigning.queued(rater, items, random.SystemRandom())]
        study.keep_ratings(panel=panel.but(raters=tuple(raters)))


def remove_rater(study: Study, id: str) -> int:
    """Their ratings stay, and others take over what they have not finished. Returns how many items."""
    with study.panel_lock:
        record = current(study)
        panel, gone = record.panel, record.panel.rater(id)
        if gone is None:
            raise InputError(messages.unknown_rater())
        raters = [each.but(removed=True) if each is gone else each for each in panel.raters]
        if not any(each.active for each in raters):
            raise InputError(messages.last_rater())
        left = (e.item for e in gone.queue if not record.finished(record.current.get((e.item, id))))
        items = [record.items[each] for each in left if record.items[each].is_real]
        languages = languages_of(frozen_cases(study, panel), panel, items)
        shared = assigning.handed_over(raters, items, languages, random.SystemRandom())
        study.keep_ratings(panel=panel.but(raters=shared))
        return sum(len(now.queue) - len(then.queue) for then, now in zip(raters, shared, strict=True))


def frozen_cases(study: Study, panel: Panel) -> Cases:
    return study.cases(panel.setup)


def whole_run(study: Study) -> Evaluation:
    """The results from which answers may be frozen."""
    if study.run is None or study.run.sampled_from or study.out_of_date:
        raise InputError(messages.rating_needs_run())
    return study.unrated()


def check_rubric(panel: Panel, setup: Setup) -> None:
    models, rubric = rated_models(panel, setup), panel.rubric
    if not rubric.measured:
        raise InputError(messages.no_measured_question())
    if not models:
        raise InputError(messages.no_rated_model())
    if len(models) < 2 and any(question.kind == "preference" for question in rubric.questions):
        raise InputError(messages.preference_needs_two())


def planned(study: Study, rng: random.Random | None = None, *, pilot: bool = False) -> Panel:
    """The draft as it would start. Nothing is saved."""
    panel, setup = current(study).panel, whole_run(study).setup
    check_rubric(panel, setup)
    if not panel.raters:
        raise InputError(messages.no_raters())
    if setup.cases and any(check.row >= setup.cases.rows for check in panel.checks):
        raise InputError(messages.check_item_gone())
    panel = panel.but(setup=setup, started=datetime.now(UTC), per_item=min(panel.per_item, len(panel.raters)))
    panel, draw = (panel.but(stage="pilot"), Draw(cases=PILOT_CASES)) if pilot else (panel, panel.draw)
    # Unseeded, so that nobody can work out the order or the sides from a packet.
    return with_round(study, panel, draw, rng or random.SystemRandom())


def short_of_raters(study: Study, panel: Panel) -> list[Message]:
    """For a panel as it would start: the languages that too few raters read."""
    items = [item for item in panel.items if item.drawn != "check" and not item.alike]
    languages = languages_of(frozen_cases(study, panel), panel, items)
    said = []
    for language, cases in Counter(languages.values()).most_common():
        readers = sum(assigning.reads(rater, language) for rater in panel.raters if not rater.left_out)
        if readers < panel.per_item:
            said.append(messages.few_readers(language, cases, readers, panel.per_item))
    return said


def start(study: Study, rng: random.Random | None = None, *, pilot: bool = False) -> None:
    """Draws the cases, freezes the answers and shares them out, unless that is done."""
    with study.panel_lock:
        if not current(study).panel.started:
            study.keep_ratings(panel=planned(study, rng, pilot=pilot).but(began_blind=True))


def take_late_answers(study: Study) -> None:
    """A drawn case that a model had failed on is rated once a run has its answer."""
    with study.panel_lock, suppress(InputError):  # The case then stays counted as unanswered.
        if (old := current(study).panel).started and old.stage in ("rate", "settle"):
            whole_run(study)
            if (new := with_late_answers(study, old, random.SystemRandom())) is not old:
                study.keep_ratings(panel=new)


def add_cases(study: Study, draw: Draw) -> None:
    """Draws a further round of cases for a panel that has started."""
    with study.panel_lock:
        whole_run(study)
        study.keep_ratings(panel=with_round(study, current(study).panel, draw, random.SystemRandom()))
