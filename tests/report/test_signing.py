import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter

from tests.messages import of_kind, the
from tests.panel.panels import rate_all, row_of, started, triage_cases, triage_study
from workbench.charts.messages import pinned_chart_gone
from workbench.domain.rating.rubric import Option, Rubric, RubricQuestion
from workbench.domain.review_settings import Pin
from workbench.findings.messages.comparison import worse_than_baseline
from workbench.findings.messages.verdict import meets_all
from workbench.intake.reading import from_frame, read_table
from workbench.report.outline import APPENDICES, SECTIONS
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.models import edit_models
from workbench.workspace.report import edit_report, exporting
from workbench.workspace.report.verifying import messages as verifying
from workbench.workspace.report.verifying import verify
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow

OPTIONS = (
    "--outcome y --favourable 1 --id id --scores p --group sex --group town --no-baselines "
    "--require 'accuracy>=0.6'"
)


@pytest.fixture(scope="module")
def signed(command, tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("signed"), np.random.default_rng(0)
    p = random.random(300).round(3)
    columns = {
        "id": [f"person-{n}" for n in range(300)],
        "sex": random.choice(["F", "M", ""], 300),
        "town": random.choice(["=1+1", "女性"], 300),
        "p": p,
        "y": (random.random(300) < p) * 1,
    }
    pd.DataFrame(columns).to_csv(folder / "cases.csv", index=False)
    pd.DataFrame(columns | {"p": np.append(1 - p[:9], p[9:])}).to_csv(folder / "other.csv", index=False)
    ran = command(f"evaluate cases.csv {OPTIONS} --study a.study --report a.pdf --results a.csv", folder)
    assert ran.status == 0, ran.err
    return folder


@pytest.fixture
def study(signed, tmp_path):
    with Study.open(shutil.copy(signed / "a.study", tmp_path / "b.study")) as study:
        yield study


def test_the_report_is_archival_and_carries_its_results(signed):
    reader = PdfReader(signed / "a.pdf")
    assert reader.attachments["results.csv"][0].decode("utf-8-sig") == (signed / "a.csv").read_text("utf-8")
    assert "the cases" in json.loads(reader.attachments["fingerprints.json"][0])["of"]
    assert b"<pdfaid:part>3" in reader.xmp_metadata.stream.get_data()
    titles = " ".join(each.title for each in reader.outline if not isinstance(each, list))
    assert all(title in titles for title in ("What was not tested", "criteria"))
    first = " ".join(reader.pages[0].extract_text().split())
    assert all(
        words in first for words in (meets_all(["p"], criteria=1), "Correct answers", "60%", "Signature")
    )
    assert "Correct on at least 60%" in " ".join(reader.pages[1].extract_text().split())


def test_it_verifies_against_its_study_and_against_the_same_evaluation_made_again(signed, command):
    command(f"evaluate cases.csv {OPTIONS} --study again.study", signed)
    for name in ("a", "again"):
        ran = command(f"verify a.pdf {name}.study", signed)
        assert ran.status == 0 and of_kind(ran.messages, verifying.all_match)


def test_it_fails_against_other_results_and_names_them(signed, command):
    command(f"evaluate other.csv {OPTIONS} --study other.study", signed)
    ran = command("verify a.pdf other.study", signed)
    assert ran.status == 1 and the(ran.messages, verifying.fingerprint_differs) == {"subject": "the cases"}
    first = of_kind(ran.messages, verifying.figure_differs)[0].fields
    assert first["figure"].metric == "accuracy" and 0.7 <= first["cells"]["value"][0] < 0.8


def test_a_moved_cut_off_fails_but_a_later_run_does_not(signed, study, command):
    study.change(study.setup.with_model("p", study.setup.model("p").but(threshold=0.7)))
    assert command(f"verify a.pdf {study.file.path}", signed).status == 1
    study.change(edit_cases.with_table(study, study.setup, read_table(signed / "other.csv")))
    running.run_now(study)
    ran = command(f"verify a.pdf {study.file.path}", signed)
    assert ran.status == 0 and of_kind(ran.messages, verifying.run_again)


def test_a_report_verifies_after_a_later_run_with_the_names_and_groups_chosen_after_its_own(
    signed, study, tmp_path
):
    setup = edit_cases.with_group(study, study.setup, "town", False)
    study.change(setup.with_model("p", setup.model("p").but(name="Vendor", threshold=0.7)))
    exporting.save_report(study, tmp_path / "b.pdf")
    study.change(edit_cases.with_table(study, study.setup, read_table(signed / "other.csv")))
    running.run_now(study)
    assert verify(tmp_path / "b.pdf", study).lines[1:] == (verifying.run_again(),)


def test_an_earlier_run_is_verified_with_its_ratings(tmp_path):
    with triage_study(tmp_path / "a.study") as study:
        exporting.save_report(study, tmp_path / "unrated.pdf")
        no, yes, options = "1", "3", [Option(value=n) for n in "123"]
        started(
            study, Rubric(questions=(RubricQuestion(key="fit", kind="scale", title="Fit", options=options),))
        )
        rate_all(study, lambda item: {"fit": yes if row_of(item) % 3 else no})
        exporting.save_report(study, tmp_path / "rated.pdf")
        assert the(verify(tmp_path / "unrated.pdf", study).lines, verifying.further_scores)["titles"][
            0
        ].startswith("Fit")
        study.change(edit_cases.with_table(study, study.setup, from_frame(triage_cases(150), "later")))
        running.run_now(study)
        assert verify(tmp_path / "rated.pdf", study).verified
        changed = study.ratings.history[-1]
        study.keep_ratings([changed.but(answers={"fit": no if changed.answers["fit"] == yes else yes})])
        found = verify(tmp_path / "rated.pdf", study)
        assert not found.verified and found.lines[0].fields["figure"].metric == "rating:fit"


def test_altered_or_missing_pages_and_foreign_files_do_not_verify(signed, command):
    def verdict(change):
        change(writer := PdfWriter(clone_from=signed / "a.pdf"))
        writer.write(signed / "changed.pdf")
        return command("verify changed.pdf a.study", signed)

    assert verdict(lambda writer: None).status == 0
    merged = verdict(lambda writer: writer.pages[0].merge_page(writer.pages[1]))
    assert the(merged.messages, verifying.pages_altered) == {"pages": [1]}
    assert the(
        verdict(lambda writer: writer.remove_page(len(writer.pages) - 1)).messages, verifying.page_count
    )
    assert verdict(lambda writer: writer.root_object.pop("/Names")).status == 1
    assert [command(f"verify {name} a.study", signed).status for name in ("a.csv", "none.pdf")] == [2, 2]


def test_single_cases_appear_only_on_request_and_the_appendices_follow_the_sections(
    signed, study, pdf_text, tmp_path
):
    assert "person-" not in pdf_text(signed / "a.pdf")
    pins = (Pin(chart="comparison", choices={"view": "confusion:p"}, comment="#read(<b>)"), Pin(chart="gone"))
    setup = edit_report.with_layout(
        study.setup, appendices=tuple(APPENDICES), left_out=("calibration", "untested"), pins=pins
    )
    study.change(setup)
    exporting.save_report(study, tmp_path / "b.pdf")
    text, blanks = pdf_text(tmp_path / "b.pdf"), pd.read_csv(signed / "cases.csv").sex.isna().sum()
    wanted = (
        "person-",
        f"{blanks} for sex",
        "F, =1+1",
        "Not covered by this report",
        "#read(<b>)",
        pinned_chart_gone(),
    )
    assert [each for each in wanted if each not in text] == []
    assert "left out these sections: calibration." in text and "Can its confidence" not in text
    assert "What was not tested" in text


def test_a_decision_that_this_run_does_not_bear_out_is_marked(study, pdf_text, tmp_path):
    def warned():
        exporting.save_report(study, tmp_path / "b.pdf", layout={"full": False})
        return "deploy p, which does not meet every criterion" in pdf_text(tmp_path / "b.pdf")

    study.change(study.setup.with_review(decision=edit_report.decisions(study.setup)[1]))
    assert not warned()
    study.change(study.setup.with_model("p", study.setup.model("p").but(threshold=0.99)))
    assert warned()
    study.change(edit_models.with_name(study.setup, "p", "pilot"))
    exporting.save_report(study, tmp_path / "c.pdf", layout={"full": False})
    assert "deploy pilot, which does not meet" in pdf_text(tmp_path / "c.pdf")
    study.change(study.setup.with_review(decision="Deploy gone"))
    exporting.save_report(study, tmp_path / "c.pdf", layout={"full": False})
    assert "names a model that was not part of this run" in pdf_text(tmp_path / "c.pdf")


def test_the_summary_is_two_pages_on_either_paper_however_much_is_written(study, tmp_path):
    Image.new("RGB", (900, 200), "navy").save(data := io.BytesIO(), "JPEG")
    (tmp_path / "logo.jpg").write_bytes(data.getvalue())
    words = dict.fromkeys(("intended_use", "excluded_use", "monitoring", "conditions"), "Some words. " * 90)
    study.change(
        edit_report.with_layout(
            study.setup.with_review(**words), logo=edit_report.read_logo(tmp_path / "logo.jpg")
        )
    )
    for paper, width in (("a4", 595), ("us-letter", 612)):
        exporting.save_report(study, tmp_path / "b.pdf", layout={"full": False, "paper": paper})
        pages = PdfReader(tmp_path / "b.pdf").pages
        assert (len(pages), round(pages[0].mediabox.width), len(pages[0].images)) == (2, width, 1)
        assert "Signature" in pages[0].extract_text() and "Conditions" in pages[1].extract_text()


def test_the_index_of_frameworks_names_only_real_sections():
    import tomllib

    from workbench import paths

    found = tomllib.loads(paths.resource("report", "frameworks.toml").read_text(encoding="utf-8"))
    assert {key for each in found["frameworks"] for *_, keys in each["topics"] for key in keys} <= {
        *SECTIONS,
        *APPENDICES,
    }


def test_a_model_that_meets_its_criterion_but_trails_a_simple_method_is_a_main_risk(command, tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 600)).round(3)
    y, right = x + noise / 2 > 0, np.arange(600) % 10 < 7
    frame = pd.DataFrame({"x": x, "pred": (y == right) * 1, "y": y * 1})
    frame.to_csv(tmp_path / "cases.csv", index=False)
    options = "--outcome y --predictions pred --require 'accuracy>=0.6' --report a.pdf --study s.study"
    assert command(f"evaluate cases.csv {options}", tmp_path).status == 0
    (behind,) = of_kind(command("export s.study", tmp_path).messages, worse_than_baseline)
    first = " ".join(PdfReader(tmp_path / "a.pdf").pages[0].extract_text().split())
    assert behind.fields["model"] == "pred" and "pred does not beat the simple methods" in first
