"""What a workbook shows and hides, in each of its formats."""

import io
import struct
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from tests.messages import the
from workbench.domain.cells import Cells
from workbench.intake.reading.messages import questions, refusals
from workbench.intake.reading.sheet_facts import as_percentage, percent_styles

RATES, HIDDEN = [0.06, 0.125, 0.07, 1.0], 2
"""Under a header. That row of the sheet is hidden."""


def saved(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def xlsx():
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["n", "rate"])
    for row, rate in enumerate(RATES, 1):
        sheet.append([row, rate])
        sheet.cell(row + 1, 2).number_format = "0%"
    sheet.row_dimensions[HIDDEN + 1].hidden = True
    return saved(book.save)


def xls():
    sheet, style = (book := xlwt.Workbook()).add_sheet("Data"), xlwt.easyxf(num_format_str="0%;[Red]-0%")
    for row, (number, rate) in enumerate([("n", "rate"), *enumerate(RATES, 1)]):
        sheet.write(row, 0, number)
        sheet.write(row, 1, rate, style)
    sheet.row(HIDDEN).hidden = True
    return saved(book.save)


def ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row, values in enumerate([("n", "rate"), *enumerate(RATES, 1)]):
        sheet.addElement(line := table.TableRow(visibility="filter" if row == HIDDEN else "visible"))
        for value, kind in zip(values, ("float", "percentage"), strict=True):
            typed = {"valuetype": kind, "value": value} if row else {"valuetype": "string"}
            line.addElement(cell := table.TableCell(**typed))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    return saved(book.write)


def xlsb():
    """No library writes these, so it is put together from the records of [MS-XLSB]."""

    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def wide(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(RATES), 0, 1)) + record(145)
    for row, values in enumerate([("n", "rate"), *enumerate(RATES, 1)]):
        sheet += record(0, struct.pack("<IIH3BI", row, 0, 300, 0, 16 * (row == HIDDEN), 0, 0))
        for column, value in enumerate(values):
            start = struct.pack("<II", column, column)
            sheet += record(5, start + struct.pack("<d", value)) if row else record(6, start + wide(value))
    styles = b"".join(record(47, struct.pack("<HH12x", 0, number)) for number in (0, 9))
    parts = {
        "workbook.bin": record(156, bytes(8) + wide("rId1") + wide("Data")) + record(144) + record(132),
        "_rels/workbook.bin.rels": '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin" '
        'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>',
        "styles.bin": record(617, struct.pack("<I", 2)) + styles + record(618),
        "worksheets/sheet1.bin": sheet + record(146),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(f"xl/{name}", content)
    return buffer.getvalue()


@pytest.mark.parametrize("make", [xlsx, xls, xlsb, ods])
def test_hidden_rows_are_asked_about_and_a_percentage_is_both_its_number_and_its_text(asked, read, make):
    data, name = make(), f"a.{make.__name__}"
    assert the([asked(data, name).message], questions.hidden_rows) == {"count": 1, "total": 4}
    assert read(data, name, hidden_rows="skip").frame.n.tolist() == [1, 3, 4]
    kept = read(data, name, hidden_rows="keep")
    assert kept.frame.rate.tolist() == RATES
    for use in ("answer", "label", "part"):
        assert Cells.of(kept).column("rate", use).tolist() == ["6%", "12.5%", "7%", "100%"]


def test_a_format_gives_its_decimals_and_never_rounds():
    assert percent_styles(["General", "0.0%", '0"%"', r"0\%", "#,##0 %"]) == {1: 1, 4: 0}
    assert [as_percentage(each, 1) for each in (0.06, 0.0612, -1e-7)] == ["6.0%", "6.12%", "-0.00001%"]


@pytest.mark.slow
def test_a_model_is_still_given_the_number(command, tmp_path):
    (tmp_path / "a.xlsx").write_bytes(xlsx())
    (tmp_path / "m.py").write_text("def predict(cases):\n    return [int(x == 0.06) for x in cases['rate']]")
    options = (
        "--hidden-rows keep --outcome n --task regression --model m.py --trust --no-baselines --results -"
    )
    assert command(f"evaluate a.xlsx {options}", tmp_path).figure("mae").value == (0 + 2 + 3 + 4) / 4


def with_formulas(results, last=("Di",)):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["name", "Ann", "Bob", "Cy", *last])
        sheet.write_column(0, 1, ["age", 31, 45, 27])
        for row, result in results.items():
            sheet.write_formula(row, 1, "=1+1", None, result)
    return buffer.getvalue()


@pytest.mark.parametrize("placeholder", [0, ""])
def test_a_formula_that_was_never_worked_out_is_refused_unless_it_is_a_total(refused, cells, placeholder):
    cause = refused(with_formulas({2: placeholder}), "a.xlsx")
    assert the([cause], refusals.unsaved_formulas) == {"row": 3}
    assert cells(with_formulas({5: placeholder}, ("", "Total")), "a.xlsx")["age"] == [31, 45, 27]


def test_a_result_of_zero_among_others_stands(cells):
    assert cells(with_formulas({1: 0, 2: 2}), "a.xlsx")["age"] == [0, 2, 27, None]


def test_a_year_that_may_come_first_is_asked_about(asked, cells):
    data = "day,n\n24-01-30,1\n24-02-15,2\n"
    assert asked(data).option == "year"
    assert cells(data, year="first")["day"] == ["2024-01-30", "2024-02-15"]
    assert cells(data, year="last")["day"] == ["2030-01-24", "2015-02-24"]
