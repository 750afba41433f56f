import csv
import re

import pytest

from workbench.analysis.audit import benchrisk_scores
from workbench.analysis.audit.benchrisk_catalogue import DIMENSIONS, catalogue, published

ORDER = ("longevity", "correctness", "intelligibility", "comprehensiveness", "consistency")


def rows(folder, name):
    with (folder / "benchrisk" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_every_mode_and_mitigation_is_asked_about_once():
    whole = catalogue()
    asked = [number for query in whole.queries for number in query.numbers]
    assert (len(whole.modes), len(whole.numbers), len(published())) == (57, 197, 26)
    assert sorted(asked) == sorted(whole.numbers)
    assert all(query.text.endswith("?") for query in whole.queries)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("MMLU", (11, 35, 40, 50, 62)), ("GPQA", (5.3, 70, 60, 41, 36)), ("WinoGrande", (4.7, 69, 66, 32, 86))],
)
def test_the_published_scores_are_reproduced(name, expected):
    found = benchrisk_scores.scores(catalogue(), published()[name])
    assert tuple(float(f"{found[each]:.2g}") for each in ORDER) == expected


def test_the_numbers_are_those_of_the_source(shared_data):
    modes = {mode.number: mode for mode in catalogue().modes}
    for row in rows(shared_data, "failure_modes.csv"):
        mode = modes[int(row["mode"])]
        assert (mode.dimension, mode.severity) == (row["dimension"].lower(), float(row["severity"]))
    for row in rows(shared_data, "mitigations.csv"):
        cuts = [float(row[f"{kind}_reduction_percent"]) / 100 for kind in ("severity", "likelihood")]
        left = (1 - cuts[0]) * (1 - cuts[1])
        mode = modes[int(row["mode"])]
        assert benchrisk_scores.remaining(mode, {int(row["mitigation"])}) == pytest.approx(
            mode.severity * left
        )
    adopted = {}
    for row in rows(shared_data, "adopted.csv"):
        adopted.setdefault(row["benchmark"], set()).add(int(row["mitigation"]))
    assert sorted(map(sorted, adopted.values())) == sorted(map(sorted, published().values()))


def test_no_run_of_six_words_is_shared_with_the_source(shared_data):
    def runs(texts):
        split = (re.findall(r"\w+", text.lower()) for text in texts)
        return {tuple(words[start : start + 6]) for words in split for start in range(len(words) - 5)}

    theirs = [row["description"] for row in rows(shared_data, "failure_modes.csv")]
    theirs += [row["question"] for row in rows(shared_data, "mitigations.csv")]
    ours = [*(mode.description for mode in catalogue().modes), *(each.text for each in catalogue().queries)]
    assert len(runs(ours)) > 2_000
    assert not runs(ours) & runs(theirs)


@pytest.mark.parametrize("chatbot", [True, False])
def test_nothing_adopted_scores_zero_in_all_five_dimensions(chatbot):
    assert benchrisk_scores.scores(catalogue(chatbot), set()) == dict.fromkeys(DIMENSIONS, 0)


def test_each_next_step_is_the_best_one_and_its_gain_is_what_it_adds():
    whole, adopted = catalogue(), set(published()["MMLU"])
    for query, gain in benchrisk_scores.best_next(whole, adopted, 4):
        before = benchrisk_scores.mean_score(whole, adopted)
        best = max(benchrisk_scores.mean_score(whole, adopted | set(each.numbers)) for each in whole.queries)
        adopted |= set(query.numbers)
        assert (
            benchrisk_scores.mean_score(whole, adopted) == pytest.approx(best) == pytest.approx(before + gain)
        )
    assert benchrisk_scores.best_next(whole, whole.numbers, 4) == []
