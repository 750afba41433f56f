"""A report pools groups of under five people, and its verdicts are still the window's."""

import io

import numpy as np
import pandas as pd
import pytest

from workbench.domain.labels import BLANK, Labels
from workbench.domain.small_groups import POOL, pooled
from workbench.report import pdf


def sizes_after(sizes, units=None):
    codes = np.repeat(range(len(sizes)), list(sizes.values()))
    codes, names = pooled(Labels(codes, tuple(sizes)), units, ())
    return dict(zip(names, np.bincount(codes).tolist(), strict=True))


def test_a_pool_too_small_to_hide_anyone_takes_in_a_modest_group_but_never_a_large_one():
    assert sizes_after({"a": 90, "b": 3, "c": 4, "d": 5}) == {"a": 90, "d": 5, POOL: 7}
    assert sizes_after({"a": 90, "b": 1, "c": 20, "d": 8}) == {"a": 90, "c": 20, POOL: 9}
    assert sizes_after({"a": 90, "b": 1, BLANK: 2}) == {"a": 90, BLANK: 2, POOL: 1}


def test_many_rows_of_one_person_are_one_person():
    assert sizes_after({"a": 90, "b": 12}, np.r_[:90, [90] * 12]) == {"a": 90, POOL: 12}


@pytest.mark.parametrize("tiny", [1, 12])
@pytest.mark.slow
def test_pooling_changes_no_verdict_and_no_other_groups_figure(saved, command, tmp_path, pdf_text, tiny):
    """Twelve groups of four, all answered rightly, would meet the criterion together. None does alone."""
    town = ["North", "South"] * 100 + [f"Hamlet {n // 4}" for n in range(4 * tiny)]
    cases = {"town": town, "y": np.arange(len(town)) // 2 % 2}
    options = "--predictions said --favourable 1 --group town --require 'accuracy>=0.8 in each town'"
    ran = saved(
        cases | {"said": cases["y"]}, options, "--no-baselines --results - --report r.pdf --study s.study"
    )
    attached = pdf.attachments((tmp_path / "r.pdf").read_bytes())[pdf.RESULTS].decode()
    text = pdf_text(tmp_path / "r.pdf")
    assert "Hamlet" in ran.out and "Hamlet" not in attached + text and POOL in text
    assert "not recorded" not in text
    rows = pd.read_csv(io.StringIO(attached)).query("metric == 'accuracy'").set_index("group")
    assert (ran.status, rows.verdict[POOL], rows.verdict["North"]) == (1, "not enough evidence", "met")
    assert rows.low["North"] == ran.figure("accuracy", group="North").low
    assert (
        rows.n[POOL] == 48
        if tiny > 1
        else pd.read_csv(io.StringIO(attached)).query("group == @POOL").value.isna().all()
    )
    assert command("verify r.pdf s.study", tmp_path).status == 0
