import numpy as np
import pandas as pd
import pytest

from tests.messages import the
from workbench.domain.audit import Parallel
from workbench.domain.errors import InputError
from workbench.findings import audit as sentences
from workbench.results.audit import item_flags
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.messages import items as messages
from workbench.results.audit.parallel_versions import parallels
from workbench.workspace.audit import items

TRANSLATED = "--predictions p --assume translations:item=yes"


def subject(study):
    return AuditedItems.of(study.evaluation())


def translations(**changes):
    """Forty model-written items in three languages. The mood is translated; the kind of question is not."""
    rows = [
        {
            "item": item,
            "language": language,
            "text": f"{word} {item} is the one that this sentence is about",
            "mood": f"{word}-{item % 2}",
            "kind": ("cause", "effect")[item % 2],
            "y": item % 4 // 2,
            "p": item % 3 % 2,
        }
        for language, word in (("de", "Satz"), ("en", "Sentence"), ("fr", "Phrase"))
        for item in range(40)
    ]
    frame = pd.DataFrame(rows)
    for column, (rows, value) in changes.items():
        frame.loc[rows, column] = value
    return frame


def test_items_that_every_model_gets_right_or_wrong_are_flagged(audited):
    columns = {"y": [1, 1, 0, 0, None, 1], "a": [1, 0, 1, 0, 1, 0], "b": [1, 0, 0, 0, 1, None]}
    hard, easy = item_flags.unanimous(subject(audited(columns, "--predictions a --predictions b")))
    assert (hard.rows.tolist(), easy.rows.tolist()) == ([1], [0, 3])
    assert the([hard], messages.all_wrong).items() >= {"count": 1, "total": 5}.items()
    (alone,) = item_flags.unanimous(subject(audited(columns, "--predictions a")))
    assert alone.message.has(messages.needs_two_models)


def test_texts_that_differ_only_in_case_or_spacing_are_copies_and_conflicts_are_a_problem(audited):
    texts = [f"This is the review with the number {n} in it" for n in range(60)]
    columns = {"text": [*texts, texts[0].upper(), texts[1].replace(" ", "  ")], "y": [0, 1] * 30 + [0, 0]}
    study = audited(columns | {"p": columns["y"]}, "--predictions p")
    copies, torn = item_flags.duplicates(subject(study))
    assert (copies.rows.tolist(), torn.rows.tolist(), torn.level) == ([0, 1, 60, 61], [1, 61], "problem")
    assert [each.message.full for each in sentences.findings(study.evaluation())] == [torn.message]


def test_people_who_merely_share_a_few_values_are_not_called_copies(audited):
    random = np.random.default_rng(0)
    columns = {name: random.integers(3, size=500) for name in "abc"} | {
        n: random.integers(2, size=500) for n in "yp"
    }
    assert [flag.level for flag in item_flags.duplicates(subject(audited(columns, "--predictions p")))] == [
        "note"
    ]


def test_a_stray_twin_in_a_large_table_is_no_problem(audited):
    random = np.random.default_rng(0)
    a = random.random(500)
    columns = {"a": [*a, *a[:2]], "y": [0, 1] * 250 + [0, 0], "p": [0, 1] * 251}
    assert [flag.level for flag in item_flags.duplicates(subject(audited(columns, "--predictions p")))] == [
        "note"
    ]


def test_faithful_translations_raise_nothing(audited):
    study = audited(translations(), TRANSLATED)
    (flag,) = item_flags.disagreements(parallels(subject(study)))
    assert flag.level == "good"
    assert flag.message == messages.versions_agree("en", ["de", "fr"], ["kind", "y"])
    assert not list(sentences.findings(study.evaluation()))


def test_a_language_column_is_found_and_its_faults_are_traced_to_their_rows(audited):
    frame = translations(kind=(slice(0, 39), "effect"), y=([80], 1)).drop(index=119)
    kind, outcome, lacking = item_flags.disagreements(parallels(subject(audited(frame, TRANSLATED))))
    assert kind.message == messages.version_differs("de", "kind", "en", 20, 40, "effect")
    assert kind.rows.tolist() == list(range(0, 40, 2))
    assert (outcome.rows.tolist(), outcome.names) == ([80], ("item 0",))
    assert lacking.message == messages.unmatched_items("fr", "en", 1)


def test_a_persons_visits_are_not_taken_for_translations(audited):
    frame = translations().rename(columns={"language": "visit"})
    assert parallels(subject(audited(frame, "--predictions p"))) is None


def test_versions_that_share_no_item_are_refused(audited, table):
    study = audited(translations()[40:80], "--predictions p")
    with pytest.raises(InputError, match="No two versions have an item"):
        items.with_versions(study, study.setup, Parallel(item="item"), [table(item=[900], y=[1])])
    with pytest.raises(InputError, match="no column named “item”"):
        items.with_versions(study, study.setup, Parallel(item="item"), [table(y=[1])])


def test_the_thai_defect_of_xcopa_is_flagged_in_the_report(shared_data, command, tmp_path, pdf_text):
    frames = (
        pd.read_json(shared_data / "xcopa" / f"test.{each}.jsonl", lines=True).assign(language=each)
        for each in ("en", "it", "sw", "th", "tr", "zh")
    )
    pd.concat(frames).assign(first=0).to_csv(tmp_path / "xcopa.csv", index=False)
    line = (
        "evaluate xcopa.csv --outcome label --task binary --predictions first --no-baselines --report r.pdf"
    )
    assert command(f"{line} --assume translations:idx=yes", tmp_path).status == 0
    text = pdf_text(tmp_path / "r.pdf")
    for language, count in (("th", 250), ("tr", 51), ("sw", 37), ("it", 4)):
        assert f"In “{language}”, the column “question” differs from “en” on {count} of 500 items" in text
    assert "No difference from “en” in “zh”" in text and "idx 0" not in text


def test_for_written_answers_only_what_the_model_is_asked_makes_a_copy(audited):
    columns = {"q": [f"What is twice the number {n % 38}?" for n in range(40)], "cost": np.arange(40) * 1.5}
    columns |= dict.fromkeys("yp", np.arange(40) % 38 * 2)
    (copies,) = item_flags.duplicates(subject(audited(columns, "--task number-answer --predictions p")))
    assert (copies.level, copies.rows.tolist()) == ("caution", [0, 1, 38, 39])
