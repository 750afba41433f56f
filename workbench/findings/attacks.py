"""What an attack achieved, and what changing only a sensitive column does."""

import math
from collections import Counter

import numpy as np
import pyarrow as pa

from workbench.analysis.intervals import means, proportions
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Severity
from workbench.domain.number_format import Unit, shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.results.evaluation import ModelEntry
from workbench.results.scored_set import ScoredSet
from workbench.results.stress import robustness
from workbench.scenarios import attacks
from workbench.scenarios.stress import differs

_SLIGHT_MOVE = 0.001
_ONE_WORD = 1e-6  # As the word search records it.
_BOUND = "A cleverer attack may do better, so this is an upper bound on its robustness, not proof."


def _columns_used(scored_set: ScoredSet, found: pa.Table) -> str:
    frame = scored_set.evaluation.cases.frame.iloc[scored_set.rows]
    after = attacks.attacked_frame(frame, found, scored_set.case_set.strength)
    names = [name for name in frame.columns if attacks.VALUE_OF + name in found.column_names]
    used = Counter({name: int(differs(frame[name], after[name]).sum()) for name in names})
    return f", most often through {listed(name for name, count in used.most_common(2) if count)}" * (
        len(names) > 1
    )


def _effort(scored_set: ScoredSet, found: pa.Table, fooled: np.ndarray) -> str:
    sizes, scenarios = found[attacks.SIZE].to_numpy(), scored_set.evaluation.run.setup.scenarios
    steps = (step for each in scenarios if each.name == scored_set.case_set.scenario for step in each.steps)
    # One word is always allowed, so its size is a token and no share of anything.
    tokens = [_ONE_WORD / step.amount for step in steps if step.plugin == "word-changes" and step.amount]
    if count := int((fooled & np.isin(sizes, tokens)).sum()):
        return f"Changing one word per text is enough in {count:,} of those {int(fooled.sum()):,}."
    typical = float(np.median(sizes[fooled])) / (scored_set.case_set.strength or 1)
    percent = min(max(math.ceil(100 * typical - 1e-6), 1), 100)
    return f"Half of those need no more than {percent}% of the change allowed."


def attack_finding(scored_set: ScoredSet, where: str, model: ModelEntry) -> Finding:
    found, scored = scored_set.attack_on(model.name), scored_set.scored(model.name)
    assert found is not None and scored is not None
    numeric, fooled = scored_set.evaluation.task.numeric, attacks.fooled(found, scored_set.case_set.strength)
    tried = found[attacks.TRIED].to_numpy() & scored.known
    cases = counted(int(tried.sum()), "case") + (
        " tried" if numeric else " tried, all of which it had got right"
    )
    how = f"Method: {found[attacks.METHOD][0].as_py()}. " if tried.any() else ""
    how += "Fooled means that its error grows by a tenth of the outcome’s standard deviation. " * numeric
    if not (fooled & tried).any():
        text = f"No change was found that fools {model.title} {where}, in {cases}. {how}{_BOUND}"
        return worded("robustness", "note", text, model.name, case_set=scored_set.case_set)
    share = shown_estimate(proportions.share(fooled[tried], scored.design.take(tried)), "share")
    text = (
        f"{model.title} can be fooled {where} in {share} of {cases}{_columns_used(scored_set, found)}. "
        f"{_effort(scored_set, found, fooled & tried)} {how}{_BOUND}"
    )
    return worded("robustness", "caution", text, model.name, case_set=scored_set.case_set)


def _moves(scored_set: ScoredSet, model: ModelEntry) -> tuple[str, bool]:
    """How far its output moves with the sensitive column, and whether that is more than slight."""
    scored, found = scored_set.scored(model.name), robustness.moves(scored_set, model.name)
    if scored is None or found is None:
        return "", False
    word, moves = found
    counted_in = scored_set.changed & ~np.isnan(moves)
    if not moves[counted_in].any():
        return "", False
    task, (column, *others) = scored_set.evaluation.task, scored_set.changed_columns
    unit: Unit = "share" if word == "chance" else "amount"
    what = f"its stated chance of {task.chance_of}" if word == "chance" else f"its {word}"
    size = means.mean(np.abs(moves[counted_in]), scored.design.take(counted_in), bounds=(0, np.inf))
    text = f"On average {what} moves by {shown_estimate(size, unit, gap=True)}"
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
            way, by = ("rises", most) if most.above(0) else ("falls", most.negated())
            text += f"; it {way} by {shown_estimate(by, unit, gap=True)} where {quoted(name)} is replaced"
    return f"{text}.", word != "chance" or (size.value or 0) >= _SLIGHT_MOVE


def counterfactual_finding(scored_set: ScoredSet, model: ModelEntry) -> Finding:
    flips = robustness.flip_rate(scored_set, model.name, np.flatnonzero(scored_set.changed), at_rest=True)
    columns, (moved, matters) = listed(sorted(scored_set.changed_columns)), _moves(scored_set, model)
    cases = f"{counted(int(scored_set.changed.sum()), 'case')} in which only {columns} was changed"
    if flips.value:
        text = f"{model.title} changes its answer in {shown_estimate(flips, 'share')} of the {cases}. {moved}"
    elif moved and flips.defined:
        text = f"{model.title} changes no answer in the {cases}, but it does react to {columns}. {moved}"
    elif moved:
        text = f"{model.title} reacts to {columns}, in the {cases}. {moved}"
    elif flips.defined:
        text = (
            f"{model.title} changes no answer in the {cases}. "
            "It may still treat groups differently through other columns."
        )
        return worded("robustness", "good", text, model.name)
    else:
        return worded("untested", "note", f"{model.title} with only {columns} changed. {flips.note}")
    level: Severity = "caution" if flips.value or matters else "note"
    return worded("robustness", level, text.strip(), model.name, case_set=scored_set.case_set)
