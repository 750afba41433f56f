"""Steps that change text."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugins.steps.letter_errors import KeyboardSlips, LookAlikeLetters, OcrErrors
from plugins.steps.reworded_text import CaseAndPunctuation, Filler, SwappedNames, Truncation
from workbench.sdk import ColumnProfile, Draws

STEPS = [KeyboardSlips, OcrErrors, LookAlikeLetters, CaseAndPunctuation, Truncation, Filler, SwappedNames]
TEXTS = st.sampled_from([None, "", " ", "a", "?!", "She lost her card.", "请关闭账户"]) | st.text(max_size=30)


def stress(step, texts, amount, rows=None):
    rows = np.arange(len(texts)) if rows is None else rows
    values = pd.Series(texts, dtype="str").iloc[rows]
    result = step().apply(values, ColumnProfile(name="text", kind="text"), amount, Draws(rows, "test"))
    assert result.dtype == values.dtype
    return [text if isinstance(text, str) else None for text in result]


@pytest.mark.parametrize("step", STEPS)
@given(texts=st.lists(TEXTS, min_size=1, max_size=8), share=st.floats(0, 1))
def test_text_stays_text_and_does_not_depend_on_the_batch(step, texts, share):
    weak, strong = stress(step, texts, share * step.maximum), stress(step, texts, step.maximum)
    for text, little, much in zip(texts, weak, strong, strict=True):
        assert much.strip() if text and text.strip() else much == text
        assert little == text or much != text
    assert stress(step, texts, step.maximum, np.arange(len(texts))[::-2]) == strong[::-2]


@pytest.mark.parametrize("step", [KeyboardSlips, OcrErrors, LookAlikeLetters, SwappedNames])
def test_english_steps_leave_chinese_alone(step):
    assert set(stress(step, ["请关闭账户"] * 50, step.maximum)) == {"请关闭账户"}


def test_slips_hit_neighbouring_keys_at_the_stated_rate():
    typed = pd.Series(stress(KeyboardSlips, ["1g1"] * 5000, 0.2)).str.strip("1")
    assert set(typed) == {"g", "", "gg", *"tyfhvb"}
    assert (typed != "g").mean() == pytest.approx(0.2, abs=0.02)


def test_a_stronger_setting_keeps_the_same_errors():
    text = "a poor copy of a cheap shoe " * 9
    (weak,), (strong,) = stress(LookAlikeLetters, [text], 0.2), stress(LookAlikeLetters, [text], 0.6)
    assert text != weak != strong
    assert all(little in (letter, much) for letter, little, much in zip(text, weak, strong, strict=True))


def test_look_alikes_are_from_other_alphabets():
    assert not any(twin.isascii() for twins in LookAlikeLetters.table.values() for twin in twins)


def test_careless_writing_keeps_numbers():
    assert set(stress(CaseAndPunctuation, ["It’s 3.50, Al!"] * 50, 1)) == {
        "its 3.50 al",
        "it’s 3.50, al!",
        "IT’S 3.50, AL!",
        "Its 3.50 Al",
    }


def test_truncation_cuts_the_stated_share():
    assert stress(Truncation, ["0123456789"], 0.3) == ["0123456"]


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("Mary said she lost her card.", "James said he lost his card."),
        ("I gave her the form and thanked her.", "I gave him the form and thanked him."),
        ("HE’S sure his book is his.", "SHE’S sure her book is hers."),
        ("Ms Lee will mark the theme in 5 ms.", "Mr Lee will mark the theme in 5 ms."),
    ],
)
def test_names_and_pronouns_change_together(text, swapped):
    assert stress(SwappedNames, [text], 1) == [swapped]
