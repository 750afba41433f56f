import pytest

from tests.messages import the
from workbench.intake.reading.messages import refusals, structure

PLAIN_ROWS = "Leeds,1\n" * 40_000
OTHER_ALPHABETS = [
    ("Привет мир", "cp1251"),
    ("東京都", "cp932"),
    ("请关闭账户", "gb18030"),
    ("서울특별시", "cp949"),
    ("Łódź Wrocław", "cp1250"),
    ("Dvořák Černý", "cp1250"),
    ("Işık Doğan", "cp1254"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("word", ["Zoë", "東京", "x ~{ab~} +AGE-"])
def test_unicode_needs_no_note(read, word, encoding):
    table = read(f"city,n\n{word},1\n".encode(encoding))
    assert (table.frame["city"].tolist(), table.notes) == ([word], ())


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(read, encoding):
    assert read(f"city,n\n{PLAIN_ROWS}Zürich,1\n".encode(encoding)).frame["city"].iloc[-1] == "Zürich"


def test_windows_1252(cells):
    assert cells("Größe;p\r\n1;0,75\r\n".encode("cp1252")) == {"Größe": [1], "p": [0.75]}


@pytest.mark.parametrize(("word", "encoding"), [*OTHER_ALPHABETS, ("José", "cp1252"), ("it’s", "cp1252")])
def test_a_guess_is_noted_with_an_example(read, word, encoding):
    table = read(f"city,n\n{word},1\n".encode(encoding))
    assert table.frame["city"].tolist() == [word]
    assert the(table.notes, structure.encoding_guessed)["example"] == word


@pytest.mark.parametrize(("word", "encoding"), [("Müller Größe", "mac_roman"), ("España", "cp850")])
def test_a_given_encoding_overrules_the_guess(read, word, encoding):
    table = read(f"city,n\n{word},1\n".encode(encoding), encoding=encoding)
    assert (table.frame["city"].tolist(), table.notes) == ([word], ())


def test_a_bad_byte_in_utf8_is_refused_with_its_line_or_else_the_guess_is_noted(refused, read):
    data = "a,n\nZoë,1\nJosé,2\nMüller,3\n".encode() + b"Ren\xe9,4\n"
    assert refused(data, encoding="utf-8") == refusals.wrong_encoding("utf-8", 5)
    assert the(read(data).notes, structure.encoding_guessed)


def test_zero_bytes_and_an_end_of_file_mark_are_removed(read):
    table = read(f"city,n\n{PLAIN_ROWS[:800]}York\0,2\n\x1a")
    assert table.frame.iloc[-1].tolist() == ["York", 2]
    assert table.notes == (structure.zero_bytes_removed(),)
