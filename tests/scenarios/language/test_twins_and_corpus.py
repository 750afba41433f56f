import gzip
import json
import re
from fractions import Fraction

import pytest

from tests.messages import refused
from workbench.scenarios.language import corpus_overlap, items, languages, messages, template_files
from workbench.scenarios.language.twins import twin

EGGS = "A farm has 48 eggs at 9:30. It packs them in boxes of 6 and sells each box for $3. How much is that?"


def test_a_twin_has_other_numbers_of_the_same_kind_and_its_own_answer():
    for salt in map(str, range(30)):
        text, answer = twin(EGGS, "48 / 6 * 3", Fraction(24), salt)
        eggs, hour, minute, box, price = map(int, re.findall(r"\d+", text))
        assert (hour, minute) == (9, 30) and 10 <= eggs <= 99 and eggs % box == 0
        assert int(answer) == eggs // box * price != 24


@pytest.mark.parametrize(
    ("question", "working", "answer"),
    [
        (EGGS, "48 / 6 * 3", 25),
        (EGGS, "eight boxes", 24),
        ("Ann has 3 pears and buys three more. How many has she?", "3 + 3", 6),
        ("Of 9 pears, 4 are sold. The rest go at $4 each. What do they bring?", "9 - 4 + 5 * 3", 20),
        ("Add 5 apples to 5 pears.", "5 + 5", 10),
        ("A film lasts 60 minutes. How many seconds is that?", "60 * 60", 3600),
    ],
)
def test_no_twin_is_made_where_its_answer_could_be_wrong(question, working, answer):
    assert twin(question, working, Fraction(answer), "") is None


@pytest.mark.parametrize("name", ["corpus.txt", "corpus.txt.gz", "corpus.jsonl"])
def test_questions_in_a_corpus_are_found_and_their_siblings_are_not(tmp_path, monkeypatch, name):
    monkeypatch.setattr(corpus_overlap, "_PIECE_BYTES", 97)
    drawn = items.draw([each for each in template_files.templates() if each.name == "phone-bill"], 4, 0, 1)
    questions = [drawn[0].text("en"), drawn[1].text("zh"), drawn[2].text("en"), drawn[3].text("zh"), "Why?"]
    text = f"Some page. {questions[0].upper().replace(' ', chr(10), 3)} More words. {questions[1]}"
    data = (json.dumps({"text": text}) if name.endswith("jsonl") else text).encode()
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
    found = corpus_overlap.overlap(questions, tmp_path / name, "")
    assert (found.found, found.too_short) == ((0, 1), (4,))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", messages.empty_corpus),
        ("a.docx", b"PK\0\0", messages.corpus_not_text),
        ("a.gz", b"words", messages.damaged_corpus),
    ],
)
def test_a_corpus_that_cannot_be_searched_is_refused_rather_than_found_clean(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with refused(cause):
        corpus_overlap.overlap([EGGS], tmp_path / name, "")


def test_the_language_of_a_reply_is_told_only_when_it_can_be():
    english = "I have worked through the figures, and the total comes to 42."
    assert [languages.is_other(english, each) for each in ("en-GB", "Deutsch", "Klingon")] == [
        False,
        True,
        None,
    ]
    assert languages.is_other("Answer: 42", "de") is None


def test_the_languages_of_real_parallel_questions_are_told_apart(shared_data):
    for code in ("de", "en", "es", "ja", "sw", "th", "zh"):
        lines = (shared_data / "mgsm" / f"mgsm_{code}.tsv").read_text(encoding="utf-8").splitlines()
        assert {(languages.is_other(line, code), languages.is_other(line, "it")) for line in lines} == {
            (False, True)
        }
