"""A marker is planted in every input, and searched for in every output. All the data is synthetic."""

import re
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from tests.chat_mock import Mock, Raw
from tests.panel.panels import give, started
from workbench.domain.wording import without_folder
from workbench.sdk.access import variable_for
from workbench.storage.packets import read_packet
from workbench.storage.study_file import StudyFile
from workbench.workspace.models import vendor_exchange
from workbench.workspace.rating import packets
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.study import Study
from workbench.workspace.unexpected_errors import message_for

PLANTED = (
    r"error|stray|id\d|unit|text|note|tiny|rare|case|word|date|cell|total|title|foot|sheet|other|folder|path"
    "|reply|true|comment|name|file|token|key"
)
IN_INPUTS = {"zqname", "zqtext", "zqtiny", "zqrare", "zqcase", "zqword", "zqdate", "zqtotal"}
MODEL = """
def predict(cases):
    if (cases["debt"] > 0.97).any():
        raise ValueError(f"zqerror in {cases.iloc[0].tolist()} at {__file__}")
    said = ["bad" if debt > 0.5 else "good" for debt in cases["debt"]]
    return ["zqstray" if debt < 0.01 else each for debt, each in zip(cases["debt"], said)]
"""


def markers(text):
    """Which inputs it came from. A line may break anywhere."""
    return set(re.findall(f"zq(?:{PLANTED})", re.sub(r"[\s\u00ad\u200b-]", "", text.casefold())))


def in_report(path):
    pdf = PdfReader(path)
    objects = (pdf.get_object(number) for each in pdf.xref.values() for number in each)
    parts = [
        *(page.extract_text() for page in pdf.pages),
        *(each[0].decode() for each in pdf.attachments.values()),
        *map(str, objects),  # Metadata, bookmarks and the pictures' descriptions.
        pdf.xmp_metadata.stream.get_data().decode(),
    ]
    return markers(" ".join(parts))


def in_archive(path):
    """A Word file or a workbook, with its properties and whatever else it holds beside the text."""
    with zipfile.ZipFile(path) as archive:
        parts = [archive.read(name).decode("latin-1") for name in archive.namelist()]
    return markers(" ".join([*parts, *(re.sub("<[^>]*>", "", each) for each in parts if each[:1] == "<")]))


def in_study(path):
    with closing(StudyFile(path, writable=False)) as file:
        tables = [str(file.read(key).to_pydict()) for key in file.keys()]  # noqa: SIM118
    return markers(" ".join([*tables, *re.findall(r"[ -~]{40,}", path.read_bytes().decode("latin-1"))]))


def in_results(path):
    """The reviewer's own table of figures names every group."""
    return markers(path.read_text()) - {"zqtiny", "zqother"}


def applicants(size=400):
    rng, rows = np.random.default_rng(0), np.arange(size)
    debt = rng.uniform(0, 1, size).round(3)
    frame = pd.DataFrame(
        {
            "id": [f"zqid{n}" for n in rows],
            "person": [f"zqunit{n // 2}" for n in rows],
            "debt": debt,
            "income": rng.integers(10, 90, size).astype(object),
            "seen": pd.date_range("2020-01-01", periods=size).strftime("%Y-%m-%d").to_numpy(object),
            "job": rng.choice(["clerk", "nurse", "driver"], size).astype(object),
            "story": [f"They told us about zqtext{n} at some length during visit {n}." for n in rows],
            "remark": [f"zqnote{n}" for n in rows],
            "surname": [f"zqname{n // 3}" for n in rows],
            "region": rng.choice(["North", "South"], size).astype(object),
            "sex": rng.choice(["Female", "Male"], size).astype(object),
            "score": np.clip(debt + rng.normal(0, 0.1, size), 0, 1).round(3).astype(object),
            "y": np.where(rng.random(size) < debt, "bad", "good"),
        }
    )
    frame.loc[:8, "region"] = [f"zqtiny{n // 3}" for n in range(9)]
    frame.loc[20:21, "sex"] = "zqtiny"
    frame.loc[30:33, "job"] = ["zqrare", "zqcase", "ZQCASE", "zqcase "]
    frame.loc[40, "income"], frame.loc[41, "seen"], frame.loc[42, "score"] = "zqword", "zqdate", "zqcell"
    frame.loc[43, "id"] = "zqid44"
    frame.loc[50, ["id", "story"]] = "Total", "zqtotal did not finish"
    return frame


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_nothing_of_a_table_or_its_models_gets_out(command, tmp_path, home, suffix):
    (folder := tmp_path / "zqfolder").mkdir()
    (folder / "rule.py").write_text(MODEL)
    (folder / "gone.py").write_text(MODEL)
    frame, cases = applicants(), folder / f"zqfile{suffix}"
    rows = [
        ["zqtitle of this export"],
        [],
        list(frame.columns),
        *frame.to_numpy().tolist(),
        [],
        ["Source: zqfoot"],
    ]
    grid = pd.DataFrame([[*row, *[None] * (frame.shape[1] - len(row))] for row in rows])
    if suffix == ".csv":
        grid.to_csv(cases, index=False, header=False)
    else:
        grid.to_excel(cases, sheet_name="zqsheet", index=False, header=False)
    frame.tail(200).assign(sex=["zqother", *frame.sex.tail(199)]).to_csv(folder / "later.csv", index=False)
    applicants().assign(debt=lambda old: old.debt / 2, id="zqid").to_csv(folder / "zqfile2.csv", index=False)
    second = pd.DataFrame({"id": [*frame.id.drop_duplicates()[1:], "zqid9999"], "extra": "zqword"})
    second.assign(extra=[*range(len(second) - 1), "zqcell"]).to_csv(folder / "zqfile3.csv", index=False)
    options = (
        f"--title Review --train {folder}/zqfile2.csv --join {folder}/zqfile3.csv --ignore extra "
        "--assume trained-on=no --assume new-units=no --scenario different-population "
        "--outcome y --positive bad --favourable good --id id --unit person --ignore remark --group region "
        f"--group sex --scores score --model {folder}/rule.py --model {folder}/gone.py --trust "
        "--scenario entry-errors=1 "
        f"--other-cases {folder}/later.csv --require 'accuracy>=0.5 in each region' "
        "--require 'impact_ratio>=0.8' --require 'recall>=0.5 in each sex'"
    )
    ran = command(
        f"evaluate {cases} {options} --study s.study --results r.csv --save-template t.review", tmp_path
    )
    assert ran.status == 1, ran.err
    (folder / "gone.py").write_text("open('/zqpath/weights.bin')")
    frame.assign(debt=frame.debt[::-1].to_numpy()).to_csv(folder / "zqfile4.csv", index=False)
    assert command("export s.study --report first.pdf", tmp_path).status == 1
    ran = command(f"run s.study --trust --cases {folder}/zqfile4.csv --report next.pdf", tmp_path)
    assert ran.status == 3 and "zqpath" in ran.err, ran.err
    with Study.open(tmp_path / "s.study") as study:
        setup = study.setup
        reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
        vendor_exchange.export_cases(
            study,
            setup,
            next(each for each in setup.scenarios if each.name == "entry-errors"),
            tmp_path / "out.csv",
        )
        exporting.save_report(study, tmp_path / "asked.pdf", {"appendices": ("impact", "cases")})
        exporting.save_report(study, tmp_path / "impact.pdf", {"appendices": ("impact",)})
        exporting.save_report(study, tmp_path / "r.docx", {"appendices": ("impact", "tables")})
    try:
        raise KeyError(f"zqerror {cases}")
    except KeyError as error:
        message_for(error)
    found = {
        **{name: in_report(tmp_path / name) for name in ("first.pdf", "next.pdf", "impact.pdf")},
        "results": in_results(tmp_path / "r.csv"),
        "word": in_archive(tmp_path / "r.docx"),
        "template": markers((tmp_path / "t.review").read_text()),
        "copy": in_study(tmp_path / "copy.study"),
        "log": markers(next(home.rglob("errors.log")).read_text()),
        # Cases that are sent out for scoring hold the inputs, and nothing else.
        "sent": markers((tmp_path / "out.csv").read_text()) - IN_INPUTS,
    }
    assert not any(found.values()), str(found)
    # The search itself works.
    assert "zqtext" in in_report(tmp_path / "asked.pdf") and "zqnote" in in_study(tmp_path / "s.study")
    for study in ("s.study", "copy.study"):
        assert command(f"verify next.pdf {study}", tmp_path).status == 0


@pytest.mark.slow
def test_nothing_of_prompts_replies_or_raters_comments_gets_out(command, tmp_path, monkeypatch):
    def reply(prompt, _):
        if "item 3 " in prompt:
            return Raw(400, {"error": {"message": f"zqerror: {prompt}"}})
        return f"zqreply to {prompt}"

    prompts = [f"Can you explain zqtext item {n} to me, please?" for n in range(40)]
    wards = ["zqtiny"] * 2 + ["North", "South"] * 19
    frame = pd.DataFrame({"prompt": prompts, "y": [f"zqtrue {n}" for n in range(40)], "ward": wards})
    frame.to_csv(tmp_path / "c.csv", index=False)
    with Mock(reply) as server:
        monkeypatch.setenv(variable_for(server.address), "zqkey")
        options = (
            "--outcome y --task text-answer --input prompt --group ward "
            f"--server {server.address.replace('/v1', '/key/zqtoken/v1')}=/zqpath/tiny.gguf"
        )
        assert command(f"evaluate c.csv {options} --study s.study", tmp_path).status == 0
    with Study.open(tmp_path / "s.study") as study:
        panel = started(study, cases=40)
        worst = {q.key: "zqcomment" if q.typed else q.values[0] for q in panel.rubric.questions}
        assert "zqcomment" in worst.values()
        shown = [each.name for each in packets.shown_columns(study, panel)]
        page, sheet, packet = (
            packets.export(study, tmp_path, suffix, [panel.raters[0].id], shown)[0]
            for suffix in (".html", ".xlsx", ".packet")
        )
        # A rater reads the prompts and the replies, and nothing else.
        for found in (markers(page.read_text("utf-8")), in_archive(sheet), markers(str(read_packet(packet)))):
            assert found == {"zqtext", "zqreply"}
        for rater in range(2):
            give(study, [worst] * len(panel.items), rater)
        reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    assert command("export s.study --report r.pdf --results r.csv", tmp_path).status == 0
    assert (in_report(tmp_path / "r.pdf"), in_results(tmp_path / "r.csv")) == (set(), set())
    assert not in_study(tmp_path / "s.study") & {"zqtoken", "zqkey"}
    # Nothing can be marked without these, as the copy's dialog says.
    assert in_study(tmp_path / "copy.study") == {"zqtext", "zqreply", "zqtrue"}


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("/home/jo/models/tiny.gguf", "tiny.gguf"),
        ("C:\\Users\\jo\\tiny\\", "tiny"),
        ("vllm//home/jo/tiny", "tiny"),
        ("models/jo/tiny.gguf", "tiny.gguf"),
        ("owner/tiny-1.5", "owner/tiny-1.5"),
    ],
)
def test_a_model_that_a_server_calls_by_its_path_goes_by_its_last_part(given, name):
    assert without_folder(given) == name
