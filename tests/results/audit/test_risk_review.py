import pytest

from workbench.analysis.audit.benchrisk_catalogue import AREAS, catalogue, published
from workbench.charts.audit import scores_chart
from workbench.domain.audit import Audit, OwnMode, OwnSafeguard
from workbench.domain.setup import Column, Setup
from workbench.findings.audit import risk
from workbench.report import audit as report
from workbench.results.audit import benchrisk
from workbench.results.audit.benchrisk import RiskReview
from workbench.results.audit.benchrisk_evidence import proposal_for, proposals

MMLU = dict.fromkeys(published()["MMLU"], True)
FEW = {"y": [0, 1] * 10, "p": [0, 1, 1, 1] * 5, "sex": list("FFMM") * 5}
OWN = OwnMode(
    description="Night shifts were never recorded",
    dimension="comprehensiveness",
    area="process",
    severity=0.8,
    safeguards=(
        OwnSafeguard(question="Every shift?", severity_reduction=0.5, likelihood_reduction=0.6, adopted=True),
    ),
)


def review(**audit):
    return RiskReview(Setup(audit=Audit(**audit)))


def words(blocks):
    return repr(list(blocks))


def test_only_a_chatbot_is_compared_with_the_published_benchmarks():
    chatbot, other = review(answers=MMLU, chatbot=True), review(answers=MMLU)
    assert chatbot.published_scores()["MMLU"] == chatbot.scores
    assert len(benchrisk.published_grid(chatbot).rows) == 27 and "MMLU" in benchrisk.standing(chatbot)
    assert other.published_scores() == {} and len(benchrisk.scores_grid(other).header) == 2
    assert len(other.catalogue.modes) == 40 and "made for benchmarks of chatbots" in other.scope
    assert RiskReview(Setup(task="choice")).chatbot


@pytest.mark.parametrize("chatbot", [True, False])
def test_fifteen_questions_come_first_whatever_is_answered_and_carry_half_the_score(chatbot):
    first = review(chatbot=chatbot).first
    done = review(chatbot=chatbot, answers={number: True for query in first for number in query.numbers})
    assert done.first == first and done.first_answered == 15 and done.mean > 50


def test_an_adopted_safeguard_closes_its_risk_and_leaves_the_advice():
    before, after = review(), review(answers={33: True})
    assert before.next_steps()[0][0].numbers == (33,)
    assert all(33 not in query.numbers and not query.circumstance for query, _ in after.next_steps(200))
    opened = [{mode.number for area in AREAS for mode in each.open_risks(area)} for each in (before, after)]
    assert opened[0] - opened[1] == {34}


@pytest.mark.parametrize("chatbot", [False, True])
def test_marking_by_hand_is_not_advised_where_outcomes_are_recorded(chatbot):
    columns = (Column(name="y", kind="category", role="outcome"),)
    steps = RiskReview(Setup(columns=columns, audit=Audit(chatbot=chatbot))).next_steps(200)
    assert steps and not any("marked by a person" in query.text for query, _ in steps)


def test_own_modes_are_scored_by_the_formula_and_apart():
    assert benchrisk.own_score((OWN,)) == pytest.approx(80)
    assert benchrisk.own_score((OWN, OWN.but(severity=0.2, safeguards=()))) == pytest.approx(64)
    assert review(own_modes=(OWN,)).scores == review().scores


def test_proposals_follow_the_study_and_count_for_nothing_until_confirmed(audited):
    few = audited(FEW, "--predictions p --group sex").evaluation()
    many = audited({name: values * 200 for name, values in FEW.items()}, "--predictions p").evaluation()
    found, other = proposals(few), proposals(many)
    assert (found[33].answer, other[33].answer, found[109].answer) == (False, True, False)
    assert "sex" in found[62].evidence.fields["columns"] and 62 not in other
    assert set(found) <= catalogue().numbers and RiskReview(few.setup).mean == 0
    assert sum(proposal_for(query, found) is not None for query in catalogue().queries) == len(found)


def test_the_report_has_an_audit_only_once_it_is_begun_and_says_what_each_claim_rests_on(audited):
    assert all("detail" in each for each in report.section(audited(FEW, "--predictions p").evaluation()))
    study = audited(
        FEW, "--predictions p", answers={33: True, 34: True, 35: True, 122: True}, own_modes=(OWN,)
    )
    text = words(report.section(study.evaluation()))
    for expected in (
        "The study suggests otherwise",
        "its 95% range",
        "The authors' word",
        "Night shifts",
        "McGregor",
    ):
        assert expected in text


def test_single_items_are_in_the_report_only_when_allowed(audited):
    columns = FEW | {"name": [f"Person-{n}" for n in range(20)], "q": FEW["p"]}
    evaluation = audited(
        columns, "--id name --predictions p --predictions q", series={"p": 1, "q": 2}
    ).evaluation()
    assert "Person-" not in words(report.section(evaluation))
    assert "Person-2" in words(report.section(evaluation, individual=True))


def test_an_unanswered_audit_shows_no_score():
    blank = review(chatbot=True)
    begun = review(chatbot=True, answers={33: False})
    assert scores_chart(blank).empty and not scores_chart(blank).rows
    assert scores_chart(begun).rows
    assert len(benchrisk.published_grid(begun).rows) == len(benchrisk.published_grid(blank).rows) + 1
    assert not risk(begun).is_concern
