"""The report's sections on what the model is for, what it had to meet, and how it will be watched."""

from collections.abc import Iterator

from workbench.domain.setup import Setup
from workbench.domain.wording import calendar_day, listed
from workbench.findings import Summary, verdict
from workbench.findings.criterion_text import demand
from workbench.findings.verdict import VerdictRow, criterion_history
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.tables import Cell, Grid

_MODELS_ACROSS = 4
NOT_STATED = "Not stated by the reviewer."
ASSUMED = (
    "Unless this report says otherwise, each row is taken for a real, separate case with a final outcome, "
    "drawn at random from those that the model will meet. The file cannot always show where that is untrue."
)


def uses(setup: Setup) -> Block:
    review, current = setup.review, [spec.name for spec in setup.models if spec.current]
    return blocks.facts(
        [
            ("Intended use", review.intended_use or NOT_STATED),
            ("Excluded use", review.excluded_use or NOT_STATED),
            ("Model in use today", listed(current)),
        ]
    )


def purpose(evaluation: Evaluation) -> Iterator[Block]:
    yield blocks.heading("What is it for?")
    yield uses(evaluation.setup)


def _rulings(lines: list[VerdictRow], models: list[ModelEntry]) -> Block:
    def cell(line: VerdictRow, who: ModelEntry) -> Block:
        found = line.rulings[who]
        return {"level": found.severity, "word": found.word, "figure": found.figure, "remark": found.remark}

    rows = [
        {"text": line.sentence, "history": line.history, "cells": [cell(line, who) for who in models]}
        for line in lines
    ]
    return {"kind": "rulings", "header": [who.title for who in models], "items": rows}


def criteria(evaluation: Evaluation) -> Iterator[Block]:
    models, lines = evaluation.models, verdict.lines(evaluation)
    withdrawn = [each for each in evaluation.setup.review.criteria if each.withdrawn_at]
    if not models or not (lines or withdrawn):
        return
    yield blocks.heading("Does it meet the criteria?")
    yield blocks.paragraph(
        "In brackets: 95% ranges. A criterion that covers several groups, strengths or rivals is met only if "
        "each one meets it. A count of further cases assumes that they are like these.",
        "before",
    )
    for start in range(0, len(models), _MODELS_ACROSS):
        yield _rulings(lines, models[start : start + _MODELS_ACROSS])
    yield blocks.bullets(
        f"{demand(each, evaluation.task, evaluation.main)}. {criterion_history(each)}" for each in withdrawn
    )


def answered_questions(evaluation: Evaluation) -> Iterator[Block]:
    """Those who sign must see which doubts were settled by somebody's word."""
    rows = tuple(
        (Cell(question.asked, question.evidence), Cell(choice.words))
        for question, choice in evaluation.answered
    )
    if rows:
        yield blocks.heading("Taken on the reviewer’s word", 2)
        yield blocks.table(Grid(("The program asked", "The answer"), rows), (3.5, 1))


def not_tested(summary: Summary) -> Iterator[Block]:
    yield blocks.heading("What was not tested")
    yield blocks.bullets(finding.message for finding in summary.about("untested"))
    yield blocks.paragraph(ASSUMED)


def plan(setup: Setup) -> Block:
    due = setup.review.next_review
    return blocks.facts(
        [
            ("Monitoring plan", setup.review.monitoring or NOT_STATED),
            ("Next review", calendar_day(due) if due else "No date is set."),
        ]
    )


def monitoring(evaluation: Evaluation) -> Iterator[Block]:
    yield blocks.heading("How will it be watched in use?")
    yield plan(evaluation.setup)
