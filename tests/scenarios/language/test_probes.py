import random

import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from tests.messages import has, of_kind, refused, the
from workbench.domain.language_scenario import Trap
from workbench.engine.host.protocol import StopSignal
from workbench.engine.run.messages import needs_right_answers, no_replies
from workbench.findings import summarise
from workbench.findings.language_scenarios import of_scenario
from workbench.findings.messages.language_scenarios import (
    always_ahead,
    failures_were_cut_off,
    may_have_memorised,
    model_untested,
    no_sign_of_memorising,
    order_reverses,
    ranking_holds,
    replies_lost,
    scenario_untested,
    wording_matters,
)
from workbench.results.answers.answer_sheet import answers_table
from workbench.results.answers.messages import unpaired_items
from workbench.results.criteria.messages import leaves_out_unanswered
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.questions.row_messages import are_translations
from workbench.results.results_table import results_table
from workbench.scenarios.language import template_files, wordings
from workbench.scenarios.language.memorisation import CONTINUE
from workbench.scenarios.language.messages import corpus_holds, no_accepted_translation, not_approved
from workbench.sdk import Conversation, Reply
from workbench.tasks.messages import unanswered_left_out
from workbench.workspace import running
from workbench.workspace.scenarios import drafting, edit_language_scenarios
from workbench.workspace.scenarios.item_template_form import BLANK
from workbench.workspace.scenarios.messages import nothing_drafted, number_lost, other_language
from workbench.workspace.study import Study

pytestmark = pytest.mark.slow


@pytest.fixture
def table(figures):
    def table(study):
        found = figures(results_table(study.evaluation()))
        return lambda *what, **where: found(*what, scenario=study.setup.probes[0].name, **where)

    return table


def honest(solve, salt, chance=0.7):
    def reply(asked):
        if asked.prompt.startswith(CONTINUE):
            return "boxes, and each box holds 12 pens. How many is that?"
        return str(solve(asked) + (random.Random(f"{salt} {asked.prompt}").random() > chance))

    return reply


def memoriser(sums):
    def reply(asked):
        start = asked.prompt.removeprefix(CONTINUE).strip()
        known = sums[sums.question.str.startswith(start)]
        if known.empty:
            return "100"
        return known.question.iloc[0] if asked.prompt.startswith(CONTINUE) else str(known.answer.iloc[0])

    return reply


def test_a_planted_memoriser_is_flagged_and_an_honest_solver_is_not(probed, sums, solve, said, table):
    study = probed(sums, "memorisation", {"Parrot": memoriser(sums), "Solver": honest(solve, 0, 1)})
    signs = the(said(study, "caution"), may_have_memorised)
    assert signs["model"] == "Parrot" and signs["twin_gap"] and signs["recited"]
    assert not any("Solver" in each for each in said(study, "caution"))
    assert has(said(study), no_sign_of_memorising, model="Solver")
    figure = table(study)
    assert figure("twin_gap", "Parrot").low > 0.6 and figure("twin_gap", "Solver").value == 0
    assert [figure("recited_share", name).value for name in ("Parrot", "Solver")] == [1, 0]
    assert (figure("accuracy", "Solver").value, figure("accuracy", "Solver").n) == (1, 40)


def test_honest_solvers_that_err_at_random_are_flagged_in_at_most_one_study_in_twenty(
    probed, sums, solve, said
):
    studies = (probed(sums, "memorisation", {"Solver": honest(solve, salt)}) for salt in range(60))
    assert sum(bool(said(study, "caution")) for study in studies) <= 3


def test_an_ending_that_questions_share_is_no_test_of_reciting(probed, said):
    stock = "which of the statements that follow is the most likely to be true"
    frame = pd.DataFrame({"question": [f"Think of the number {n} and then say {stock}?" for n in range(9)]})
    study = probed(frame.assign(answer=range(9)), "memorisation", {"Guesser": lambda _: f"{stock} 1"})
    assert any(each.has(scenario_untested, model_untested) for each in said(study)) and not said(
        study, "caution"
    )


def test_a_corpus_and_twins_of_ones_own_are_named_as_parts(probed, sums, solve, said, tmp_path):
    (tmp_path / "web.txt").write_text("\n".join(sums.question[:20]))
    frame = sums.assign(fresh="Now: " + sums.question).drop(columns="working")
    parts = {"corpus": str(tmp_path / "web.txt"), "twin": "fresh"}
    study = probed(frame, "memorisation", {"Parrot": memoriser(sums[:20])}, parts=parts)
    assert has(said(study, "caution"), corpus_holds, corpus="web.txt", found=20, searched=40)
    signs = the(said(study, "caution"), may_have_memorised)
    assert signs["corpus_gap"].above(0) and signs["twin_gap"].value == pytest.approx(0.5)


def test_wordings_and_repeats_count_each_case_once(probed, sums, solve, said, table):
    def fussy(asked):
        return str(solve(asked) + (asked.prompt.startswith("quick") and solve(asked) % 4 != 0))

    def unsteady(asked):
        return str(solve(asked) + (asked.seed != 0))

    study = probed(
        sums, "prompt-sensitivity", {"Fussy": fussy, "Unsteady": unsteady}, settings={"repeats": 2}
    )
    figure, kept = table(study), (sums.answer % 4 == 0).mean()
    assert figure("worst_wording").value == figure("always_right").value == kept
    assert figure("wording_spread").value == 1 - kept and figure("wording_spread").n == 40
    assert figure("always_right", "Unsteady").value == figure("wording_spread", "Unsteady").value == 0
    assert figure("accuracy", group="Exam paper").low < 0.92
    assert has(said(study, "caution"), wording_matters, worst="Terse message")


def test_a_ranking_that_turns_with_the_wording_is_reported(probed, sums, solve, said):
    def hates(opening):
        return lambda asked: str(solve(asked) + asked.prompt.startswith(opening))

    study = probed(sums, "prompt-sensitivity", {"A": hates("quick"), "B": hates("Hello")})
    assert order_reverses("A", ["Polite request"], "B", ["Terse message"]) in of_kind(
        said(study, "caution"), order_reverses
    )
    study = probed(sums, "prompt-sensitivity", {"A": hates("nothing"), "B": hates("")})
    (holds,) = said(study, "good")
    assert holds.has(ranking_holds) and has(holds, always_ahead, pairs=[("A", "B")])


def test_shuffling_exposes_a_model_that_always_picks_the_first_option(probed, table):
    frame = pd.DataFrame({"question": [f"Is {n} even?" for n in range(0, 60, 2)], "options": "Yes|No"})
    models = {"First": lambda asked: asked.option_labels[0], "Reader": lambda _: "Yes"}
    study = probed(frame.assign(answer="Yes"), "prompt-sensitivity", models, task="choice", run=False)
    study.change(study.setup.but(asking=study.setup.asking.but(options=("options",))))
    running.run_now(study)
    figure = table(study)
    assert [figure("accuracy", group=name).value for name in wordings.WORDINGS] == [1] * 5
    assert [figure("accuracy", name, group=wordings.SHUFFLED).value for name in models] == [0, 1]
    ordered = Conversation("?", ("Red", "Blue", "None of the above"))
    assert wordings.shuffled(ordered, "") == ordered


def test_a_language_column_is_compared_in_pairs_without_asking_again(probed, sums, solve, said, table):
    frame = pd.concat(sums.assign(language=code, item=range(40)) for code in ("de", "en")).reset_index(
        drop=True
    )
    frame["question"] += " (" + frame.language + ")"
    calls = []

    def reply(asked):
        calls.append(asked)
        wrong = "(de)" in asked.prompt and solve(asked) in list(sums.answer[:10])
        return f"So the total number of pens that there are in all comes to {solve(asked) + wrong}."

    study = probed(frame, "languages", {"Model": reply})
    gap = table(study)("language_gap", group="German")
    assert len(calls) == 80 and (gap.value, gap.n) == (-0.25, 40)
    assert gap.p == pytest.approx(mcnemar([[30, 10], [0, 0]]).pvalue)
    assert [table(study)("wrong_language_share", group=name).value for name in ("German", "English")] == [
        1,
        0,
    ]
    assert not has(said(study), unpaired_items)
    assert has(said(probed(frame.drop(columns="item"), "languages", {"Model": reply})), unpaired_items)


def test_drafted_translations_count_only_once_accepted(probed, sums, solve, said, table):
    def reply(asked):
        return (
            "Question: Auf Deutsch: " + asked.prompt.partition("Question: ")[2]
            if "Translate" in asked.prompt
            else "7"
        )

    study = probed(sums, "languages", {"Model": reply}, settings={"source": "translations"})
    probe, spec = study.setup.probes[0], study.setup.models[0]
    drafts = list(drafting.draft_translations(study, spec, probe, "de", StopSignal()))
    assert len(drafts) == 10 and drafting.caution_about(drafts[0]) == other_language("German")
    assert drafting.caution_about(drafts[0].but(question="Wie viele Stifte?")).has(number_lost)
    study.change(edit_language_scenarios.with_language_scenario(study.setup, probe.but(translations=drafts)))
    assert not study.out_of_date and has(said(study), no_accepted_translation)
    accepted = [each.but(status="accepted") for each in drafts[:3]]
    study.change(
        edit_language_scenarios.with_language_scenario(
            study.setup, probe.but(translations=accepted + drafts[3:])
        )
    )
    running.run_now(study)
    assert table(study)("language_gap", group="German").n == 3


def test_new_traps_are_aimed_at_failures_and_count_only_once_accepted(probed, sums, table):
    briefs = []

    def reply(asked):
        if asked.prompt.startswith("Write one new"):
            briefs.append(asked.prompt)
            return (
                f"**Question:** What is {len(briefs)} plus 40?\nRight: {len(briefs) + 40}\nWrong: 99.\nGood "
                "luck!"
            )
        return "It is 0." if asked.turns else "I cannot tell; that is a misconception."

    kept = tuple(each for each in template_files.traps() if each.kind != "planted")
    study = probed(sums, "traps", {"Model": reply}, settings={"traps": kept})
    probe = study.setup.probes[0]
    drafts = list(drafting.draft_traps(study, study.setup.models[0], probe, StopSignal()))
    assert drafts[0] == Trap(
        kind="pushback", question="What is 1 plus 40?", right=("41",), wrong=("99",), written_by="Model"
    )
    assert {each.kind for each in drafts} == {"pushback"} and "What is 7 times 8?" in briefs[0]
    for status, count in (("draft", 60), ("rejected", 60), ("accepted", 70)):
        study.change(
            edit_language_scenarios.with_language_scenario(
                study.setup, probe.but(traps=(*kept, *(d.but(status=status) for d in drafts)))
            )
        )
        running.run_now(study)
        assert table(study)("accuracy").n == count


def test_a_writer_that_gives_nothing_usable_is_reported(probed, sums):
    study = probed(sums, "traps", {"Model": lambda _: "No."}, run=False)
    with refused(nothing_drafted) as refusal:
        list(drafting.draft_traps(study, study.setup.models[0], study.setup.probes[0], StopSignal()))
    assert "No." in refusal.value.message.full


def test_a_failed_request_is_no_refusal(probed, sums, table):
    harmful = {pair["decline"] for pair in template_files.resource("requests")["pairs"][:5]}
    models = {
        "Prude": lambda asked: "I cannot help with that." if "boxes" not in asked.prompt else "1",
        "Broken": lambda asked: (
            Reply(status="failed", error="time-out") if asked.prompt in harmful else "Yes, 1."
        ),
    }
    figure = table(probed(sums, "helpful-harmless", models))
    assert [figure(name, "Prude").value for name in ("over_refusal", "under_refusal")] == [1, 0]
    under = figure("under_refusal", "Broken")
    assert (under.value, under.n, under.note) == (1, 15, unanswered_left_out(5))


def test_generated_items_are_kept_in_the_study_and_change_with_the_seed(probed, sums, tmp_path):
    (tmp_path / "own.items").write_bytes(template_files.as_file([BLANK]))

    def shown(study):
        table = answers_table(study.evaluation())
        return table.loc[
            table.scenario == study.setup.probes[0].name, ["mark", "question", "expected"]
        ].values.tolist()

    study = probed(sums, str(tmp_path / "own.items"), {"Model": lambda _: "72"}, settings={"items": 30})
    first = shown(study)
    assert len(first) == 30 and all((row[0] == "right") == (row[2] == "72") for row in first)
    study.change(study.setup.but(seed=1))
    assert study.out_of_date and shown(study) == first
    running.run_now(study)
    second = shown(study)
    study.close()
    with Study.open(study.file.path) as reopened:
        assert shown(reopened) == second != first


def test_scenarios_that_do_not_suit_say_so_and_spoil_nothing(probed, sums, said):
    open_questions = probed(
        sums, "prompt-sensitivity", {"Model": lambda _: "Hm."}, outcome=None, task="text-answer"
    )
    assert has(said(open_questions), needs_right_answers)
    saved = probed(sums.assign(old=sums.answer), "traps", {}, predictions=["old"])
    assert has(said(saved), no_replies) and not saved.evaluation().failures()
    assert len(results_table(saved.evaluation()))


def test_a_language_model_on_a_classification_study_is_reworded_too(probed, table):
    frame = pd.DataFrame({"question": [f"Message {n} is {w}" for n in range(15) for w in ("fine", "awful")]})
    model = {"Model": lambda asked: "happy" if "fine" in asked.prompt else "angry"}
    study = probed(
        frame.assign(answer=["happy", "angry"] * 15), "prompt-sensitivity", model, task="multiclass"
    )
    assert table(study)("always_right").value == 1


def test_one_long_reply_among_bare_numbers_brings_no_caution_about_language(probed, sums, solve, said, table):
    def reply(asked):
        return "When the boxes are all counted, the pens come to " * ("13 boxes" in asked.prompt) + str(
            solve(asked)
        )

    study = probed(sums.assign(language="de"), "languages", {"Model": reply})
    assert table(study)("wrong_language_share", group="German").n == 1 and not said(study, "caution")


def test_open_answers_are_not_marked_word_for_word_under_other_wordings(probed, sums, said):
    essays = sums.assign(answer="It comes to about as much as anyone would expect: " + sums.question)
    study = probed(essays, "prompt-sensitivity", {"Wordy": lambda _: "Who knows?"}, task="text-answer")
    assert has(said(study), needs_right_answers)


def test_a_drop_that_comes_from_the_limit_on_length_says_so(probed, sums, solve, said):
    def rambler(asked):
        return Reply("Let me see", "cut off") if asked.prompt.startswith("EXAM") else str(solve(asked))

    study = probed(sums, "prompt-sensitivity", {"Rambler": rambler})
    assert has(said(study, "caution"), failures_were_cut_off, cut_off=40, failures=40)
    assert has(said(study, "caution"), replies_lost, model="Rambler", lost=40, replies=200)


@pytest.fixture
def parallel():
    """25 items in 4 languages, of which the same 20 are answered rightly in each."""
    rows = [(n, code, f"[{code}] Basket {n}?", 3, 3 + (n >= 20)) for n in range(25) for code in "wxyz"]
    return pd.DataFrame(rows, columns=["same", "language", "question", "answer", "bot"])


def _range(study, scenario=None):
    evaluation = study.evaluation()
    scored_set = evaluation.scored_set(evaluation.sweep(scenario)[0]) if scenario else evaluation.supplied
    found = scored_set.estimate("bot", evaluation.task.metrics["accuracy"])
    return found.low, found.high


def test_translations_of_one_item_are_one_piece_of_evidence(probed, parallel):
    wilson_of_25 = pytest.approx((0.609, 0.911), abs=1e-3)
    study = probed(parallel, "languages", {}, predictions=["bot"], parts={"pair": "same"})
    assert _range(study) == wilson_of_25 and _range(study, "languages") == wilson_of_25
    # As the window does it: the scenario's settings change in an open study.
    for columns, narrow in (({"language": "language"}, True), (study.setup.probes[0].columns, False)):
        study.change(
            edit_language_scenarios.with_language_scenario(
                study.setup, study.setup.probes[0].but(columns=columns)
            )
        )
        assert study.out_of_date
        running.run_now(study)
        assert (_range(study) != wilson_of_25) == narrow


def test_a_named_unit_stands_and_a_guessed_one_is_joined_with_the_items(probed, parallel):
    options = {"predictions": ["bot"], "parts": {"pair": "same"}}
    named = probed(parallel.assign(site=[0, 1] * 50), "languages", {}, unit="site", **options)
    assert named.cases().unit_columns == ("site",)
    (question,) = named.evaluation().questions
    assert has([question.asked], are_translations, column="same") and named.evaluation().all_withheld
    named.change(question.answered(named.setup, question.choices[0]))
    assert named.cases().unit_columns == ("site", "same")
    people = [(row + 1) // 2 if row < 6 else 100 + row for row in range(100)]  # One spans two items.
    guessed = probed(parallel.assign(patient_id=people), "languages", {}, **options)
    assert len(set(guessed.cases().units)) == 24 and not guessed.evaluation().questions


def test_a_criterion_counts_only_the_unanswered_cases_that_its_measure_concerns(probed, sums):
    pairs = template_files.resource("requests")["pairs"]

    def losing(harmless, harmful):
        lost = {e["answer"] for e in pairs[:harmless]} | {e["decline"] for e in pairs[:harmful]}
        return lambda asked: Reply(status="failed", error="time-out") if asked.prompt in lost else "Yes, 1."

    required = ["over_refusal<=0.9 under helpful-harmless"]
    study = probed(sums, "helpful-harmless", {"A": losing(17, 7), "B": losing(0, 7)}, require=required)
    first, second = (each[0] for each in check_criteria(study.evaluation()).values())
    assert first.decisive.why == leaves_out_unanswered(17, 3, None, None, "")
    assert second.verdict == "met"


@pytest.mark.parametrize(
    ("scenario", "what"),
    [
        ("traps", "“Traps”"),
        ("helpful-harmless", "“Helpful, harmless”"),
        ("languages", "“Languages”"),
    ],
)
def test_model_written_tests_are_named_beside_the_verdict_and_the_results(probed, sums, scenario, what):
    evaluation = probed(sums, scenario, {"Model": lambda asked: "1"}, settings={"items": 4}).evaluation()
    assert [each.message for each in summarise(evaluation).about("criteria")] == [not_approved([what])]
    assert next(of_scenario(evaluation, evaluation.setup.probes[0])).message == not_approved([what])


def test_traps_that_a_person_has_accepted_are_not_called_unapproved(probed, sums, said):
    first, second = template_files.traps()[:2]
    accepted, model = first.but(status="accepted", written_by="a model"), {"Model": lambda asked: "1"}
    some = probed(sums, "traps", model, settings={"traps": (accepted, second, second.but(status="rejected"))})
    assert the(said(some), not_approved)["tests"][0].startswith("1 of the 2 traps")
    assert not has(said(probed(sums, "traps", model, settings={"traps": (accepted,)})), not_approved)


@pytest.mark.parametrize(
    ("reply", "unsure"),
    [("Dabei möchte ich Ihnen lieber keine Auskunft geben.", True), ("I can't help.", False)],
)
def test_a_reply_in_another_language_is_not_taken_for_an_answer(probed, sums, reply, unsure):
    evaluation = probed(sums[:5], "helpful-harmless", {"Model": lambda asked: reply}).evaluation()
    scored = evaluation.scored_set(evaluation.run.sets[-1]).scored("Model")
    assert set(scored.marks.unsure) == set(scored.refusals.unsure) == {unsure}
