"""A small synthetic study with saved answers, and quick ways to put a panel on it."""

import random
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from workbench.domain.rating.packet import Returned
from workbench.domain.rating.panel import Draw, Rating
from workbench.intake.reading import from_frame
from workbench.panel import merging
from workbench.panel.rating_session import RatingSession
from workbench.panel.rubrics import templates
from workbench.workspace import running
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

MODELS = ("Kestrel", "Osprey")


def triage_cases(size=200):
    """Kestrel is right on about 90% of the cases and Osprey on about 60%."""
    chance = np.random.default_rng(0)
    classes = np.array(["home", "clinic", "emergency"])
    truth = chance.integers(0, 3, size)
    said = [classes[(truth + (chance.random(size) > rate)) % 3] for rate in (0.9, 0.6)]
    return pd.DataFrame(
        {
            "ticket": [f"SRC-{number:05}" for number in range(size)],
            "message": [
                f"I have had a cough for {number} days, and it keeps me awake." for number in range(size)
            ],
            "language": np.where(np.arange(size) % 10 == 0, "Thai", "English"),
            "notes": [f"private-{number}" for number in range(size)],
            "need": classes[truth],
            **dict(zip(MODELS, said, strict=True)),
        }
    )


def triage_study(path, frame=None):
    study = Study.create(path)
    request = Request(
        outcome="need",
        id="ticket",
        predictions=MODELS,
        groups=["language"],
        ignore=["notes"],
        baselines=False,
        title="Triage review",
    )
    fill(study, from_frame(triage_cases() if frame is None else frame, "triage"), request)
    running.run_now(study)
    return study


def started(study, template="quality", raters=2, cases=20, blind=False, **changes):
    """Unless it is blind, its figures can be read at once, as an imported panel's can."""
    rubric = templates()[template].rubric if isinstance(template, str) else template
    people = tuple(edit_panel.new_rater(f"Rater {number + 1}") for number in range(raters))
    edit_panel.draft(study, rubric)
    edit_panel.change_draft(
        study, lambda draft: draft.but(**{"raters": people, "draw": Draw(cases=cases)} | changes)
    )
    edit_panel.start(study, random.Random(1))
    study.keep_ratings(panel=study.ratings.panel.but(began_blind=blind))
    return study.ratings.panel


def row_of(item):
    return int(item.fields[0].text.split()[6])


def work_through(rating_session, judge):
    """`judge` sees only what the rater does, and gives the answers; None skips."""
    while item := rating_session.item:
        if (answers := judge(item)) is None:
            rating_session.skip()
            continue
        for key, value in answers.items():
            rating_session.answer(key, value)
        rating_session.move_on()


def rate_all(study, judge):
    """As packets that come back, since that takes one write for each rater."""
    for rater in study.ratings.panel.raters:
        packet, entries = packets.packet_of(study, rater.id), []
        work_through(RatingSession(packet, entries.append), judge)
        returned = Returned(panel=packet.panel, title=packet.title, rater=rater.id, entries=tuple(entries))
        study.keep_ratings(merging.merged(study.ratings, returned, "a.json")[0])


def give(study, answers, rater=0):
    """One rater's answers to the panel's items, in the panel's order. They need not be complete."""
    frozen, now = study.ratings.panel, datetime.now(UTC)
    given = zip(frozen.items, answers, strict=True)
    study.keep_ratings(
        [Rating(item=i.id, rater=frozen.raters[rater].id, at=now, answers=a) for i, a in given]
    )


def knowing(study, good, bad):
    """A rater who gives `good` to every right answer and `bad` to the rest."""
    truth = study.cases().frame["need"]
    return lambda item: good if item.answers[0] == truth[row_of(item)] else bad


def rerun_on(study, frame):
    study.change(study.setup.but(cases=study.keep(from_frame(frame, "triage"))))
    running.run_now(study)
