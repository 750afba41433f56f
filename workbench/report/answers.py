"""The report's section on who marked the written answers, with those that the reviewer quotes."""

from collections.abc import Iterator

from workbench.domain.answer_review import review_of
from workbench.domain.message import in_full
from workbench.domain.wording import shortened
from workbench.findings import marks
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.answers.answer_sheet import AnswerSheet, answer_sheets
from workbench.results.evaluation import Evaluation
from workbench.results.marks import mark_messages
from workbench.results.marks.judge_marks import without_documents
from workbench.results.marks.judges_word import judge_of
from workbench.results.tables import Cell, Grid
from workbench.tasks.marking import visible

_HEADER = ("Model", "By rule", "By the judge", "By hand", "Unsure", "Overruled", "Checked at random")
_MARKERS = {"rule": "a rule", "judge": "the judge", "person": "the reviewer"}
_LONGEST = 1_500


def _cut(text: str) -> str:
    """Unlike `shortened`, it keeps the lines."""
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def _rows(evaluation: Evaluation, sheet: AnswerSheet) -> Iterator[tuple[Cell, ...]]:
    case_set = sheet.scored_set.case_set
    under = "" if sheet.scored_set is evaluation.supplied else evaluation.set_title(case_set)
    for model, who in enumerate(sheet.models):
        tally = sheet.tally(model)
        if not under or case_set.probe or tally.by["person"]:
            counts = (*tally.by.values(), tally.unsure, tally.overruled)
            agreed = f"agreed with {tally.agreed:,} of {tally.compared:,}" * bool(tally.compared)
            yield (
                Cell(who.title, under),
                *(Cell(f"{n:,}") for n in counts),
                Cell(f"{tally.checked:,}", agreed),
            )


def _quotations(evaluation: Evaluation, sheet: AnswerSheet, seen: set[object]) -> Iterator[Block]:
    """The reviewer chose these, so they are printed whatever else the report leaves out."""
    quoted = sheet.quoted()
    for row in dict.fromkeys(row for _, row in quoted):
        answers = {sheet.models[model]: sheet.answer(model, row) for model, own in quoted if own == row}
        if (ids := tuple(each.id for each in answers.values())) in seen:
            continue  # A scenario may leave a case as it was.
        seen.add(ids)
        lines = [("Asked", _cut(without_documents(sheet.asked(row)))), sheet.expected(row)]
        if sheet.scored_set is not evaluation.supplied:
            lines.insert(0, ("Scenario", evaluation.set_title(sheet.scored_set.case_set)))
        for who, answer in answers.items():
            assert answer.id
            mark, comment = (
                answer.marks["right"],
                review_of(evaluation.setup.review.answers, answer.id).comment,
            )
            by = f", says {_MARKERS[mark.by]}" * (mark.value is not None)
            reason = "" if mark.by == "person" else in_full(mark.reason)
            lines.append((shortened(who.title, 40), _cut(visible(answer.reply).strip()) or "(no reply)"))
            lines += [("Mark", f"{mark.word().capitalize()}{by}. {reason}".strip()), ("Comment", comment)]
        yield blocks.heading(f"Quoted answer {len(seen)}", 2)
        yield blocks.facts(lines)


def section(evaluation: Evaluation) -> Iterator[Block]:
    setup, judge = evaluation.setup, evaluation.setup.judge
    if not (judge_of(setup) or setup.review.answers):
        return  # The rules marked everything, as the report says elsewhere.
    rows: list[tuple[Cell, ...]] = []
    quotations: list[Block] = []
    seen: set[object] = set()
    for sheet in (each for each in answer_sheets(evaluation) if each.task.answer_key):
        rows += _rows(evaluation, sheet)
        quotations += _quotations(evaluation, sheet, seen)
    if not rows:
        return
    yield blocks.heading("Who marked the answers?")
    if judge:
        question = f"The reviewer’s question to it: {judge.question}" * ("own" in judge.asks)
        yield blocks.paragraph(
            mark_messages.judge_asked(judge.spec.name, judge.overrides_rules, question), "before"
        )
    yield blocks.table(Grid(_HEADER, tuple(rows)))
    if found := list(marks.findings(evaluation)):
        yield blocks.findings(found, advised=False)
    if quotations:
        yield blocks.paragraph(
            "The reviewer chose the answers below. They are examples, not a sample.", "before"
        )
    yield from quotations
