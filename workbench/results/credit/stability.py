"""How far each model's scores, and each input, have moved from a fixed reference."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.analysis import population_stability
from workbench.analysis.intervals.sample_size import widened
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_key, label_text
from workbench.domain.number_format import shown
from workbench.domain.sampling_weights import read_weights
from workbench.domain.score_mix import GroupMix, InputPsi, Mix, Reference, ScoreMix
from workbench.domain.wording import counted
from workbench.results.credit import messages
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.performance.messages import no_scores
from workbench.results.performance.over_time import MOVED
from workbench.results.stress.column_shift import MOST_VALUES, compared
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.scored import ALL, Rows, split, within

PSI, INPUT_PSI, LARGE = "psi", "input_psi", 0.25
Group = tuple[str, str]
"""A column, and one of its groups."""
TITLES: dict[Reference, str] = {
    "development": "the development sample",
    "first": "the first review",
    "previous": "the previous review",
}


def design_of(cases: Cases) -> Design:
    weights = read_weights(cases.frame, cases.setup)
    return Design(weights, cases.units, sampled=weights is not None)


def reference_for(evaluation: Evaluation, model: str | None = None) -> Reference | None:
    """The one chosen. Otherwise the oldest or, for a model, the oldest that has its scores."""
    run, wanted = evaluation.run, evaluation.setup.review.stability_against
    known = run.references if model is None else run.score_mixes.get(model, {})
    choices = [wanted] if wanted and wanted in run.references else list(TITLES)
    return next((each for each in choices if each in known), None)


def reference_words(evaluation: Evaluation, reference: Reference) -> str:
    return f"{TITLES[reference]}, {counted(evaluation.run.references[reference].rows, 'case')}"


def _is_group(column: str, name: str, group: Group) -> bool:
    return (column, label_key(name)) == (group[0], label_key(group[1]))


def parts_by_group(scored_set: ScoredSet, column: str, rows: Rows = ALL) -> Iterator[tuple[Rows, Group]]:
    labels = scored_set.groups(column)
    parts = split(rows, labels.codes, len(labels.names))
    return ((part, (column, name)) for part, name in zip(parts, labels.names, strict=True))


def _mixes(
    scored_set: ScoredSet, model: str, rows: Rows, group: Group | None = None
) -> tuple[ScoreMix | GroupMix, Mix] | Estimate:
    evaluation, scored = scored_set.evaluation, scored_set.scored(model)
    if scored is None or scored.score is None:
        return Estimate.undefined(no_scores())
    if (reference := reference_for(evaluation, model)) is None:
        return Estimate.undefined(messages.no_reference())
    whole = evaluation.run.score_mixes[model][reference]
    if whole.positive is not None and label_key(whole.positive) != label_key(evaluation.setup.positive):
        return Estimate.undefined(messages.reference_of_other_outcome())
    kept = within(rows, scored.decided)
    if (count := len(scored.score[kept])) < population_stability.FEWEST:
        return Estimate.undefined(messages.too_few_to_compare(population_stability.FEWEST), count)
    own = (each for each in whole.groups if group and _is_group(each.column, each.group, group))
    if (then := next(own, None) if group else whole) is None:
        return Estimate.undefined(messages.no_earlier_group(population_stability.FEWEST))
    codes = population_stability.bin_codes(then.bins, scored.score[kept])
    return then, population_stability.mix_of(codes, len(then.mix.shares), scored.design.take(kept))


def score_psi(scored_set: ScoredSet, model: str, rows: Rows = ALL, group: Group | None = None) -> Estimate:
    """A group is held against the same group of the reference, since it may always have differed."""

    def compute(_: object) -> Estimate:
        if isinstance(found := _mixes(scored_set, model, rows, group), Estimate):
            return found
        moved = population_stability.psi_between(found[0].mix, found[1])
        return moved if group or isinstance(rows, slice) else moved.noted(messages.against_whole_reference())

    return scored_set.figure(PSI, [model], compute)


def gini_then(scored_set: ScoredSet, model: str) -> tuple[Reference, Estimate] | None:
    """In the model's reference, with the score read as the study now reads it."""
    evaluation, scored = scored_set.evaluation, scored_set.scored(model)
    reference = reference_for(evaluation, model)
    if not (scored and reference and score_psi(scored_set, model).defined):
        return None
    if (kept := evaluation.run.score_mixes[model][reference].gini) is None:
        return None
    found = Estimate(kept.value, kept.low, kept.high, kept.rows)
    same = label_key(kept.outcome) == label_key(evaluation.setup.positive)
    return reference, found if same == (scored.sign > 0) else found.negated()


def bands_grid(scored_set: ScoredSet, who: ModelEntry, rows: Rows = ALL) -> Grid:
    """Where the scores lay and where they lie, with each band's part of the index."""
    if not score_psi(scored_set, who.name, rows).defined:
        return Grid((), ())
    found = _mixes(scored_set, who.name, rows)
    assert not isinstance(found, Estimate)
    then, now = found
    edges = [label_text(float(f"{edge:.4g}")) for edge in then.bins.edges]
    names = [f"up to {edges[0]}", *(f"over {a} to {b}" for a, b in pairwise(edges)), f"over {edges[-1]}"]
    names += [f"exactly {label_text(value)}" for value in then.bins.common]
    parts = population_stability.parts(then.mix, now)
    lines = (
        (Cell(name), Cell(shown(before, "share")), Cell(shown(after, "share")), Cell(f"{part:.3f}"))
        for name, before, after, part in zip(names, then.mix.shares, now.shares, parts, strict=False)
        if before or after
    )
    return Grid((f"Score of {who.title}", "Then", "Now", "Part of the PSI"), tuple(lines))


@dataclass(frozen=True)
class Move:
    """Of one model's score, or of one input."""

    name: str
    psi: Estimate
    who: ModelEntry | None = None
    what: tuple[str, str, str] = ("", "", "")
    """What moves most in an input, and its figure then and now."""

    @property
    def reading(self) -> str:
        """By the usual lines, once the whole range is on one side."""
        if self.psi.above(MOVED):
            return "Large move" if self.psi.above(LARGE) else "Moved"
        return "Stable" if self.psi.below(MOVED) else "Unclear" if self.psi.defined else ""


def _in_group(then: Cases, group: Group | None) -> np.ndarray:
    if group is None or group[0] not in then.setup.groups:
        return np.arange(0 if group else len(then))
    labels = then.groups(group[0])
    return np.flatnonzero(np.array([_is_group(group[0], name, group) for name in labels.names])[labels.codes])


def _inputs(scored_set: ScoredSet, rows: Rows, group: Group | None = None) -> list[Move]:
    evaluation, reference = scored_set.evaluation, reference_for(scored_set.evaluation)
    if reference is None or evaluation.setup.review.reduced_from or evaluation.all_withheld:
        return []
    cases, table = evaluation.cases, evaluation.run.references[reference]
    then = evaluation.memo(f"{reference} cases", lambda: cases.in_table(table, evaluation.tables(table)))
    earlier, present = _in_group(then, group), scored_set.counted
    kept = np.arange(scored_set.size)[rows if present is None else within(rows, present)]
    own = np.arange(len(cases))[scored_set.rows][kept]
    weights = None if scored_set.weights is None else scored_set.weights[kept]
    units = design_of(cases).take(own).units
    designs = design_of(then).take(earlier), Design(weights, units, sampled=weights is not None)
    if min(len(earlier), len(own)) < population_stability.FEWEST:
        return []
    found, inputs = [], set(evaluation.setup.named("input"))
    run = (evaluation.run.facts.get(spec.name) for spec in evaluation.setup.models if not spec.saved)
    read = {name for facts in run if facts for name in facts.inputs}
    inputs |= read & set(evaluation.setup.named("ignored", "withheld", "answers"))
    for column in evaluation.setup.columns if designs[0].total(1) > 0 < designs[1].total(1) else ():
        name, kind = column.name, column.kind
        # A date always moves, and a scenario's changed values are not kept.
        if name not in inputs or kind not in ("number", "category") or name in scored_set.changed_columns:
            continue
        if name in then.frame.columns and (kind == "number" or cases.frame[name].nunique() <= MOST_VALUES):
            values = then.frame[name].iloc[earlier], cases.frame[name].iloc[own]
            shift = compared(kind, None, *values, *designs)
            mixes = map(population_stability.mix_of, shift.codes, [shift.count] * 2, designs)
            found.append(Move(name, population_stability.psi_between(*mixes), what=shift.what))
    return sorted((each for each in found if each.psi.defined), key=lambda each: -(each.psi.value or 0))


def _kept_inputs(scored_set: ScoredSet, rows: Rows) -> list[Move]:
    if isinstance(rows, slice) and scored_set is scored_set.evaluation.supplied:
        return scored_set.evaluation.memo("moved inputs", lambda: _inputs(scored_set, rows))
    return _inputs(scored_set, rows)


def input_key(scored_set: ScoredSet, rows: Rows, group: Group | None) -> str:
    """By its rows and not its group's name, which a report or a reduced copy may hide."""
    about = scored_set.case_set.key, reference_for(scored_set.evaluation), group and group[0]
    chosen = np.arange(scored_set.size, dtype="<i8")[rows]
    return hashlib.sha256(repr(about).encode() + chosen.tobytes()).hexdigest()[:16]


def _most_moved(scored_set: ScoredSet, rows: Rows, group: Group | None) -> InputPsi | None:
    """It is under a limit if all the inputs are, and over it allowing for their number."""
    evaluation, key = scored_set.evaluation, input_key(scored_set, rows, group)

    def worked_out() -> InputPsi | None:
        if not (found := _inputs(scored_set, rows, group) if group else _kept_inputs(scored_set, rows)):
            return None
        low = max(0, *(widened(each.psi, len(found)).low or 0 for each in found))
        high, top = max(each.psi.high or 0 for each in found), found[0]
        return InputPsi(column=top.name, value=top.psi.value or 0, low=low, high=high, rows=top.psi.n)

    if evaluation.setup.review.reduced_from or scored_set.changed_columns:
        return evaluation.run.input_psi.get(key)
    return evaluation.memo(f"input moved most {key}", worked_out)


def input_psi(scored_set: ScoredSet, rows: Rows = ALL, group: Group | None = None) -> Estimate:
    """Of the input that moved most."""
    if found := _most_moved(scored_set, rows, group):
        return Estimate(
            found.value, found.low, found.high, found.rows, note=messages.moved_most(found.column)
        )
    lost = scored_set.evaluation.setup.review.reduced_from or scored_set.changed_columns
    return Estimate.undefined(messages.inputs_not_kept() if lost else messages.no_earlier_inputs())


def input_figures(evaluation: Evaluation) -> dict[str, InputPsi]:
    """Every `input_psi` of the results table, for a reduced copy."""
    required = any(each.metric == INPUT_PSI for each in evaluation.setup.review.standing)
    found = {}
    for scored_set in map(evaluation.scored_set, evaluation.run.sets if required else ()):
        parts = (
            each for name in scored_set.evaluation.setup.groups for each in parts_by_group(scored_set, name)
        )
        for rows, group in ((ALL, None), *parts):
            found[input_key(scored_set, rows, group)] = _most_moved(scored_set, rows, group)
    return {key: each for key, each in found.items() if each}


def groups_grid(scored_set: ScoredSet, rows: Rows = ALL) -> Grid:
    """The PSI of each model's scores in each group that has one."""
    evaluation, lines = scored_set.evaluation, []
    models = [who for who in evaluation.models if who.name in evaluation.run.score_mixes]
    for column in evaluation.setup.groups:
        for part, group in parts_by_group(scored_set, column, rows):
            found = [score_psi(scored_set, who.name, part, group) for who in models]
            if any(each.defined for each in found):
                lines.append((Cell(group[1], column), *(cell(each, "index") for each in found)))
    return Grid(("PSI by group", *(who.title for who in models)), tuple(lines))


def moves(scored_set: ScoredSet, rows: Rows = ALL) -> list[Move]:
    """The scores, then the inputs from the one that moved most."""
    evaluation = scored_set.evaluation
    if not evaluation.run.references:
        return []
    scores = [
        Move(f"Score of {who.title}", score_psi(scored_set, who.name, rows), who)
        for who in evaluation.models
        if (scored := scored_set.scored(who.name)) and scored.score is not None
    ]
    return scores + _kept_inputs(scored_set, rows)


def moves_grid(evaluation: Evaluation, found: list[Move]) -> Grid:
    def title(move: Move) -> Cell:
        own = reference_for(evaluation, move.who.name) if move.who else None
        return Cell(move.name, f"against {TITLES[own]}" if own and own != reference_for(evaluation) else "")

    lines = (
        (title(each), cell(each.psi, "index"), Cell(each.reading), *map(Cell, each.what)) for each in found
    )
    return Grid(("Score or input", "PSI", "Reading", "What moves most", "Then", "Now"), tuple(lines))
