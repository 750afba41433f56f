"""Taking a panel through its stages: pilot, rate, settle, close."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from workbench.domain.errors import InputError
from workbench.domain.rating.panel import ORGANISER, Draw, Item, Overruling, Panel, PanelRecord, Rating
from workbench.domain.rating.rubric import Rubric
from workbench.panel.rating_session import moment_after
from workbench.workspace.rating import messages
from workbench.workspace.rating.drawing import with_round
from workbench.workspace.rating.edit_panel import (
    check_rubric,
    current,
    take_late_answers,
    unblinded,
    whole_run,
    with_usable_checks,
)
from workbench.workspace.study import Study


@contextmanager
def _piloting(study: Study) -> Iterator[Panel]:
    with study.panel_lock:
        if (panel := current(study).panel).stage != "pilot":
            raise InputError(messages.panel_frozen())
        yield panel


def _retired(panel: Panel) -> Panel:
    """A rater's file holds one version of the rubric, so the pilot's items leave their queues."""
    return panel.but(raters=tuple(r.but(queue=(), retired=(*r.retired, *r.queue)) for r in panel.raters))


def amend(study: Study, rubric: Rubric) -> None:
    """Changes the rubric in the pilot. One that has been given to raters is kept, as an earlier version."""
    with _piloting(study) as panel:
        if rubric == panel.rubric:
            return
        check_rubric(panel.but(rubric=rubric), study.unrated().setup)
        if any(item.version == panel.version for item in panel.items):
            panel = _retired(panel).but(earlier_rubrics=(*panel.earlier_rubrics, panel.rubric))
        study.keep_ratings(panel=with_usable_checks(panel.but(rubric=rubric)))


def pilot_again(study: Study, cases: int) -> None:
    with _piloting(study) as panel:
        whole_run(study)
        study.keep_ratings(panel=with_round(study, panel, Draw(cases=cases), random.SystemRandom()))


def end_pilot(study: Study, draw: Draw) -> None:
    """Freezes the rubric, and draws the cases that count."""
    with _piloting(study) as panel:
        whole_run(study)
        rating = _retired(panel).but(stage="rate", draw=draw)
        study.keep_ratings(panel=with_round(study, rating, draw, random.SystemRandom()))


def unblind(study: Study) -> None:
    with study.panel_lock:
        if current(study).panel.blind:
            study.keep_ratings(panel=unblinded(study, "chosen"))


def move_to(study: Study, stage: Literal["rate", "settle", "closed"]) -> None:
    """Closing shows the models' names. A closed panel can be opened again, but they stay known."""
    with study.panel_lock:
        if (panel := current(study).panel).stage == "pilot" or not panel.started:
            raise InputError(messages.rating_not_started())
        panel = unblinded(study, "closed") if stage == "closed" else panel
        study.keep_ratings(
            panel=panel.but(stage=stage, closed=datetime.now(UTC) if stage == "closed" else None)
        )
        take_late_answers(study)


def marks_against(record: PanelRecord, item: Item, answers: dict[str, str]) -> tuple[str, ...]:
    """The raters whose critical marks these answers contradict."""
    cleared = [
        q
        for q in record.panel.rubric_of(item).measured
        if q.key in answers and not q.is_critical(answers[q.key])
    ]
    return tuple(
        rater.id
        for rater in record.panel.raters
        if (rating := record.current.get((item.id, rater.id)))
        and any(question.is_critical(rating.answers.get(question.key)) for question in cleared)
    )


def settle(
    study: Study, item: Item, answers: dict[str, str], overruled: tuple[str, str] | None = None
) -> None:
    """The answers stand in for the raters' average, and none opens the item again.

    A critical mark stands whatever they are, unless `overruled` gives a name and a reason.
    """
    with study.panel_lock:
        record, overruling = current(study), None
        if overruled and (raters := marks_against(record, item, answers)):
            by, reason = (" ".join(text.split()) for text in overruled)
            if not (by and reason):
                raise InputError(messages.overruling_unsigned())
            overruling = Overruling(by=by, reason=reason, raters=raters)
        at = moment_after(record.current.get((item.id, ORGANISER)))
        study.keep_ratings(
            [
                Rating(
                    item=item.id,
                    rater=ORGANISER,
                    at=at,
                    answers=answers,
                    source="settled",
                    overruling=overruling,
                )
            ]
        )
