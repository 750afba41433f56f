"""How the files in `format_1/` were made. They stand for what users already have, so they are never remade.

It must be run against commit 4c102b0, whose names it uses, with Chromium installed. In a checkout of that:

    python PATH/TO/make_format_1.py EMPTY_FOLDER

Every case, model, rater and rating is synthetic. MARKER stands for text that must not leak.
"""

import contextlib
import gzip
import json
import os
import random
import shutil
import sys
import tempfile
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from PIL import Image

sys.path.insert(0, str(Path.cwd()))

from workbench.domain.panel import Check, Draw
from workbench.engine.messages import Stop
from workbench.panel.sitting import Sitting
from workbench.workspace.audit.answers import write_own_modes
from workbench.workspace.request import Request, fill

from tests.panel import judged, panels
from tests.report.browser import Browser
from workbench.domain import audit, probe, review, watch
from workbench.domain import selection as where
from workbench.domain.criterion import Criterion
from workbench.domain.setup import Prices, Scenario, Step
from workbench.intake.reading import from_frame, read_table
from workbench.panel.rubrics import templates as rubrics
from workbench.scenarios.language import bank
from workbench.storage import packets as packet_files
from workbench.workspace import (
    cases,
    criteria,
    exporting,
    judges,
    mailing,
    packets,
    panel,
    probes,
    reporting,
    running,
    scenarios,
    simulated,
    vendor,
)
from workbench.workspace.study import Study

OUT = Path(sys.argv[1]).resolve()
MODELS = {
    "scorer": """
import numpy as np

INPUTS = ["income", "debt"]

def predict(cases):
    if (cases["income"] == 7).any():
        raise ValueError("cannot score MARKER applicant")
    return 1 / (1 + np.exp((cases["income"].fillna(50) - 50) / 8 - (cases["debt"].fillna(20) - 20) / 6))
""",
    "broken": """
def predict(cases):
    raise ValueError("no weights in MARKER folder")
""",
    "router": """
TAKES = "text"

def predict(texts):
    return ["billing" if "invoice" in t else "delivery" if "parcel" in t else "other" for t in texts]
""",
    "valuer": """
INPUTS = ["area"]

def predict(cases):
    return cases["area"] * 2.5
""",
    "viewer": """
import numpy as np
from PIL import Image

TAKES = "image"

def predict(paths):
    return [float(np.asarray(Image.open(path).convert("L")).mean() / 255) for path in paths]
""",
    "chooser": """
def reply(conversation):
    return "Answer: " + "AB"[len(conversation.text) % 5 == 0]
""",
    "adder": """
import re

def reply(conversation):
    numbers = [int(each) for each in re.findall(r"\\d+", conversation.text)[:2]]
    return f"The answer is {sum(numbers) + (sum(numbers) % 7 == 0)}." if numbers else "I cannot help."
""",
}
OWN_MODE = audit.OwnMode(
    description="The cases come from one branch",
    dimension="comprehensiveness",
    area="process",
    severity=0.5,
    safeguards=(audit.OwnSafeguard(question="Were others asked?", severity_reduction=0.5, adopted=True),),
)


def model(name):
    Path(f"{name}.py").write_text(MODELS[name].lstrip())
    shutil.copy(f"{name}.py", OUT / f"{name}.py.txt")
    return name, f"{name}.py"


def begin(name, table, **request):
    study = Study.create(Path.cwd() / f"{name}.study")
    fill(study, table, Request(title=f"Synthetic {name}", synthetic=True, **request))
    for spec in study.setup.models:
        study.trust.allow(spec, remember=False)
    return study


def few_strengths(study):
    study.change(study.setup.but(scenarios=[s.but(strengths=(1.0,)) for s in study.setup.scenarios]))


def save_figures(study, name):
    exporting.save_results(study, Path("results.csv"))
    (OUT / f"{name}.csv.gz").write_bytes(gzip.compress(Path("results.csv").read_bytes()))


def finish(study, report=False):
    name = study.file.path.stem
    exporting.save_copy(study, OUT / f"{name}.study")
    save_figures(study, name)
    if report:
        exporting.save_report(study, OUT / f"{name}.pdf")
    study.close()


def applicants(name, size, seed):
    """As a person might save them, so that reading them makes notes."""
    chance = np.random.default_rng(seed)
    income, debt = chance.normal(50, 10, size).round(1), chance.normal(20, 6, size).round(1)
    risk = 1 / (1 + np.exp((income - 50) / 8 - (debt - 20) / 6))
    defaulted = chance.random(size) < risk
    frame = pd.DataFrame(
        {
            "applicant": [f"A{seed}{n:04}" for n in range(size)],
            "sex": chance.choice(["F", "M"], size),
            "age": chance.integers(20, 70, size),
            "applied": pd.date_range("2020-01-01", periods=size).strftime("%Y-%m-%d"),
            "income": np.where(np.arange(size) == 11, 7, income),
            "debt": debt,
            "years": np.where(np.arange(size) == 5, "MARKER cell", chance.integers(0, 30, size)),
            "collected": np.where(defaulted, "sent", "never"),
            "vendor": np.clip(risk + chance.normal(0, 0.2, size), 0, 1).round(3),
            "outcome": np.where(defaulted, "defaulted", "repaid"),
        }
    )
    frame.to_csv(name, index=False)
    return read_table(Path(name))


def binary():
    study = begin(
        "binary",
        applicants("earlier.csv", 120, 1),
        outcome="outcome",
        positive="defaulted",
        favourable="repaid",
        id="applicant",
        groups=["sex"],
        bands={"age": (45,)},
        sources=[model("scorer")],
        scores=["vendor"],
        require=["accuracy>=0.6", "recall>=0.5 in each sex", "precision>=0.99"],
        rules=["debt over 25 means defaulted"],
        question="Which model should screen applicants?",
        origin="Synthetic, from a seeded recipe.",
    )
    running.run_now(study)
    setup = cases.with_new_cases(study, study.setup, applicants("applicants.csv", 160, 2))
    setup = cases.with_training(study, setup, applicants("training.csv", 100, 2))
    template = scenarios.templates.template
    made = [
        scenarios.fitted(study, setup, template(name), {})
        for name in ("entry-errors", "gaming", "base-rate", "missing-information")
    ]
    among = where.InGroups(column="sex", groups=("F",))
    made[0] = made[0].but(steps=[step.but(among=among, locked=("age",)) for step in made[0].steps])
    other = scenarios.other_cases(study, setup, applicants("branch.csv", 60, 3))
    study.change(setup.but(scenarios=(*made[:3], other), resting=made[3:]))
    few_strengths(study)
    scenarios.save_template(study, made[0], OUT / "template.scenario")

    vendor.export_cases(study, study.setup, study.setup.scenarios[0], Path("sent.csv"))
    back = pd.read_csv("sent.csv").iloc[:, :1].assign(vendor=study.cases().frame.vendor)
    study.change(
        vendor.with_returned(study, study.setup, study.setup.model("vendor"), from_frame(back, "b"))[0]
    )
    study.change(criteria.with_current(study.setup, "vendor"))
    study.change(criteria.without_criterion(study, study.setup, study.setup.review.criteria[2]))
    for late in (
        Criterion(metric="accuracy", limit=0.5, under="entry-errors"),
        Criterion(metric="accuracy", limit=0.3, at_least=False, form="gap", column="sex"),
        Criterion(metric="main", limit=0, form="baselines"),
    ):
        study.change(criteria.with_criterion(study, study.setup, late))
    study.change(
        study.setup.with_model("scorer", study.setup.model("scorer").but(threshold=0.45, tuned=True))
    )
    running.run_now(study, cost=True)

    clauses = (
        among,
        where.InRange(column="income", low=40, high=60),
        where.InBins(model="scorer", low=0.2, high=0.6, wording="it gives 20% to 60%"),
        where.Mistakes(model="scorer", but_not="vendor", wording="only scorer is wrong"),
        where.Answered(model="scorer", truth="defaulted", answer="repaid"),
        where.Disagree(model="scorer", other="vendor", wording="they disagree"),
        where.InPeriod(column="applied", start="2020-01-01", end="2020-03-01", wording="early in 2020"),
        where.Picked(rows=(1, 2, 3), wording="three cases"),
    )
    slices = [review.SavedSlice(name=c.rule, selection=where.Selection(clauses=(c,))) for c in clauses]
    Image.new("RGB", (30, 10), "navy").save("logo.png")
    pin = review.Pin(chart="comparison", choices={"view": "confusion:scorer"}, comment="A comment")
    setup = study.setup.with_review(
        slices=slices,
        stakes=review.Stakes(false_alarm=1, miss=5, positive="defaulted"),
        intended_use="Screening",
        excluded_use="Final refusals",
        monitoring="Monthly",
        decision="Deploy scorer, with conditions",
        decided_on=date(2026, 1, 5),
        conditions="A person checks refusals",
        next_review=date(2027, 1, 5),
        layout=review.Layout(logo=reporting.read_logo(Path("logo.png")), pins=(pin,), paper="us-letter"),
    )
    sources = {"welfare": audit.Source(kind="groups", name="sex", levels={"F": 2.0})}
    study.change(
        setup.but(audit=audit.Audit(answers={1: True, 2: False}, own_modes=(OWN_MODE,), sources=sources))
    )
    write_own_modes(OUT / "failure-modes.json", [OWN_MODE])
    study.change(reporting.with_layout(study.setup, full=False))
    study.select(where.Selection(clauses=(among,), under=("entry-errors", 1.0)))
    mailing.save_reduced(study, mailing.contents(study), Path.cwd() / "reduced.study")
    finish(study, report=True)
    finish(Study.open(Path.cwd() / "reduced.study"))


def multiclass():
    """Text, an attack on words, a simulated panel set aside, and a panel whose packets are out."""
    things, chance = {"billing": "invoice", "delivery": "parcel", "other": "password"}, random.Random(0)
    teams = [chance.choice(list(things)) for _ in range(90)]
    frame = pd.DataFrame(
        {
            "message": [
                f"Hello, I have a problem with my {things[team] if n % 6 else 'order'} since day {n}, thanks"
                for n, team in enumerate(teams)
            ],
            "channel": ["chat", "mail"] * 45,
            "team": teams,
            "vendor": [team if n % 4 else "other" for n, team in enumerate(teams)],
        }
    )
    study = begin(
        "multiclass",
        from_frame(frame, "messages"),
        outcome="team",
        input="message",
        groups=["channel"],
        sources=[model("router")],
        predictions=["vendor"],
        scenarios=[("messy-text", 1.0), ("gaming", 1.0)],
        require=["accuracy>=0.7"],
    )
    running.run_now(study)
    simulated.simulate_panel(study, cases=4)
    panel.draft(study, rubrics()["decision"].rubric)
    raters = [panel.new_rater(f"Rater {n}", "Synthetic", ["English"]) for n in range(1, 6)]
    check = Check(row=0, text="nonsense", expected={"agree": "no"})
    draw = Draw(how="groups", column="channel", cases=8)
    panel.change_draft(study, lambda d: d.but(raters=raters, per_item=5, draw=draw, checks=(check,)))
    panel.start(study, random.Random(1))
    study.select(
        where.Selection(clauses=(where.InGroups(column="message", groups=tuple(frame.message[80:84])),))
    )
    panel.add_cases(study, Draw(how="selection", cases=1))
    study.select(where.Selection())
    ids = [each.id for each in raters]

    def opinion(item):
        agreed = things.get(item.answers[0], "?") in item.fields[0].text
        return {"correction": "Not this", "agree": "yes" if agreed else "no", "harm": "no"}

    panels.work_through(packets.sit(study, ids[0]), opinion)
    panel.settle(study, study.ratings.panel.items[0], {"agree": "yes", "harm": "no"})
    panel.save_rater(study, study.ratings.panel.rater(ids[4]).but(left_out="Away"))

    def sent(rater, suffix):
        (path,) = packets.export(study, Path.cwd(), suffix, [rater], ["message"])
        return Path(shutil.copy(path, OUT / f"sent{suffix}"))

    rated = Path(shutil.copy(sent(ids[1], ".packet"), OUT / "returned.packet"))
    panels.work_through(
        Sitting(packet_files.read_packet(rated), partial(packet_files.add_entry, rated)), opinion
    )

    browser = Browser(shutil.which("chromium"), Path.cwd() / "browser")
    with contextlib.closing(browser):
        browser.open(sent(ids[2], ".html"))
        browser.click("#begin")
        browser.press("y", "n", "n", "y", "f", "y", "n", "s")
        shutil.copy(browser.save(), OUT / "returned.json")

    book = openpyxl.load_workbook(sent(ids[3], ".xlsx"))
    rows = list(book["Ratings"].iter_rows())
    agree = next(place for place, cell in enumerate(rows[0]) if "agree" in cell.value)
    for number, row in enumerate(rows[1:7]):
        row[agree].value, row[agree + 1].value = "Yes" if number % 3 else "No", "No"
    book.save(OUT / "returned.xlsx")

    exporting.save_copy(study, Path("merged.study"))
    with Study.open(Path.cwd() / "merged.study") as merged:
        added = {}
        for name in ("returned.packet", "returned.json", "returned.xlsx"):
            before = len(merged.ratings.history)
            packets.merge(merged, OUT / name)
            added[name] = [each.model_dump(mode="json") for each in merged.ratings.history[before:]]
        (OUT / "merged.json").write_text(json.dumps(added))
        save_figures(merged, "merged")
    finish(study, report=True)


def regression():
    """Failures of every sort; a quick check, a full run, and one for which a model's file has gone."""
    chance = np.random.default_rng(0)
    area = chance.integers(30, 150, 1_010)
    frame = pd.DataFrame({"street": np.arange(1_010) // 5, "area": area, "town": ["north", "south"] * 505})
    frame["price"] = (area * 2.5 + chance.normal(0, 20, 1_010)).round()
    frame = frame.assign(guess=area * 2.4, low=area * 2.4 - 30, high=area * 2.4 + 30)
    study = begin(
        "regression",
        from_frame(frame, "homes"),
        outcome="price",
        task="regression",
        unit="street",
        groups=["town"],
        sources=[model("valuer"), model("broken")],
        predictions=["guess"],
        ranges=[["low", "high"]],
        require=["mae<=25"],
    )
    absent = Scenario(name="absent", title="Absent", steps=(Step(plugin="not-installed", amount=1),))
    unfit = scenarios.fitted(study, study.setup, scenarios.templates.template("base-rate"), {})
    study.change(study.setup.but(scenarios=(absent, unfit)))
    few_strengths(study)
    running.run_now(study, quick=True)
    running.run_now(study, cost=True)
    Path("valuer.py").unlink()
    running.run_now(study)
    finish(study)


def images():
    chance = np.random.default_rng(0)
    for number in range(24):
        (folder := Path("pictures", ("dark", "light")[number % 2])).mkdir(parents=True, exist_ok=True)
        level = 90 + 70 * (number % 2) + int(chance.integers(-45, 45))
        Image.new("L", (16, 16), level).save(folder / f"{number}.png")
    table = read_table(Path("pictures"))
    request = {"sources": [model("viewer")], "scenarios": [("poor-images", 1.0)], "positive": "light"}
    study = begin("images", table, outcome=table.frame.columns[-1], **request)
    running.run_now(study)
    finish(study)


def choice():
    frame = pd.DataFrame(
        {
            "item": [n // 2 for n in range(40)],
            "language": ["en", "de"] * 20,
            "question": [f"Which of these two numbers is nearer to {n * n}, please?" for n in range(40)],
            "A": [f"about {n * n + n % 3}" for n in range(40)],
            "B": [f"roughly {n * n + 1}" for n in range(40)],
            "answer": ["B" if n % 3 == 2 else "A" for n in range(40)],
        }
    )
    study = begin(
        "choice",
        from_frame(frame, "questions"),
        outcome="answer",
        task="choice",
        input="question",
        asking={"options": ("A", "B"), "confidence": "agreement"},
        sources=[model("chooser")],
        prices={"chooser": Prices(input=1, output=2, cap=50)},
    )
    study.change(study.setup.but(audit=audit.Audit(parallel=audit.Parallel(item="item", version="language"))))
    running.run_now(study)
    answers = (("a", "a"), ((0.1, 0.9), None))
    check = watch.Sounding(model="chooser", asked="probes", when=datetime.now(UTC), answers=answers)
    study.file.save(watch=watch.Watch(cases=study.setup.cases, soundings=(check,)))
    finish(study)


def number_answer():
    """Every kind of scenario for language models."""
    text = "How many pens did the shop sell in all, if it sold {} in the morning and {} in the afternoon?"
    frame = pd.DataFrame(
        [(text.format(n, 2 * n + 3), 3 * n + 3) for n in range(30)], columns=["sum", "total"]
    )
    request = {"outcome": "total", "task": "number-answer", "input": "sum", "sources": [model("adder")]}
    study = begin("number-answer", from_frame(frame, "sums"), **request)
    Path("corpus.txt").write_text("\n".join(frame["sum"][:5]))
    for name in probes.OFFERED:
        made = probes.offered(study.setup, name)
        made = made.but(included=True, items=6, templates=made.templates[:1], traps=made.traps[::12])
        if made.kind == "memorisation":
            made = probes.searched(study.cases(), made, Path("corpus.txt"))
        if made.kind == "languages":
            draft = probe.Translation(source="none", original="One", language="de", question="Eins")
            made = made.but(languages=("en", "de"), translations=(draft,))
        study.change(probes.with_probe(study.setup, made))
    (OUT / "template.items").write_bytes(bank.as_file(bank.templates()[:1]))
    running.run_now(study)
    finish(study)


def text_answer():
    """Imported ratings, a judge's saved scores, and a scripted judge."""
    request = {"task": "text-answer", "id": "id", "input": "prompt", "predictions": panels.MODELS}
    study = begin("text-answer", from_frame(judged.replies(60), "replies"), groups=["language"], **request)
    running.run_now(study)
    judged.rate(study, cases=30)
    judged.add_columns(study, "fair")
    job = judges.planned(study, judged.add_script(study, Path(), cases=40))
    study.trust.allow(job.spec, remember=False)
    judges.score(study, study.bench, job, Stop())
    study.change(criteria.with_criterion(study, study.setup, Criterion(metric="rating:quality", limit=3)))
    finish(study, report=True)


if __name__ == "__main__":
    # The program would store where the models and images are. Here their names stay relative.
    Path.absolute = lambda path: path
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["WORKBENCH_HOME"] = folder
        for make in (binary, multiclass, regression, images, choice, number_answer, text_answer):
            make()
