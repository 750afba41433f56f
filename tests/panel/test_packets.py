import base64
import io
import json
import shutil
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest

from tests.messages import refused
from tests.panel.panels import MODELS, row_of, started, triage_cases, triage_study, work_through
from workbench.domain.errors import InputError
from workbench.domain.rating.panel import Answer, Check, Item
from workbench.intake.reading import from_frame, read_table
from workbench.panel import blinding
from workbench.panel import messages as panel_messages
from workbench.panel.rating_session import RatingSession
from workbench.storage import packets as packet_files
from workbench.storage.messages import damaged_entries
from workbench.workspace import running
from workbench.workspace.rating import edit_panel, packets
from workbench.workspace.rating.messages import page_not_ratings, small_images
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

FIXTURES = Path(__file__).parent / "fixtures"


def send(study, folder, suffix=".packet", columns=("message",)):
    return packets.export(study, folder, suffix, [rater.id for rater in study.ratings.panel.raters], columns)


def at_home(path):
    return RatingSession(packet_files.read_packet(path), partial(packet_files.add_entry, path))


def test_three_packets_go_out_and_merge_back_with_sides_put_right(study, tmp_path):
    started(study, "side-by-side", raters=3, cases=120)
    frame, sent = study.cases().frame, send(study, tmp_path)

    def judge(item):
        right = [answer == frame.need[row_of(item)] for answer in item.answers]
        return {"preference": "first" if right[0] else "second" if right[1] else "tie"}

    for path in sent:
        work_through(at_home(path), judge)
    outcome = packets.merge_all(study, sent)
    assert [each.new for each in outcome.merged] == [len(r.queue) for r in study.ratings.panel.raters]
    drawn = frame.iloc[list({item.row for item in study.ratings.panel.items})]
    lead = (drawn.Kestrel == drawn.need).mean() - (drawn.Osprey == drawn.need).mean()
    found = study.evaluation().panel.ratings.win_rate("preference", *MODELS)
    assert (found.value, found.n) == (pytest.approx(0.5 + lead / 2), 120) and found.above(0.5)


def test_merging_again_or_an_older_copy_changes_nothing(study, tmp_path):
    started(study, raters=1)
    (path,) = send(study, tmp_path)
    rating_session = at_home(path)
    rating_session.answer("quality", "2")
    older = shutil.copy(path, tmp_path / "older.packet")
    rating_session.answer("quality", "4")
    assert packets.merge(study, path).describe() == panel_messages.ratings_merged("Rater 1", 1, 0, 0)
    history = study.ratings.history
    for again in (path, older, *send(study, tmp_path)):
        assert packets.merge(study, again).describe().has(panel_messages.nothing_new)
    assert study.ratings.history == history and len(history) == 2
    assert [rating.answers for rating in study.ratings.current.values()] == [{"quality": "4"}]


def test_a_packet_from_another_panel_is_refused_by_name(study, tmp_path):
    with triage_study(tmp_path / "other.study") as other:
        started(other, title="Spring audit")
        stray = send(other, tmp_path)[0]
    started(study)
    own = send(study, tmp_path)[0]
    at_home(own).answer("quality", "3")
    outcome = packets.merge_all(study, [stray, own])
    assert (
        panel_messages.other_panel(stray.name, "Spring audit", False) in outcome.refused[0]
        and outcome.merged[0].new == 1
    )


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace('"version":2', '"version":3'), "newer"),
        (lambda text: "a,b\n1,2\n", "neither a rating packet"),
    ],
)
def test_a_spoilt_file_is_refused_whole(study, tmp_path, spoil, cause):
    started(study)
    path = send(study, tmp_path)[0]
    rating_session = at_home(path)
    rating_session.answer("comment", "sound")
    rating_session.answer("quality", "3")
    path.write_text(spoil(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        packets.merge(study, path)
    assert study.ratings.history == ()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda line: line.replace('"quality":"3"', '"quality":"9"'), panel_messages.answer_not_offered),
        (lambda line: line.replace('"item":"', '"item":"x'), panel_messages.items_not_given),
        (lambda line: "rubbish", damaged_entries),
    ],
)
def test_one_spoilt_rating_is_listed_and_the_rest_is_merged(study, tmp_path, spoil, cause):
    started(study)
    path = send(study, tmp_path)[0]
    rating_session = at_home(path)
    rating_session.answer("comment", "sound")
    rating_session.answer("quality", "3")
    *rest, last = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join((*rest, spoil(last))), encoding="utf-8")
    said = packets.merge(study, path).describe()
    (fault,) = said.part(panel_messages.left_unmerged).fields["faults"]
    assert fault.has(cause) and fault.full[1:] in said.full
    assert [rating.answers for rating in study.ratings.current.values()] == [{"comment": "sound"}]


def test_the_decoded_packet_holds_nothing_that_the_rater_must_not_know(study, tmp_path):
    frozen = started(study, checks=(Check(row=3, text="nowhere", expected={"quality": "1"}),))
    packets.sit(study, frozen.raters[1].id).answer("comment", "the other rater's words")
    path = send(study, tmp_path, columns=["message", "ticket", "Kestrel"])[0]
    decoded = json.loads(path.read_text(encoding="utf-8"))
    text = json.dumps(decoded, ensure_ascii=False)
    ids = [item.id for item in frozen.items] + [frozen.raters[1].id, frozen.setup.cases.fingerprint]
    for secret in (*MODELS, "SRC-", "private-", "other rater", "Rater 2", "expected", "swapped", *ids):
        assert secret not in text
    assert {(*item, *(field["name"] for field in item["fields"])) for item in decoded["items"]} == {
        ("id", "fields", "answers", "message", "To be predicted")
    }
    assert ["nowhere"] in [item["answers"] for item in decoded["items"]]


def test_sending_again_never_replaces_a_file_that_was_rated_in(study, tmp_path):
    started(study, raters=1)
    (first,) = send(study, tmp_path)
    at_home(first).answer("quality", "5")
    assert send(study, tmp_path) != [first] and packet_files.read_packet(first).entries


def test_a_filled_in_excel_sheet_merges_and_the_web_page_itself_does_not(study, tmp_path):
    import openpyxl

    started(study, raters=1)
    (path,), (page,) = send(study, tmp_path, ".xlsx"), send(study, tmp_path, ".html")
    book = openpyxl.load_workbook(path)
    sheet = next(each for each in book if each.data_validations.dataValidation)
    first = next(iter(sheet.data_validations.dataValidation[0].sqref.ranges))
    sheet.cell(first.min_row, first.min_col, 4)
    book.save(path)
    assert [packets.merge(study, path).new for _ in range(2)] == [1, 0]
    with refused(page_not_ratings):
        packets.merge(study, page)


@pytest.mark.parametrize(
    ("model", "text", "words"),
    [
        ("org/Falcon-7B", "Falcon 7b here, how can I help?", "Falcon 7b"),
        ("vendor", "As ChatGPT, I cannot say.", "As ChatGPT"),
        ("A", "A fever is common. Search on Google.", None),
        ("Wren", "Use a wrench.", None),
    ],
)
def test_an_answer_that_names_its_own_model_is_noticed(model, text, words):
    found = blinding.giveaways([Item(id="1", row=0, answers=(Answer(model=model, text=text),))])
    assert [each[2] for each in found] == [words] * bool(words)


def test_columns_that_give_away_the_model_or_the_outcome_bring_a_caution(tmp_path):
    with triage_study(tmp_path / "a.study", triage_cases().assign(source="Osprey")) as study:
        frozen = started(study)
        said = packets.cautions(study.ratings, packets.Fields(study, frozen, ["message", "source", "need"]))
        assert [each.split()[0] for each in said] == ["“need”", "“source”"]


def test_a_conversation_is_shown_in_order_with_its_options_lettered(tmp_path):
    turns = json.dumps([{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Yes?"}])
    frame = pd.DataFrame(
        {
            "question": [f"What is {n} and one?" for n in range(9)],
            "choices": '["few", "many"]',
            "earlier": turns,
        }
    ).assign(truth="few", Wren=["A", "B", "A"] * 3)
    with Study.create(tmp_path / "a.study") as study:
        fill(
            study,
            from_frame(frame, "a"),
            Request(outcome="truth", task="text-answer", predictions=["Wren"], baselines=False),
        )
        setup = study.setup.with_column("choices", role="context").with_column("earlier", role="context")
        study.change(setup.but(task="choice", asking=setup.asking.but(options=("choices",), turns="earlier")))
        running.run_now(study)
        earlier, question, options = packets.packet_of(study, started(study).raters[0].id).items[0].fields
    assert [(turn.speaker, turn.text) for turn in earlier.turns] == [("User", "Hello"), ("Assistant", "Yes?")]
    assert question.text.startswith("What is") and options.text == "A. few\nB. many"


def test_images_travel_without_their_paths_and_only_if_unchanged(tmp_path):
    from PIL import Image

    for number in range(6):
        (tmp_path / "tumour").mkdir(exist_ok=True)
        Image.new("RGB", (300, 200), (number * 40, 0, 0)).save(tmp_path / "tumour" / f"{number}.png")
    cases = {"scan": [f"tumour/{n}.png" for n in range(6)], "y": ["a", "b", "c"] * 2, "Wren": ["a", "b"] * 3}
    pd.DataFrame(cases).to_csv(tmp_path / "cases.csv", index=False)
    with Study.create(tmp_path / "a.study") as study:
        fill(
            study,
            read_table(tmp_path / "cases.csv"),
            Request(outcome="y", predictions=["Wren"], baselines=False),
        )
        running.run_now(study)
        frozen = started(study)
        Image.new("RGB", (500, 500)).save(tmp_path / "tumour" / "0.png")
        packet = packets.packet_of(study, frozen.raters[0].id)
        assert packets.cautions(study.ratings, packets.Fields(study, frozen))[0].has(small_images)
    widths = [Image.open(io.BytesIO(base64.b64decode(item.fields[0].image))).width for item in packet.items]
    assert sorted(widths) == [64, *[300] * 5] and "tumour" not in packet.model_dump_json()


def test_a_rater_who_takes_over_gets_what_another_left(study):
    first = started(study, raters=1).raters[0]
    packets.sit(study, first.id).answer("quality", "3")
    edit_panel.save_rater(study, edit_panel.new_rater("Rater 2"), like=first.id)
    assert {each.item for each in study.ratings.panel.raters[1].queue} == {
        each.item for each in first.queue[1:]
    }


def test_the_frozen_study_and_packet_of_version_1_still_open_and_merge(tmp_path):
    with Study.open(shutil.copy(FIXTURES / "format-1-panel.study", tmp_path / "a.study")) as study:
        assert study.evaluation().panel.ratings.estimate("accuracy", "Kestrel").value == 4
        assert packets.merge(study, FIXTURES / "version-1.packet").new == len(
            study.ratings.panel.raters[1].queue
        )
        assert study.evaluation().panel.ratings.estimate("accuracy", "Kestrel").value == 3


def test_a_rating_changed_back_to_what_was_sent_is_not_passed_over_in_silence(study, tmp_path):
    import openpyxl

    def rated(path, value, minutes):
        book = openpyxl.load_workbook(path)
        sheet = next(each for each in book if each.data_validations.dataValidation)
        first = next(iter(sheet.data_validations.dataValidation[0].sqref.ranges))
        sheet.cell(first.min_row, first.min_col, value)
        book.save(path)
        saved = datetime.now(UTC) + timedelta(minutes=minutes)
        with mock.patch("workbench.report.returned_sheet._saved", return_value=saved):
            return packets.merge(study, path).describe()

    started(study, raters=1)
    rated(send(study, tmp_path, ".xlsx")[0], 1, 1)
    (again,) = send(study, tmp_path, ".xlsx")
    assert rated(again, 1, 2) == panel_messages.nothing_new("Rater 1", 1)
    assert rated(again, 5, 3) == panel_messages.ratings_merged("Rater 1", 0, 1, 0)
    said = rated(again, 1, 4)
    assert said.part(panel_messages.later_ratings_kept).fields["items"] == 1 and not said.has(
        panel_messages.no_ratings
    )
