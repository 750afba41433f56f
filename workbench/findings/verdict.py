"""The verdict in words: a headline, and each criterion by model."""

from dataclasses import dataclass

from workbench.domain.criterion import EVERY_SCENARIO, Criterion, Verdict
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import shown_estimate
from workbench.domain.selection import InGroups, Selection
from workbench.domain.wording import counted, listed, lowered, quoted
from workbench.findings.criterion_text import demand, history, mark
from workbench.results.criteria.verdicts import (
    CriterionFigure,
    CriterionResult,
    check_criteria,
    check_criterion,
)
from workbench.results.evaluation import Evaluation, ModelEntry

LEVELS: dict[Verdict, Severity] = {"met": "good", "not met": "problem", "not enough evidence": "caution"}
_A_FEW = 10
_HOPELESS = 100
"""Past this many times the cases, a figure is better described as lying at the limit."""


@dataclass(frozen=True)
class VerdictCell:
    """One cell of the verdict. `finding` leads to the cases behind it."""

    level: Severity
    word: str
    figure: str
    remark: str
    finding: Finding
    brief: str = ""
    """The part of the remark without which the word and the figure would mislead."""


@dataclass(frozen=True)
class VerdictRow:
    criterion: Criterion
    sentence: str
    history: str
    rulings: dict[ModelEntry, VerdictCell]

    @property
    def mark(self) -> str:
        return mark(self.criterion)


def _rounded_up(count: int) -> int:
    step = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // step) * step


def _place(evaluation: Evaluation, judged: CriterionResult, look: CriterionFigure) -> str:
    parts = []
    if look.versus:
        parts.append(f"lead over {evaluation.title(look.versus)}")
    if look.group and judged.criterion.group is None:
        parts.append(f"for {quoted(look.group)}" + f" ({look.column})" * (judged.criterion.column is None))
    elif look.column and judged.criterion.column is None:
        parts.append(f"by {look.column}")
    at = look.case_set
    # The sentence itself names a scenario that has no strengths.
    swept = not (at.probe or at.other or evaluation.setup.probe(at.scenario))
    if judged.criterion.under == EVERY_SCENARIO or (judged.criterion.under and swept):
        parts.append(evaluation.set_title(at) if at.strength else "without stress")
    text = ", ".join(parts)
    return f"{'Weakest: ' + text if len(judged.looks) > 1 else text[:1].upper() + text[1:]}." if parts else ""


def _luck(look: CriterionFigure) -> str:
    return f"Among {look.among} such figures, one can lie this far out by chance. " * bool(look.among)


def _remedy(evaluation: Evaluation, judged: CriterionResult, look: CriterionFigure) -> str:
    if judged.verdict != "not enough evidence":
        return ""
    if look.why:
        return look.why
    more = judged.more_cases
    luck = _luck(look)
    if more is None or more > _HOPELESS * len(evaluation.cases):
        return "It lies so near the limit that more cases are unlikely to settle it."
    cases = "rated cases" if judged.measure and judged.measure.rated else "cases"
    needed = f"A few more {cases} may" if more < _A_FEW else f"About {_rounded_up(more):,} more {cases} would"
    leaning = f"it leans towards {'not met' if judged.failing else 'met'}"
    whole = evaluation.run.sampled_from
    if whole and whole.rows - len(evaluation.cases) >= more:
        return f"{luck}The full run is likely to settle it; {leaning}."
    return f"{luck}{needed} settle it; {leaning}."


def _ruling(evaluation: Evaluation, who: ModelEntry, judged: CriterionResult) -> VerdictCell:
    level, look, criterion = LEVELS[judged.verdict], judged.decisive, judged.criterion
    if not judged.applies:
        return VerdictCell("note", "Current", "", judged.why, worded("criterion", "note", "", who.name))
    word = judged.verdict.capitalize()
    if look is None or judged.measure is None:
        unjudged = worded("criterion", level, "", who.name, page="criteria")
        return VerdictCell(level, word, "", judged.why, unjudged, judged.why)
    found = look.estimate
    figure = (
        shown_estimate(found, judged.measure.unit, gap=criterion.form != "level") if found.defined else ""
    )
    only = Selection(clauses=(InGroups(column=look.column, groups=(look.group,)),) if look.group else ())
    finding = worded(
        "criterion",
        level,
        "",
        who.name,
        only if judged.measure.of_cases else None,
        look.case_set if look.case_set.strength else None,
        judged.measure.name,
    )
    place = _place(evaluation, judged, look)
    if not judged.measure.of_cases and found.defined and found.n == 1:
        place = f"{place} {found.note or 'Read once, so it has no range.'}".strip()
    remark = f"{place} {_remedy(evaluation, judged, look)}".strip()
    return VerdictCell(level, word, figure, remark, finding, f"{place} {look.why or _luck(look)}".strip())


def lines(evaluation: Evaluation) -> list[VerdictRow]:
    found = check_criteria(evaluation)
    return [
        VerdictRow(
            criterion,
            demand(criterion, evaluation.task, evaluation.main),
            history(criterion),
            {who: _ruling(evaluation, who, judged[place]) for who, judged in found.items()},
        )
        for place, criterion in enumerate(evaluation.setup.review.standing)
    ]


def tally(evaluation: Evaluation) -> dict[ModelEntry, tuple[int, int, int]]:
    """How many criteria each model meets, fails and leaves open."""
    found = {}
    for who, judged in check_criteria(evaluation).items():
        verdicts = [each.verdict for each in judged if each.applies]
        found[who] = verdicts.count("met"), verdicts.count("not met"), verdicts.count("not enough evidence")
    return found


def headline(evaluation: Evaluation) -> str:
    """Empty where there are no criteria or no models. Those nearest to passing come first."""
    alike: dict[tuple[int, int, int], list[str]] = {}
    for who, counts in sorted(tally(evaluation).items(), key=lambda pair: (pair[1][1], pair[1][2])):
        if sum(counts) and evaluation.supplied.scored(who.name):
            alike.setdefault(counts, []).append(who.title)
    sentences = []
    for (met, failed, unsure), names in alike.items():
        total, they, s = (
            met + failed + unsure,
            listed(names) + " each" * (len(names) > 1),
            "s" * (len(names) == 1),
        )
        every = {1: "the one criterion", 2: "both criteria"}.get(total, f"all {total} criteria")
        if failed:
            sentences.append(
                f"{they} fail{s} {every if failed == total else f'{failed} of {total} criteria'}."
            )
        elif not unsure:
            sentences.append(f"{they} meet{s} {every}.")
        elif met:
            lack = "one lacks" if unsure == 1 else f"{unsure} lack"
            sentences.append(f"{they} meet{s} {met} of {total} criteria; {lack} evidence.")
        else:
            which = {1: every, 2: "either criterion"}.get(total, f"any of the {total} criteria")
            sentences.append(f"For {listed(names)}, there is not enough evidence on {which}.")
    if sum(map(len, alike.values())) > 1 and all(failed for _, failed, _ in alike):
        sentences.insert(0, "No model meets every criterion.")
    if sentences and (
        broken := [w.title for w in evaluation.models if not evaluation.supplied.scored(w.name)]
    ):
        sentences.append(f"{listed(broken)} could not be evaluated.")
    return " ".join(sentences)


def cautions(evaluation: Evaluation) -> list[Finding]:
    """What a reader must know about how the criteria and cut-offs came to be."""
    review, texts = evaluation.setup.review, []
    if late := sum(each.marked for each in review.standing):
        verb = "was" if late == 1 else "were"
        texts.append(
            f"{late} of {counted(len(review.standing), 'criterion', 'criteria')} {verb} set or changed "
            "after results were seen, and may have been fitted to them."
        )
    for each in review.criteria:
        if each.withdrawn_at:
            then = {who: check_criterion(evaluation, who.name, each) for who in evaluation.models}
            results = listed(
                (f"{who.title} {judged.verdict}" for who, judged in then.items() if judged.applies), most=12
            )
            texts.append(
                f"A criterion set in advance was withdrawn after results were seen: "
                f"{lowered(demand(each, evaluation.task, evaluation.main))}."
                + f" It would give: {results}."
                * bool(results)
            )
    if tuned := [spec.name for spec in evaluation.setup.models if spec.tuned and spec.threshold is not None]:
        texts.append(
            f"The cut-off of {listed(tuned)} was chosen after results were seen, so it counts as tuned on "
            "these same cases, which can flatter its decisions. "
            "Confirm it on fresh cases."
        )
    return [worded("criteria", "caution", text) for text in texts]


def unmet(evaluation: Evaluation) -> list[str]:
    """One line for each criterion that a model does not meet, for a terminal."""
    if evaluation.setup.review.standing and not evaluation.models:
        return ["warning: There is no model, so no criterion was checked."]
    return [
        f"{ruling.word.lower()}: {who.title}: "
        + ". ".join(filter(None, (line.sentence, ruling.figure, ruling.remark)))
        for line in lines(evaluation)
        for who, ruling in line.rulings.items()
        if ruling.level in ("problem", "caution") and not line.criterion.example
    ]
