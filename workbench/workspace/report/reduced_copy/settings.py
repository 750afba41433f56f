"""The settings, run and panel of a reduced copy.

Each is made by naming what goes in, so that a field added later stays out until someone has thought about it.
Every message that goes in loses its private fields.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

from workbench.baselines import RULE
from workbench.domain import assumptions
from workbench.domain.audit import Audit
from workbench.domain.frozen import Frozen
from workbench.domain.message import Message
from workbench.domain.rating.judges import Judge
from workbench.domain.rating.panel import Panel, Rater, Rating
from workbench.domain.review_settings import ReviewSettings
from workbench.domain.row_matches import RowMatches
from workbench.domain.run import Run
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import ModelFacts, ModelSpec, Scenario, Setup, TableRef
from workbench.findings import audit as audit_findings
from workbench.findings import drift, weak_spots
from workbench.findings.credit import about_stability
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.stages import changed_since
from workbench.workspace.report.reduced_copy import messages
from workbench.workspace.report.reduced_copy.contents import Contents

F = TypeVar("F", bound=Frozen)


def _redacted(value: Any) -> Any:
    """With the private fields gone from every message in it, however deep."""
    if isinstance(value, Message):
        return value.redacted()
    if isinstance(value, Frozen):
        return value.but(**_redacted(dict(value)))
    if isinstance(value, dict):
        return {key: _redacted(each) for key, each in value.items()}
    return type(value)(map(_redacted, value)) if isinstance(value, list | tuple) else value


def _only(original: F, fields: str, **changed: object) -> F:
    return type(original)(**_redacted({name: getattr(original, name) for name in fields.split()} | changed))


def _facts(facts: ModelFacts) -> ModelFacts:
    """Without its labels, since an answer on the trial sample may quote its case."""
    return _only(facts, "description inputs names_inputs score_range has_scores generates notes")


def _model(spec: ModelSpec) -> ModelSpec:
    return _only(
        spec,
        "name loader fingerprint saved threshold reversed score_of look current tuned prices label_map",
        facts=spec.facts and _facts(spec.facts),
        source=spec.public_source,
        # Those of saved answers are only the names of columns.
        settings=spec.settings if spec.saved else {},
    )


def _review(contents: Contents) -> ReviewSettings:
    setup, review = contents.setup, contents.setup.review
    assert setup.cases

    def usable(selection: Selection) -> bool:
        """A rule on a column that is left out would both fail and quote its values."""
        return all(
            getattr(clause, "column", None)
            in (None, *contents.whole, *contents.banded * isinstance(clause, InGroups))
            for clause in selection.clauses
        )

    return review.but(
        answers=tuple(each.but(comment="") for each in review.answers),
        # These are for the committee, and may quote cases.
        summary="",
        responses=(),
        slices=tuple(each for each in review.slices if usable(each.selection)),
        layout=review.layout.but(pins=tuple(each for each in review.layout.pins if usable(each.selection))),
        reduced_from=review.reduced_from or setup.cases.fingerprint,
    )


def _audit(contents: Contents) -> Audit:
    audit, kept = contents.setup.audit, {"column": contents.whole, "groups": contents.whole + contents.banded}
    sources = {
        axis: source
        for axis, source in audit.sources.items()
        if source.kind == "ratings" or source.name in kept.get(source.kind, ())
    }
    return _only(audit, "answers chatbot own_modes series aversion", sources=sources)


def _cautions(contents: Contents) -> Iterator[Message]:
    """Warnings that rest on columns which are left out must not go with them."""
    evaluation, setup, kept = (
        contents.evaluation,
        contents.setup,
        {column.name for column in contents.columns},
    )
    yield from setup.cautions if setup.review.reduced_from else ()
    for column in setup.columns:
        if column.caution and column.role in ("input", "withheld") and column.name not in kept:
            yield messages.about_dropped_column(column.caution, column.role == "input")
    dropped = {column.name for column in setup.columns} - kept
    subjects = (question.key.partition(":")[2] for question, _ in evaluation.answered)
    if vouched := [name for name in dict.fromkeys(subjects) if name in dropped]:
        yield messages.taken_on_word(vouched)
    for finding in audit_findings.about_items(AuditedItems.of(evaluation)):
        yield finding.message.with_severity("caution")
    for who in evaluation.models:
        weak = weak_spots.of_model(evaluation, who)
        yield from (messages.found_in_full_study("weak spot", each.model) for each in weak if each.is_concern)
    if any(column.kind == "date" and column.name not in kept for column in setup.columns):
        changing = drift.findings(evaluation)
        yield from (messages.found_in_full_study("drift", each.model) for each in changing if each.is_concern)
    yield from (messages.found_in_full_study("history", each.model) for each in contents.past_concerns)
    yield from (each.message for each in about_stability(evaluation) if each.is_concern and not each.model)
    yield from contents.set_aside


def reduced_setup(contents: Contents, tables: dict[TableRef, TableRef]) -> Setup:
    """`tables` gives the copy's own for each table of cases."""
    setup = contents.setup
    assert setup.cases
    cases = tables[setup.cases]

    def scenario(each: Scenario) -> Scenario:
        # Its steps would make other changes to these columns than they made to the real ones.
        return _only(
            each, "name title summary strengths counterfactual", cases=each.cases and tables[each.cases]
        )

    probes = []
    for probe in (each for each in setup.probes if each.included):
        searched = probe.overlap and probe.overlap.cases == setup.cases.fingerprint
        overlap = probe.overlap.but(cases=cases.fingerprint) if probe.overlap and searched else None
        probes.append(probe.asking.but(title=probe.title, overlap=overlap))
    return _only(
        setup,
        "title question origin synthetic remarks other_classes "
        "task task_settings positive favourable main_measure "
        "impact_limit baselines seed",
        assumptions=assumptions.left_to_apply(setup, contents.whole),
        cases=cases,
        training=setup.training and tables[setup.training],
        columns=contents.columns,
        cautions=tuple(dict.fromkeys(_cautions(contents))),
        main_input=setup.main_input if setup.main_input in contents.whole else None,
        asking=setup.asking if contents.evaluation.task.language else type(setup.asking)(),
        judge=setup.judge and setup.judge.but(spec=_model(setup.judge.spec)),
        models=tuple(map(_model, setup.models)),
        scenarios=tuple(map(scenario, setup.scenarios)),
        probes=tuple(probes),
        review=_review(contents),
        audit=_audit(contents),
    )


def reduced_run(run: Run, setup: Setup, matches: dict[str, RowMatches]) -> Run:
    return _only(
        run,
        "finished sets steps unreachable doubts costs shuffles singly kept judged versions score_mixes",
        # Only their names are read again.
        references={key: _only(table, "fingerprint rows", name=key) for key, table in run.references.items()},
        # The simple rule is spelt out in values of the columns that are left out.
        facts={
            name: _facts(each.but(notes=()) if name == RULE else each) for name, each in run.facts.items()
        },
        setup=setup,
        matches=matches,
        entries=tuple(_only(each, "model case_set answers attack failed reason") for each in run.entries),
    )


def reduced_judge(judge: Judge) -> Judge:
    return judge.but(spec=judge.spec and _model(judge.spec))


def reduced_panel(results: PanelResults, setup: Setup) -> tuple[Panel, list[Rating]]:
    """Tied to the copy's own cases, with each rater's last word on each item."""
    record, panel = results.ratings.record, results.on_todays_rows()
    rubrics, later = (*panel.earlier_rubrics, panel.rubric), changed_since(record)
    typed = {each.key for rubric in rubrics for each in rubric.questions if each.typed}

    def rater(number: int, each: Rater) -> Rater:
        return _only(
            each,
            "id queue retired removed",
            name=f"Rater {number}",
            left_out=each.left_out and messages.WITHHELD,
        )

    def chosen_only(answers: dict[str, str]) -> dict[str, str]:
        return {key: value for key, value in answers.items() if key not in typed}

    items = []
    for item in panel.items:
        # The organiser wrote a check item's answer, and may have quoted the case.
        answers = [
            each.but(text=messages.WITHHELD) if item.drawn == "check" else each for each in item.answers
        ]
        items.append(
            _only(item, "id drawn row number version", answers=answers, expected=chosen_only(item.expected))
        )
    strata = panel.strata and next((each for each in setup.columns if each.name == panel.strata.name), None)
    drawn = sum(item.drawn == "random" for item in panel.items)
    picked = sum(item.drawn == "picked" for item in panel.items)
    asked_alike = {now for then, now in results.names.items() if results.asked_alike(then)}
    reduced = _only(
        panel,
        "id title rubric per_item draw models seen language_column started unanswered undrawn "
        "named_strata stage earlier_rubrics began_blind closed",
        unblinded=panel.unblinded and panel.unblinded.but(ratings=len(record.current) - len(later)),
        raters=tuple(rater(*each) for each in enumerate(panel.raters, start=1)),
        # The copy lacks the settings by which a model is known to have been asked in the same way.
        setup=setup.but(models=tuple(each for each in setup.models if each.name in asked_alike)),
        items=tuple(items),
        rounds=(messages.answers_rated(drawn, picked),),
        strata=panel.strata and panel.strata.but(kind=(strata or panel.strata).kind),
    )
    unsigned = {"by": messages.WITHHELD, "reason": messages.WITHHELD}
    ratings = [
        _only(
            each,
            "item at skipped flagged seconds rater source",
            answers=chosen_only(each.answers),
            overruling=each.overruling and each.overruling.but(**unsigned),
        )
        # What changed after unblinding goes last, where it is still known as that.
        for _, each in sorted(record.current.items(), key=lambda pair: pair[0] in later)
    ]
    return reduced, ratings
