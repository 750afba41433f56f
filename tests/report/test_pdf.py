import io
import re
import shutil
import subprocess
import unicodedata

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

from tests.messages import has
from workbench.charts.chart_types import Line, LineChart, axis_over
from workbench.charts.mark_labels import mark
from workbench.domain.estimate import Estimate
from workbench.report import blocks, pdf
from workbench.report.messages import missing_font
from workbench.results.evaluation import ModelEntry

AWKWARD = ["女性", "عربي", "हिन्दी", "age<30 <i>", '#read("x")', "=1+1", "*bold* $x$ \\", "African-American"]


def document(*content):
    look = {"kind": "", "byline": "", "paper": "a4", "logo": "", "full": True}
    return look | {"title": "Trial", "first": list(content), "blocks": []}


def poppler(path, *options):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler's pdftotext is not installed")
    return subprocess.run(
        ["pdftotext", *options, path, "-"], capture_output=True, encoding="utf-8", check=True
    ).stdout


def scored_groups(groups):
    random = np.random.default_rng(0)
    chance = random.random(400)
    return {"y": (random.random(400) < chance).astype(int), "p": chance, "g": np.resize(groups, 400)}


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.slow
def test_a_point_sits_at_its_ticks(scale):
    who = ModelEntry("m", "m", 1, False)
    line = Line(who, (mark(who, Estimate(0.8, n=9), "share", x=0.2),))
    chart = LineChart(title="", lines=(line,), x=axis_over([0, 1], "share"), y=axis_over([0, 1], "share"))
    page = pdf.as_pictures(document(blocks.lines(chart)), 144 * scale)[0]
    pixels = np.asarray(Image.open(io.BytesIO(page)).convert("RGB")).astype(int)
    down, across = np.nonzero(np.abs(pixels - (0xD5, 0x5E, 0)).sum(axis=2) < 30)
    grid = (pixels.min(axis=2) > 200) & (pixels.max(axis=2) < 252)
    rows, columns = (
        np.flatnonzero(grid.sum(axis=1) > 600 * scale),
        np.flatnonzero(grid.sum(axis=0) > 250 * scale),
    )
    assert (across.mean() - columns.min()) / np.ptp(columns) == pytest.approx(0.2, abs=0.005)
    assert (rows.max() - down.mean()) / np.ptp(rows) == pytest.approx(0.8, abs=0.005)


def test_groups_are_printed_as_typed_and_charts_are_vectors(saved, tmp_path):
    ran = saved(scored_groups(AWKWARD), "--scores p --group g", "--no-baselines --report r.pdf")
    if "No font" in ran.err:
        pytest.skip("fonts for Chinese, Arabic and Devanagari are not installed")
    text = unicodedata.normalize("NFKC", poppler(tmp_path / "r.pdf"))
    assert [group for group in AWKWARD if group not in text] == []
    reader = PdfReader(tmp_path / "r.pdf")
    assert not any(page.images for page in reader.pages)
    assert b"pdfaid" in reader.xmp_metadata.stream.get_data()


def test_a_character_that_no_font_has_gives_a_warning_and_still_a_report(saved, tmp_path, pdf_text):
    ran = saved(scored_groups(["A", "B\U0010fffd"]), "--scores p --group g", "--no-baselines --report r.pdf")
    assert ran.status == 0 and has(ran.messages, missing_font)
    assert "What was not tested" in pdf_text(tmp_path / "r.pdf")


def test_long_unbroken_names_stay_inside_the_margins(saved, tmp_path):
    columns = scored_groups(["W" * 150, "short"])
    columns["M" * 120] = columns.pop("p")
    saved(columns, f"--scores {'M' * 120} --group g --title {'T' * 130}", "--no-baselines --report r.pdf")
    boxes = re.findall(r'xMin="([-\d.]+)".*?xMax="([-\d.]+)"', poppler(tmp_path / "r.pdf", "-bbox"))
    assert min(float(left) for left, _ in boxes) > 50 and max(float(right) for _, right in boxes) < 545


def test_many_classes_are_cut_down_to_the_weakest(command, tmp_path, pdf_text):
    truth = np.repeat([f"class {number}" for number in range(77)], 20)
    pd.DataFrame({"y": truth, "a": np.where(truth == "class 41", "class 3", truth)}).to_csv(
        tmp_path / "c.csv", index=False
    )
    command("evaluate c.csv --outcome y --predictions a --no-baselines --report r.pdf", tmp_path)
    text = pdf_text(tmp_path / "r.pdf")
    assert "The 12 weakest of 77" in text and re.search(r"class \d+ \(20\)", text)[0] == "class 41 (20)"


def test_a_report_on_numbers_has_residuals_and_the_coverage_of_ranges(command, tmp_path, pdf_text):
    truth = np.arange(100) * 1.5
    table = {"y": truth, "a": truth + 2, "low": truth + np.where(truth < 30, 1, -1), "high": truth + 3}
    pd.DataFrame(table).to_csv(tmp_path / "c.csv", index=False)
    command(
        "evaluate c.csv --outcome y --predictions a --range low high --no-baselines --report r.pdf", tmp_path
    )
    text = pdf_text(tmp_path / "r.pdf")
    assert "residuals" in text and re.search(r"\(interval coverage\).{1,200} 80\.0%", text)


def test_pages_are_numbered_in_turn(saved, tmp_path, pdf_text):
    saved(scored_groups(["A", "B"]), "--scores p --group g", "--no-baselines --report r.pdf")
    count = len(PdfReader(tmp_path / "r.pdf").pages)
    assert re.findall(r"Page (\d+) of (\d+)", pdf_text(tmp_path / "r.pdf")) == [
        (str(n + 1), str(count)) for n in range(count)
    ]
