"""A report pools groups of under five people, and its verdicts are still the window's."""

import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from tests.scenarios.conftest import build
from workbench.domain.labels import BLANK, Labels
from workbench.domain.review_settings import Layout, Pin, SavedSlice
from workbench.domain.selection import InRange, Selection
from workbench.domain.small_groups import POOL, people_behind, pooled, singles_out, with_complements
from workbench.report import appendices, decisions, pdf
from workbench.results.messages import too_few_people
from workbench.workspace.report import pooling

__all__ = ["build"]


def sizes_after(sizes, units=None):
    codes = np.repeat(range(len(sizes)), list(sizes.values()))
    codes, names = pooled(Labels(codes, tuple(sizes)), units, ())
    return dict(zip(names, np.bincount(codes, minlength=len(names)).tolist(), strict=True))


def test_a_pool_too_small_to_hide_anyone_takes_in_a_modest_group_or_else_joins_the_largest():
    assert sizes_after({"a": 90, "b": 3, "c": 4, "d": 5}) == {"a": 90, "d": 5, POOL: 7}
    assert sizes_after({"a": 90, "b": 1, "c": 20, "d": 8}) == {"a": 90, "c": 20, POOL: 9}
    assert sizes_after({"a": 90, "b": 1, BLANK: 2}) == {"a": 93, POOL: 0}
    assert sizes_after({"a": 90, "b": 20, BLANK: 2}) == {"a": 92, "b": 20, POOL: 0}
    assert sizes_after({"a": 90, BLANK: 5}) == {"a": 90, BLANK: 5}
    assert sizes_after({"a": 40, "b": 1, "c": 90, "d": 2}) == {"a": 40, "c": 93, POOL: 0}


def test_many_rows_of_one_person_are_one_person():
    assert sizes_after({"a": 90, "b": 12}, np.r_[:90, [90] * 12]) == {"a": 102, POOL: 0}


def test_no_small_cell_of_a_crossed_table_follows_from_the_totals():
    """A cell follows from them just where it is a linear combination of the hidden cells' sums."""
    random, kept = np.random.default_rng(0), 0
    for _ in range(200):
        sizes = random.choice([0, 1, 3, 8, 40, 90, 200], random.integers(2, 6, 2))
        small = (sizes > 0) & (sizes < 5)
        hidden = with_complements(small, sizes)
        assert hidden[small].all()
        if not (shown := (sizes > 0) & ~hidden).any():
            continue  # Nor is it known then which cells are empty.
        kept += shown.sum()
        down, across = np.nonzero(hidden)
        sums = np.r_[down == np.c_[: len(sizes)], across == np.c_[: sizes.shape[1]]].astype(float)
        for cell in np.eye(len(down))[small[hidden]]:
            assert np.linalg.matrix_rank(np.vstack([sums, cell])) > np.linalg.matrix_rank(sums)
    assert kept > 200


def test_a_selection_singles_out_whoever_would_follow_by_subtraction():
    rows = np.arange(200)
    first, second = rows < 50, (rows >= 48) & (rows < 120)
    known = [first, rows // 40]
    for chosen in (rows % 17 == 0, first, rows < 45):
        assert not singles_out(chosen, known, rows)
    for chosen in (rows < 4, rows > 3, rows < 52, rows >= 53, (rows > 0) & (rows < 82)):
        assert singles_out(chosen, known, rows)
    assert singles_out(rows < 120, [first, second], rows)  # The two overlap in two rows.
    assert not singles_out(second, [first], rows) and singles_out(second, known, rows)  # By three steps.
    # One slice and one group, but for a row at each end.
    assert singles_out((rows < 51) | (rows > 160), known, rows)


def test_a_selection_counts_people_but_a_site_is_no_person():
    rows = np.arange(200)
    for chosen in (rows < 12, rows % 50 == 0):
        assert singles_out(np.tile(chosen, 2), [], people_behind(np.tile(rows // 4, 2), 400))
    assert not singles_out(rows < 20, [], people_behind(rows // 4, 200))
    assert not singles_out(rows < 12, [], people_behind(rows // 50, 200))


def test_singling_out_agrees_with_trying_every_few_people():
    random, found = np.random.default_rng(0), []
    for _ in range(60):
        people = random.permutation(np.arange(18) // 2)
        chosen, *known = random.random((random.integers(2, 9), 18)) < 0.5
        sets = np.column_stack([np.ones(18), *known, chosen]).astype(float)
        kept = np.array([~np.isin(people, few) for few in ((), *combinations(range(9), 4))])[..., None] * sets
        follows = np.linalg.matrix_rank(kept) == np.linalg.matrix_rank(kept[..., :-1])
        found.append(singles_out(chosen, known, people))
        assert found[-1] == (follows.any() and not follows[0])
    assert 10 < sum(found) < 50


@pytest.mark.parametrize(("size", "blank"), [(57, 3), (407, 3), (407, 6)])
def test_a_report_does_not_count_a_few_blanks(build, size, blank):
    rows = np.arange(size)
    sex = np.where(rows < blank, None, np.where(rows % 2, "Female", "Male"))
    cases = pd.DataFrame({"sex": sex, "p": rows * 37 % size / size, "y": rows // 2 % 2})
    study = build(cases, scores=["p"], groups=["sex"], favourable="1")
    evaluation = pooling.pooled(study, study.evaluation()).evaluation
    said = str([*appendices.impact_ratios(evaluation), *(each.in_full for each in evaluation.questions)])
    assert f"{'6' if blank > 4 else 'too few to print'} for sex" in said
    assert "3 of 57" not in said and "other 54" not in said


@pytest.mark.slow
@pytest.mark.parametrize("alone", ["Other", None])
def test_a_report_is_the_same_whichever_of_two_people_the_model_refused(saved, tmp_path, pdf_text, alone):
    """One is the only person of her group, and the other is a man. No arithmetic can then tell."""
    sex = [alone] + ["Male"] * 120 + ["Female"] * 80
    options = (
        "--predictions said --favourable 1 --group sex --require impact_ratio>=0.5 "
        "--require 'favourable_rate>=0.1 in each sex'"
    )
    tables = []
    for refused in (0, 1):
        said = np.where(np.arange(201) == refused, 0, np.arange(201) % 4 < 3)
        cases = {"sex": sex, "said": said, "y": np.r_[1, 1, np.arange(199) % 2]}
        saved(cases, options, "--no-baselines --report r.pdf")
        attached = pdf.attachments((tmp_path / "r.pdf").read_bytes())[pdf.RESULTS].decode()
        tables.append(pd.read_csv(io.StringIO(attached)).drop(columns="verdict"))
        assert "Other" not in attached and POOL in pdf_text(tmp_path / "r.pdf")
    pd.testing.assert_frame_equal(*tables)
    assert set(tables[0].query("metric == 'accuracy' and n > 0").n) == {201, 121, 80}


@pytest.mark.parametrize("tiny", [1, 12])
@pytest.mark.slow
def test_pooling_changes_no_verdict_and_at_most_the_largest_groups_figure(
    saved, command, tmp_path, pdf_text, tiny
):
    """Twelve groups of four, all answered rightly, would meet the criterion together. None does alone."""
    town = ["North", "South"] * 100 + [f"Hamlet {n // 4}" for n in range(4 * tiny)]
    cases = {"town": town, "y": np.arange(len(town)) // 2 % 2}
    options = (
        "--predictions said --favourable 1 --group town --assume copies=no "
        "--require 'accuracy>=0.8 in each town'"
    )
    ran = saved(
        cases | {"said": cases["y"]}, options, "--no-baselines --results - --report r.pdf --study s.study"
    )
    attached = pdf.attachments((tmp_path / "r.pdf").read_bytes())[pdf.RESULTS].decode()
    text = pdf_text(tmp_path / "r.pdf")
    assert "Hamlet" in ran.out and "Hamlet" not in attached + text and POOL in text
    assert "not recorded" not in text
    rows = pd.read_csv(io.StringIO(attached)).query("metric == 'accuracy'").set_index("group")
    assert (ran.status, rows.verdict[POOL], rows.verdict["North"]) == (1, "not enough evidence", "met"), (
        ran.err
    )
    assert rows.low["South"] == ran.figure("accuracy", group="South").low
    assert rows.n["North"] == (100 if tiny > 1 else 104)
    assert (
        rows.n[POOL] == 48
        if tiny > 1
        else pd.read_csv(io.StringIO(attached)).query("group == @POOL").value.isna().all()
    )
    assert command("verify r.pdf s.study", tmp_path).status == 0


def test_no_slice_pin_or_selection_is_shown_that_is_a_few_cases_from_another(build):
    def up_to(age):
        return Selection(clauses=(InRange(column="age", high=age),))

    cases = pd.DataFrame({"age": np.arange(200), "p": np.arange(200) * 37 % 100 / 100, "y": [0, 1] * 100})
    study = build(cases, scores=["p"])
    slices = tuple(SavedSlice(name=str(age), selection=up_to(age)) for age in (60, 62, 90))
    layout = Layout(pins=tuple(Pin(chart="tradeoff", selection=up_to(age)) for age in (2, 91, 150)))
    study.change(study.setup.with_review(slices=slices, layout=layout))
    found = list(decisions.chosen(pooling.pooled(study, study.evaluation()).evaluation, up_to(151)))
    [table] = (str(each) for each in found if each["kind"] == "table")
    assert "'61'" in table and "'63'" not in table and "'91'" in table
    assert [each["kind"] for each in found].count("lines") == 1
    assert sum(each.get("text") == too_few_people() for each in found) == 3
