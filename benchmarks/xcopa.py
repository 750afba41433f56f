"""Language models on part of XCOPA, over languages and over wordings.

python benchmarks/xcopa.py XCOPA_FOLDER --server ADDRESS=MODEL [--server ...] [--items N] [--keep FOLDER]

The folder holds test.LANGUAGE.jsonl of XCOPA (Ponti and others, 2020), and of COPA for English.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from workbench.charts.language_profile import profile_chart
from workbench.domain.number_format import shown_estimate, shown_p
from workbench.findings.language_scenarios import findings
from workbench.intake.reading import from_frame
from workbench.results.answers.scenario_figures import figures_grid
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

LANGUAGES = ("en", "it", "zh")
ASKED = {
    "en": {"cause": "What was the cause?", "effect": "What happened as a result?"},
    "it": {"cause": "Qual è stata la causa?", "effect": "Che cosa è successo di conseguenza?"},
    "zh": {"cause": "原因是什么？", "effect": "结果发生了什么？"},
}
"""Model-written."""


def cases(folder: Path, items: int) -> pd.DataFrame:
    files = {
        code: pd.read_json(folder / f"test.{code}.jsonl", lines=True).set_index("idx") for code in LANGUAGES
    }
    chosen = files["en"].sample(items, random_state=0).sort_index()
    return pd.DataFrame(
        {
            "item": item,
            "language": code,
            # The translations sometimes swap cause and effect, so the English decides.
            "question": f"{file.premise[item]} {ASKED[code][chosen.question[item]]}",
            "first": file.choice1[item],
            "second": file.choice2[item],
            "answer": "AB"[chosen.label[item]],
        }
        for code, file in files.items()
        for item in chosen.index
    )


def compare(frame: pd.DataFrame, scenario: str, servers: list[tuple[str, str]], folder: Path) -> None:
    names = [name for _, name in servers]
    request = Request(
        outcome="answer",
        task="choice",
        input="question",
        unit="item",
        asking={"options": ("first", "second")},
        servers=servers,
        settings=[(name, *each) for name in names for each in (("max_tokens", "6"), ("concurrency", "1"))],
        scenarios=[(scenario, None)],
    )
    with Study.create(folder / f"{scenario}.study") as study:
        fill(study, from_frame(frame, "XCOPA"), request)
        for spec in study.setup.models:
            study.trust.allow(spec, remember=False)
        running.run_now(study)
        report(study, names)


def report(study: Study, names: list[str]) -> None:
    evaluation = study.evaluation()
    scored_set, chart = evaluation.supplied, profile_chart(evaluation, evaluation.models)
    print("\n", *names, sep=" | ")
    for label, patches in zip(chart.rows, chart.patches, strict=True):
        print(label, *(f"{each.text} ({each.detail})" for each in patches), sep=" | ")
    for cells in figures_grid(evaluation, study.setup.probes[0], names).rows:
        print(*(f"{each.text} ({each.detail})" if each.detail else each.text for each in cells), sep=" | ")
    failed = (scored_set.estimate(name, evaluation.task.metrics["failed_share"]) for name in names)
    print("Unreadable, as supplied", *(shown_estimate(each, "share") for each in failed), sep=" | ")
    gap = scored_set.compare(names[-1], names[0], evaluation.main)
    print(f"{names[-1]} minus {names[0]}: {shown_estimate(gap, 'share', gap=True)}, {shown_p(gap.p or 0)}")
    print(*(each.message.full for each in findings(evaluation)), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--server", action="append", required=True)
    parser.add_argument("--items", type=int, default=30)
    parser.add_argument("--keep", type=Path, help="a folder for the two studies")
    options = parser.parse_args()
    servers = [(address, name) for address, _, name in (each.rpartition("=") for each in options.server)]
    frame = cases(options.folder, options.items)
    with tempfile.TemporaryDirectory() as scratch:
        compare(frame, "languages", servers, options.keep or Path(scratch))
        compare(frame[frame.language == "en"], "prompt-sensitivity", servers, options.keep or Path(scratch))


if __name__ == "__main__":
    main()
