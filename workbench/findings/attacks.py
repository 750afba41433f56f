"""What an attack achieved, and what changing only a sensitive column does."""

import math
from collections import Counter

import numpy as np
import pyarrow as pa

from workbench.analysis.intervals import means, proportions
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import Scenario
from workbench.findings.messages import attacks as messages
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.stress import robustness
from workbench.scenarios import attacks
from workbench.scenarios.stress import differs

_SLIGHT_MOVE = 0.001
_ONE_WORD = 1e-6  # As the word search records it.


def _columns_used(scored_set: ScoredSet, found: pa.Table) -> list[str]:
    """The two that it changed most often, where it had a choice."""
    frame = scored_set.evaluation.cases.frame.iloc[scored_set.rows]
    after = attacks.attacked_frame(frame, found, scored_set.case_set.strength)
    names = [name for name in frame.columns if attacks.VALUE_OF + name in found.column_names]
    used = Counter({name: int(differs(frame[name], after[name]).sum()) for name in names})
    return [name for name, count in used.most_common(2) if count and len(names) > 1]


def _effort(scored_set: ScoredSet, found: pa.Table, fooled: np.ndarray) -> Message:
    sizes, scenarios = found[attacks.SIZE].to_numpy(), scored_set.evaluation.run.setup.scenarios
    steps = (step for each in scenarios if each.name == scored_set.case_set.scenario for step in each.steps)
    # One word is always allowed, so its size is a token and no share of anything.
    tokens = [_ONE_WORD / step.amount for step in steps if step.plugin == "word-changes" and step.amount]
    if count := int((fooled & np.isin(sizes, tokens)).sum()):
        return messages.one_word_is_enough(count, int(fooled.sum()))
    typical = float(np.median(sizes[fooled])) / (scored_set.case_set.strength or 1)
    return messages.median_effort(min(max(math.ceil(100 * typical - 1e-6), 1), 100))


def attack_finding(scored_set: ScoredSet, scenario: Scenario, model: ModelEntry) -> Finding:
    found, scored = scored_set.attack_on(model.name), scored_set.scored(model.name)
    assert found is not None and scored is not None
    numeric, strength = scored_set.evaluation.task.numeric, scored_set.case_set.strength
    fooled, tried = attacks.fooled(found, strength), found[attacks.TRIED].to_numpy() & scored.known
    count = int(tried.sum())
    if (fooled & tried).any():
        rate = proportions.share(fooled[tried], scored.design.take(tried))
        columns = _columns_used(scored_set, found)
        claim = with_details(
            messages.fooled(model.title, scenario.title, strength, rate, count, numeric, columns),
            _effort(scored_set, found, fooled & tried),
        )
    else:
        claim = messages.not_fooled(model.title, scenario.title, strength, count, numeric)
    message = with_details(
        claim,
        messages.search_method(found[attacks.METHOD][0].as_py()) if count else NO_MESSAGE,
        messages.what_fools_a_regression() if numeric else NO_MESSAGE,
        messages.upper_bound(),
    )
    return Finding("robustness", message, model.name, case_set=scored_set.case_set)


def _moves(scored_set: ScoredSet, model: ModelEntry) -> tuple[Message, bool]:
    """How far its output moves with the sensitive column, and whether that is more than slight."""
    scored, found = scored_set.scored(model.name), robustness.moves(scored_set, model.name)
    if scored is None or found is None:
        return NO_MESSAGE, False
    output, moves = found
    counted_in = scored_set.changed & ~np.isnan(moves)
    if not moves[counted_in].any():
        return NO_MESSAGE, False
    task, (column, *others) = scored_set.evaluation.task, scored_set.changed_columns
    size = means.mean(np.abs(moves[counted_in]), scored.design.take(counted_in), bounds=(0, np.inf))
    moved = messages.output_moves(output, task.chance_of, size)
    # A reduced copy may lack the column.
    if not others and any(
        c.name == column and c.kind == "category" for c in scored_set.evaluation.setup.columns
    ):
        groups = scored_set.groups(column)
        design, codes = scored.design.take(counted_in), groups.codes[counted_in]
        each = means.means_by(moves[counted_in], codes, len(groups.names), design)
        # By the near end of the range, so that a handful of cases does not speak for all.
        name, most = max(
            zip(groups.names, each, strict=True), key=lambda p: max(p[1].low or 0, -(p[1].high or 0))
        )
        if most.above(0) or most.below(0):
            moved = messages.output_moves(output, task.chance_of, size, name, most)
    return moved, output != "chance" or (size.value or 0) >= _SLIGHT_MOVE


def counterfactual_finding(scored_set: ScoredSet, model: ModelEntry) -> Finding:
    flips = robustness.flip_rate(scored_set, model.name, np.flatnonzero(scored_set.changed), at_rest=True)
    columns, cases = sorted(scored_set.changed_columns), int(scored_set.changed.sum())
    moved, matters = _moves(scored_set, model)
    if flips.value:
        claim = messages.answers_flip(model.title, flips, cases, columns)
    elif moved:
        reacts = messages.reacts_without_flips if flips.defined else messages.reacts
        claim = reacts(model.title, cases, columns).with_severity("caution" if matters else "note")
    elif flips.defined:
        return Finding("robustness", messages.no_flips(model.title, cases, columns), model.name)
    else:
        return Finding("untested", messages.flips_untested(model.title, columns, flips.note))
    return Finding("robustness", with_details(claim, moved), model.name, case_set=scored_set.case_set)
