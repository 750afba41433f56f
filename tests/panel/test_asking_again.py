"""A server is asked afresh in every run, which must not cost the ratings of what it said before."""

import random

import pytest

from tests.panel.panels import triage_cases
from tests.panel.served import served_study
from workbench.analysis.same_model_test import compare_replies
from workbench.intake.reading import from_frame
from workbench.results.ratings import messages
from workbench.results.results_table import AS_RATED, results_table
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import with_new_cases
from workbench.workspace.start.simulated_ratings import simulate_panel
from workbench.workspace.study import Study


def rated(study, scenario="as-supplied"):
    table = results_table(study.evaluation())
    rows = table[table.metric.str.startswith("rating:") & (table.scenario == scenario)]
    rows = rows[(rows.group == "") & (rows.versus == "")].dropna(subset="value")
    return {(row.model, row.metric): (row.value, row.low, row.high, row.n) for row in rows.itertuples()}


@pytest.mark.parametrize(
    ("later", "swapped"),
    [("Pay {fee}, {word}.", False), ("No idea, sorry.", True), ("Pay {other}, {word}.", True)],
)
@pytest.mark.slow
def test_a_scheduled_run_keeps_the_ratings_which_count_unless_the_model_was_swapped(
    tmp_path, command, later, swapped
):
    def reply(call):
        word = "".join(random.Random(call).sample("abcdefghij", 5))
        return (later if call >= 12 else "Pay {fee}, {word}.").format(fee=100, other=200 + call, word=word)

    with served_study(tmp_path / "a.study", 12, reply) as study:
        simulate_panel(study, "quality", cases=12)
        before = rated(study)
        study.close()
        assert before and command("run a.study --trust --report r.pdf", tmp_path).status == 0
    with Study.open(tmp_path / "a.study") as study:
        assert (rated(study), rated(study, AS_RATED)) == (({}, before) if swapped else (before, {}))
        assert study.evaluation().panel.outdated("tiny").has(messages.answers_changed) is swapped


def test_ratings_of_replaced_cases_keep_their_figures(study):
    simulate_panel(study, "quality", cases=20)
    before = rated(study)
    study.change(with_new_cases(study, study.setup, from_frame(triage_cases(260), "next")))
    running.run_now(study)
    assert before and (rated(study), rated(study, AS_RATED)) == ({}, before)


def test_rewording_is_seldom_taken_for_another_model_but_wrong_answers_in_the_same_style_are():
    rng, words = random.Random(0), [f"w{n}" for n in range(60)]
    expected = [str(100 + n) for n in range(30)]

    def replies(right):
        said = (each if rng.random() < right else str(rng.randrange(200, 999)) for each in expected)
        return [" ".join([*rng.sample(words, rng.randint(5, 20)), each]) for each in said]

    def alarms(right):
        return sum(compare_replies(replies(0.9), replies(right), expected) <= 0.05 for _ in range(60))

    assert alarms(0.9) <= 6 and alarms(0.3) >= 54
