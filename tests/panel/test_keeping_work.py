import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.panel.panels import knowing, rate_all, started, triage_cases
from workbench.domain.errors import InputError
from workbench.domain.rating.packet import Entry
from workbench.intake.reading import from_frame
from workbench.panel.rating_session import RatingSession
from workbench.storage import packets as packet_files
from workbench.workspace import running
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.study import Study

RATING_UNTIL_KILLED = """
import sys
from functools import partial
from pathlib import Path
from workbench.panel.rating_session import RatingSession
from workbench.storage import packets as files
path = Path(sys.argv[1])
if path.suffix == ".study":
    from workbench.workspace.rating import packets
    from workbench.workspace.study import Study
    study = Study.open(path)
    session = packets.sit(study, study.ratings.panel.raters[0].id)
else:
    session = RatingSession(files.read_packet(path), partial(files.add_entry, path))
while session.item:
    session.answer("comment", f"note {session.place}")
    session.answer("quality", str(session.place % 5 + 1))
    session.move_on()
    print(session.place, flush=True)
sys.stdin.read()
"""


def killed_after(path, items):
    """How many items it had moved on from, at the least."""
    command = [sys.executable, "-c", RATING_UNTIL_KILLED, str(path)]
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root) as process:
        shown = [int(process.stdout.readline()) for _ in range(items)]
        process.kill()
        return max(shown + [int(line) for line in process.stdout.read().split()])


@pytest.mark.slow
@pytest.mark.parametrize("where", ["study", "packet"])
def test_killing_the_program_while_it_rates_loses_nothing(study, tmp_path, where):
    rater = started(study, cases=200).raters[0]
    (packet,) = packets.export(study, tmp_path, ".packet", [rater.id], ["message"])
    study.close()
    moved_on = killed_after(study.file.path if where == "study" else packet, 25)
    with Study.open(study.file.path) as again:
        if where == "packet":
            packets.merge(again, packet)
        kept = [again.ratings.current[each.item, rater.id].answers for each in rater.queue[:moved_on]]
        assert kept == [{"comment": f"note {n}", "quality": str(n % 5 + 1)} for n in range(moved_on)]
        assert packets.sit(again, rater.id).place >= moved_on >= 25


def test_a_line_cut_short_by_a_crash_costs_nothing_else(study, tmp_path):
    (path,) = packets.export(study, tmp_path, ".packet", [started(study).raters[0].id], ["message"])
    first, second, *_ = packet_files.read_packet(path).items
    now = datetime.now(UTC)
    line = (
        Entry(item=second.id, at=now, answers={"comment": "東京 “x”\n"}, seconds=1.5)
        .model_dump_json()
        .encode()
    )
    whole = path.read_bytes()
    for cut in range(1, len(line)):
        path.write_bytes(whole + line[:cut])
        packet_files.add_entry(path, Entry(item=first.id, at=now, answers={"quality": "4"}))
        assert [entry.answers for entry in packet_files.read_packet(path).entries] == [{"quality": "4"}]


def test_clearing_a_rating_takes_it_out_of_the_mean_and_keeps_its_history(study):
    rating_session = packets.sit(study, started(study, raters=1, models=("Kestrel",)).raters[0].id)
    rating_session.answer("quality", "5")
    rating_session.move_on()
    rating_session.answer("quality", "3")
    rating_session.answer("quality", "")
    found = study.evaluation().panel.ratings.estimate("quality", "Kestrel")
    assert (found.value, found.n) == (5, 1)
    assert [rating.answers.get("quality") for rating in study.ratings.history] == ["5", "3", None]


def test_undo_goes_back_to_the_item_and_skipped_items_wait_at_the_end(study):
    rating_session = packets.sit(study, started(study, cases=3, models=("Kestrel",)).raters[0].id)
    rating_session.skip()
    rating_session.answer("quality", "2")
    rating_session.move_on()
    rating_session.undo()
    assert (rating_session.place, rating_session.answers, rating_session.done) == (1, {}, 0)
    for _ in range(2):
        rating_session.answer("quality", "4")
        rating_session.move_on()
    assert (rating_session.item, rating_session.skipped, rating_session.done) == (None, [0], 2)
    rating_session.go(0)
    rating_session.answer("quality", "1")
    assert not rating_session.entry.skipped


def test_a_rating_that_cannot_be_saved_does_not_take_effect(study):
    def refuse(_):
        raise InputError("The disk is full.")

    rating_session = RatingSession(packets.packet_of(study, started(study).raters[0].id), refuse)
    with pytest.raises(InputError):
        rating_session.answer("quality", "5")
    assert (rating_session.answers, rating_session.can_undo) == ({}, False)


def test_a_change_counts_even_if_the_clock_has_gone_back_and_breaks_are_not_timed(study):
    packet, saved, clock = packets.packet_of(study, started(study).raters[0].id), [], [0.0]
    ahead = Entry(item=packet.items[0].id, at=datetime.now(UTC) + timedelta(days=9), answers={"quality": "1"})
    rating_session = RatingSession(packet.but(entries=(ahead,)), saved.append, lambda: clock[0])
    rating_session.go(0)
    clock[0] = 86_400
    rating_session.answer("quality", "5")
    assert saved[0].at > ahead.at and saved[0].seconds == 600


def test_ratings_outlast_undo_new_cases_tidying_and_a_new_panel(study):
    study.change(study.setup.but(title="Renamed"))
    first = started(study)
    rate_all(study, knowing(study, {"quality": "5"}, {"quality": "1"}))
    before = study.evaluation().panel.ratings.estimate("quality", "Osprey")
    study.undo()
    other = from_frame(triage_cases(150).assign(message="Something else", ticket=range(150)), "other")
    study.change(study.setup.but(cases=study.keep(other)), undoable=False)
    running.run_now(study)
    edit_panel.draft(study, first.rubric)
    study.close()
    with Study.open(study.file.path) as again:
        again.tidy()
        assert again.ratings.history == ()
        again.keep_ratings(panel=again.file.panels()[0])
        assert again.evaluation().panel.ratings.estimate("quality", "Osprey") == before
        assert "cough" in packets.packet_of(again, first.raters[0].id).items[0].fields[0].text
