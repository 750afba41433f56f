"""The report as a Word file."""

import io

import docx
import pytest

from tests.report.models import SLOPE, reviewed, scored
from workbench.report import blocks, outline, word
from workbench.workspace.report import exporting

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
AWKWARD = "<w:b/> & 女性 =1+1"


@pytest.mark.slow
def test_it_has_the_pdfs_headings_tables_and_charts(tmp_path):
    frame = scored().rename(columns={"sound": AWKWARD})
    review = reviewed([AWKWARD, "extreme"], ["auc>=0.7", *SLOPE], frame, groups=["sex"], favourable="0")
    review.save_report(tmp_path / "a.docx")
    file, made = docx.Document(tmp_path / "a.docx"), outline.report(exporting._context(review._study))
    headings = [each["text"] for each in made["blocks"] if each["kind"] == "heading" and each["level"] == 1]
    assert [each.text for each in file.paragraphs if each.style.name == "Heading 1"] == headings
    cells = [cell.text for table in file.tables for row in table.rows for cell in row.cells]
    auc = review.results.query("metric == 'auc' and group == '' and versus == ''").value.iloc[0]
    assert AWKWARD in cells and any(each.startswith(f"{auc:.3f}") for each in cells)
    assert len(file.inline_shapes) > 3 and all(each._inline.docPr.get("descr") for each in file.inline_shapes)
    assert file.sections[0].footer.paragraphs[0].text == word.NOT_VERIFIABLE
    assert 'w:instr="PAGE"' in file.sections[0].footer.paragraphs[1]._p.xml
    assert not file.core_properties.author


def test_characters_that_xml_cannot_hold_do_not_stop_it():
    look = {"kind": "", "byline": "", "paper": "us-letter", "logo": "", "full": True, "blocks": []}
    data = word.as_word(look | {"title": "a\x00b", "first": [blocks.bullets(["c\x0bd"])]})
    assert {"a b", "c d"} <= {each.text for each in docx.Document(io.BytesIO(data)).paragraphs}
