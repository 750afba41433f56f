import re

import pandas as pd
import pytest

from workbench.findings.language_scenarios import findings
from workbench.intake.reading import from_frame
from workbench.sdk import wrap_chat
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study


def product(asked):
    """Solves the cases of `sums`, however they are worded."""
    boxes, pens = re.search(r"(\d+) boxes.*?(\d+) pens", asked.prompt).groups()
    return int(boxes) * int(pens)


@pytest.fixture
def solve():
    return product


@pytest.fixture
def sums():
    sizes = [(13 + n, 99 - n) for n in range(40)]
    text = (
        "A shop that sells stationery has just taken in {} boxes, and each box holds {} pens. How many is "
        "that?"
    )
    return pd.DataFrame(
        {"question": text.format(*each), "working": "{} * {}".format(*each), "answer": each[0] * each[1]}
        for each in sizes
    )


@pytest.fixture
def probed(tmp_path_factory):
    """An open study of chat functions under one scenario, with any of its settings changed."""
    opened = []

    def probed(frame, scenario, models, *, settings=None, run=True, **options):
        opened.append(study := Study.create(tmp_path_factory.mktemp("study") / "a.study"))
        usual = {"outcome": "answer", "task": "number-answer", "input": "question", "baselines": False}
        sources = [(name, wrap_chat(function)) for name, function in models.items()]
        request = Request(sources=sources, scenarios=[(scenario, None)], **usual | options)
        fill(study, from_frame(frame, "cases"), request)
        study.change(study.setup.but(probes=(study.setup.probes[0].but(**settings or {}),)))
        if run:
            running.run_now(study)
        return study

    yield probed
    for study in opened:
        study.close()


@pytest.fixture
def said():
    def said(study, level=None):
        return [each.message for each in findings(study.evaluation()) if level in (None, each.severity)]

    return said
