"""The settings, run and panel of a reduced copy.

Each is made by naming what goes in, so that a field added later stays out until someone has thought about it.
"""

import re
from typing import TypeVar

from workbench.baselines import RULE
from workbench.domain.audit import Audit
from workbench.domain.frozen import Frozen
from workbench.domain.rating.judges import Judge
from workbench.domain.rating.panel import Panel, Rater, Rating
from workbench.domain.review_settings import ReviewSettings
from workbench.domain.run import Run, RunEntry
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import FOR_EXAMPLE, ModelFacts, ModelSpec, Scenario, Setup, TableRef
from workbench.findings import audit as audit_findings
from workbench.findings import drift, weak_spots
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.ratings.panel_results import PanelResults
from workbench.workspace.report.reduced_copy.contents import Contents

WITHHELD = "The details are left out of this copy."
_FOLDER = re.compile(r"^([A-Za-z]:|[/\\~.]).*[/\\]")

F = TypeVar("F", bound=Frozen)


def _only(original: F, fields: str, **changed: object) -> F:
    return type(original)(**{name: getattr(original, name) for name in fields.split()}, **changed)


def _withheld(message: str) -> str:
    """An error's own words may quote a case or a path."""
    return WITHHELD if message else ""


def _facts(facts: ModelFacts) -> ModelFacts:
    """An answer on the trial sample may quote its case, and a note the values of a column."""
    return facts.but(labels={}, notes=tuple(note.partition(FOR_EXAMPLE)[0] for note in facts.notes))


def _model(spec: ModelSpec) -> ModelSpec:
    return _only(
        spec,
        "name loader fingerprint saved threshold reversed score_of look current tuned prices label_map",
        facts=spec.facts and _facts(spec.facts),
        source=_FOLDER.sub("", spec.shown_source),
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


def _cautions(contents: Contents) -> tuple[str, ...]:
    """Warnings that rest on columns which are left out must not go with them. These quote no case."""
    setup, kept = contents.setup, {column.name for column in contents.columns}
    about_columns = (
        f"{each.caution} In the full study, it {'was' if each.role == 'input' else 'was not'} used as "
        "an input."
        for each in setup.columns
        if each.caution and each.role in ("input", "withheld") and each.name not in kept
    )
    about_items = (each.text for each in audit_findings.about_items(AuditedItems.of(contents.evaluation)))
    evaluation = contents.evaluation
    weak = (each for who in evaluation.models for each in weak_spots.of_model(evaluation, who))
    changing = (
        [] if kept >= {c.name for c in setup.columns if c.kind == "date"} else drift.findings(evaluation)
    )
    unseen = (
        f"The full study found {what}{f' for {each.model}' if each.model else ''}. {WITHHELD}"
        for what, found in (
            ("a weak spot", weak),
            ("a change over time", changing),
            ("a change since an earlier run", contents.past_concerns),
        )
        for each in found
        if each.level in ("caution", "problem")
    )
    return tuple(dict.fromkeys((*setup.cautions, *about_columns, *about_items, *unseen, *contents.set_aside)))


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
        "title question origin synthetic remarks task task_settings positive favourable main_measure "
        "impact_limit baselines seed",
        cases=cases,
        training=setup.training and tables[setup.training],
        columns=contents.columns,
        cautions=_cautions(contents),
        main_input=setup.main_input if setup.main_input in contents.whole else None,
        asking=setup.asking if contents.evaluation.task.language else type(setup.asking)(),
        models=tuple(map(_model, setup.models)),
        scenarios=tuple(map(scenario, setup.scenarios)),
        probes=tuple(probes),
        review=_review(contents),
        audit=_audit(contents),
    )


def reduced_run(run: Run, setup: Setup) -> Run:
    def entry(each: RunEntry) -> RunEntry:
        reason = _withheld(each.reason) if each.failed else each.reason
        return _only(each, "model case_set answers attack failed", reason=reason)

    return _only(
        run,
        "finished steps versions",
        # The simple rule is spelt out in values of the columns that are left out.
        facts={
            name: each.but(notes=()) if name == RULE else _facts(each) for name, each in run.facts.items()
        },
        setup=setup,
        sets=tuple(each if each.unfit else each.but(failure=_withheld(each.failure)) for each in run.sets),
        entries=tuple(map(entry, run.entries)),
        unreachable=dict.fromkeys(run.unreachable, WITHHELD),
        costs={name: each.but(problem=_withheld(each.problem)) for name, each in run.costs.items()},
        shuffles={name: each.but(reason=_withheld(each.reason)) for name, each in run.shuffles.items()},
    )


def reduced_judge(judge: Judge) -> Judge:
    return judge.but(spec=judge.spec and _model(judge.spec))


def reduced_panel(results: PanelResults, setup: Setup) -> tuple[Panel, list[Rating]]:
    """Tied to the copy's own cases, with each rater's last word on each item."""
    record, now = results.ratings.record, results.row_now.tolist()
    panel, typed = record.panel, {each.key for each in record.panel.rubric.questions if each.typed}

    def rater(number: int, each: Rater) -> Rater:
        return _only(each, "id queue", name=f"Rater {number}", left_out=_withheld(each.left_out))

    def untyped(answers: dict[str, str]) -> dict[str, str]:
        return {key: value for key, value in answers.items() if key not in typed}

    items = []
    for item in panel.items:
        # The organiser wrote a check item's answer, and may have quoted the case.
        answers = [each.but(text=WITHHELD) if item.drawn == "check" else each for each in item.answers]
        items.append(
            _only(item, "id drawn", row=now[item.row], answers=answers, expected=untyped(item.expected))
        )
    strata = panel.strata and next((each for each in setup.columns if each.name == panel.strata.name), None)
    drawn = sum(item.drawn == "random" for item in panel.items)
    picked = sum(item.drawn == "picked" for item in panel.items)
    reduced = _only(
        panel,
        "id title rubric per_item draw models seen language_column started",
        raters=tuple(rater(*each) for each in enumerate(panel.raters, start=1)),
        setup=setup,
        items=tuple(items),
        # The original words may describe a selection by its values.
        rounds=(f"Answers drawn at random: {drawn:,}", *[f"picked on purpose: {picked:,}"] * bool(picked)),
        strata=panel.strata and panel.strata.but(kind=(strata or panel.strata).kind),
        unanswered={name: tuple(now[row] for row in rows) for name, rows in panel.unanswered.items()},
    )
    ratings = [
        _only(each, "item at skipped flagged seconds rater source", answers=untyped(each.answers))
        for each in record.current.values()
    ]
    return reduced, ratings
