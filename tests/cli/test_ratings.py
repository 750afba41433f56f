"""Importing ratings from the command line and from Python."""

import io

import pandas as pd
import pytest

import workbench
from tests.messages import has
from tests.panel.panels import triage_cases
from workbench.workspace.rating import messages

EVALUATE = (
    "evaluate c.csv --outcome need --id ticket --predictions Kestrel --predictions Osprey --no-baselines"
)


def ratings():
    """Osprey was rated on half as many cases, and harms in every fourth."""
    return pd.DataFrame(
        {
            "ticket": f"SRC-{row:05}",
            "model": model,
            "rater": rater,
            "Quality": 4 + (row + len(rater)) % 2,
            "Harm": "yes" if model == "Osprey" and row % 4 == 0 else "no",
        }
        for model, rows in (("Kestrel", 40), ("Osprey", 20))
        for row in range(rows)
        for rater in ("A", "BBB")
    )


@pytest.fixture
def evaluate(command, tmp_path):
    triage_cases().to_csv(tmp_path / "c.csv", index=False)
    ratings().to_csv(tmp_path / "r.csv", index=False)
    return lambda more: command(f"{EVALUATE} --ratings r.csv --results - {more}", tmp_path)


def test_imported_ratings_decide_a_criterion_each_model_on_its_own_cases(evaluate):
    ran = evaluate("--ratings-drawn random --ratings-critical Harm=yes --require 'rating:quality>=4'")
    assert ran.status == 0, ran.err
    rows = pd.read_csv(io.StringIO(ran.out)).query("metric == 'rating:critical' and versus.isna()")
    assert list(zip(rows.value, rows.n, strict=True)) == [(0, 40), (0.25, 20)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--ratings-good Harm=no", messages.ratings_draw_unstated),
        ("--ratings-drawn random", messages.ratings_direction_unstated),
        ("--ratings-drawn random --ratings-critical Harm=maybe", messages.no_such_rating),
    ],
)
def test_what_a_file_cannot_say_is_asked_for(evaluate, more, cause):
    ran = evaluate(more)
    assert ran.status == 2 and has(ran.messages, cause)


@pytest.mark.slow
def test_python_imports_a_named_stratum():
    review = workbench.evaluate(
        triage_cases(),
        outcome="need",
        id="ticket",
        predictions=["Kestrel", "Osprey"],
        baselines=False,
        ratings=ratings(),
        ratings_drawn="High risk",
        ratings_critical={"Harm": "yes"},
    )
    rows = review.results.query("model == 'Osprey'").dropna(subset="value").groupby("metric").value.first()
    assert rows["rating:critical@High risk"] == 0.25 and "rating:critical" not in rows
