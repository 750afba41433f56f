"""What differs between two runs, and whether a hosted model is still the same one."""

from collections.abc import Iterator
from datetime import date

from workbench.analysis.same_model_test import compare_answers
from workbench.domain.finding import Finding, worded
from workbench.domain.hosted_watch import Watch
from workbench.domain.labels import label_text
from workbench.domain.message import Severity
from workbench.domain.number_format import shown, shown_estimate, shown_p
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.criterion_text import day
from workbench.results.evaluation import Evaluation
from workbench.results.history import Change, answers_changed, matched_models, same_cases

TOPIC = "history"
_FEW = 3
_SWAPPED = 0.01
"""Stricter than elsewhere, because a study may be run every week."""


def _cut_off(spec: ModelSpec) -> str:
    cut = "no cut-off of yours" if spec.threshold is None else f"a cut-off of {label_text(spec.threshold)}"
    return cut + " on a reversed score" * spec.reversed


def circumstances(before: Evaluation, after: Evaluation) -> str:
    old, new, parts = before.setup, after.setup, []
    assert old.cases and new.cases
    if same_cases(before.supplied, after.supplied):
        parts.append("Both runs used the same cases, so they are compared case by case.")
    elif after.run.sampled_from == old.cases or before.run.sampled_from == new.cases:
        parts.append(
            "One run was a quick check on a sample of the other’s cases, so small changes may be missed."
        )
    else:
        parts.append(
            f"The cases differ ({old.cases.rows:,} then, {new.cases.rows:,} now), so a change may come "
            "from the "
            "cases or from the model."
        )
    pairs, alike = matched_models(before, after), True
    for name, former in pairs.items():
        then, now = old.model(former), new.model(name)
        if name != former:
            parts.append(f"{name} is compared with {former}, which it replaced.")
        elif then.fingerprint != now.fingerprint:
            parts.append(f"The file of {name} has changed.")
        elif (then.source, then.settings) != (now.source, now.settings) and not now.fingerprint:
            parts.append(f"The settings of {name} have changed.")
        if (then.threshold, then.reversed) != (now.threshold, now.reversed):
            parts.append(f"{name} had {_cut_off(then)} then, and has {_cut_off(now)} now.")
            alike = False
    if unmatched := [spec.name for spec in new.models if spec.name not in pairs]:
        parts.append(f"There is nothing to compare {listed(unmatched)} with.")
    return " ".join([*parts, f"Both are read with today’s {'cut-offs and ' * alike}groups."])


def _said(change: Change) -> str:
    unit, where = change.metric.unit, change.where
    place = (
        f"where {where}" if change.column else f"under {quoted(where)}" if change.scenario else "on all cases"
    )
    return (
        f"{change.metric.words.inline} {place} went from {shown(change.before.value or 0, unit)} to "
        f"{shown(change.after.value or 0, unit)}, a change of "
        f"{shown_estimate(change.difference, unit, gap=True)}"
    )


def of_changes(before: Evaluation, after: Evaluation, found: list[Change]) -> Iterator[Finding]:
    since = f"since the run of {day(before.run.finished)}"
    for name, former in matched_models(before, after).items():
        own = [each for each in found if each.model == name]
        moved = sorted(
            (each for each in own if each.clear), key=lambda c: (not c.headline, not c.worse, c.difference.p)
        )
        flips = answers_changed(before, after, former, name)
        much = " by more than a tenth of the outcome’s spread" * after.task.numeric
        flipped = f" {flips[0]:,} of its {counted(flips[1], 'answer')} differ{much}." if flips else ""
        if not own:
            yield worded(TOPIC, "note", f"{name} has no figure that both runs can give.{flipped}", name)
            continue
        if not moved:
            text = f"{name} shows no change beyond chance {since}, in {counted(len(own), 'figure')}.{flipped}"
            yield worded(TOPIC, "good", text, name)
            continue
        worse = [each for each in moved if each.worse]
        placed = [each for each in worse if each.column or each.scenario] or worse
        told = list({id(each): each for each in (moved[0], *placed[:1])}.values())
        how = (
            "does worse"
            if len(worse) == len(moved)
            else "does better in some ways and worse in others"
            if worse
            else "has changed, and not for the worse,"
        )
        text = (
            f"{name} {how} {since}: {'; and '.join(map(_said, told))}. {len(moved)} of "
            f"{counted(len(own), 'figure')} moved beyond chance.{flipped}"
        )
        last = told[-1]
        selection = Selection(
            clauses=(InGroups(column=last.column, groups=(last.group,)),) if last.column else ()
        )
        advice = "Find out what changed in the model or the cases before you keep it in use." * bool(worse)
        yield worded(
            TOPIC,
            "caution" if worse else "note",
            text,
            name,
            selection,
            last.case_set,
            last.metric.name,
            advice=advice,
        )


def of_probes(watch: Watch, hosted: list[str]) -> Iterator[Finding]:
    for name in hosted:
        latest = next((each for each in reversed(watch.soundings) if each.model == name), None)
        alike = [each for each in watch.soundings if latest and each.asked == latest.asked]
        if len(alike) < 2:
            asked = (
                f"It was asked the probes once, on {day(alike[0].when)}."
                if alike
                else "It has not been asked the probes."
            )
            yield worded(
                "untested", "note", f"Whether the hosted model {name} stays the same over time. {asked}"
            )
            continue
        # Against the first as well as the last, so that a swap is not forgotten one asking later.
        tests = [
            (each, compare_answers(each.answers, alike[-1].answers))
            for each in dict.fromkeys((alike[-2], alike[0]))
        ]
        earlier, found = next(((e, s) for e, s in tests if s.p * len(tests) < _SWAPPED), tests[-1])
        counts = (
            f"Of {counted(found.probes, 'probe')} asked twice then and twice on {day(alike[-1].when)}, "
            f"{found.changed} got other answers, and {found.unsteady} varied even within one asking "
            f"({shown_p(found.p)})."
        )
        level: Severity
        if found.p * len(tests) < _SWAPPED:
            level, verdict = "problem", "has changed behind its name"
        elif found.changed >= _FEW and not found.unsteady:
            level, verdict = "caution", "may have changed slightly"
        elif found.probes < len(earlier.answers) / 2:
            level, verdict = "caution", "answered too few probes to show whether it has changed"
        else:
            level, verdict = "good", "shows no sign of having changed"
        advice = (
            "Ask the provider for a fixed version. Results from before the change do not describe it."
            * (level == "problem")
        )
        yield worded(
            TOPIC,
            level,
            f"The hosted model {name} {verdict} since {day(earlier.when)}. {counts}",
            name,
            advice=advice,
        )


def overdue(setup: Setup, today: date) -> str:
    due = setup.review.next_review
    if due is None or due > today:
        return ""
    return (
        f"The next review of this study was due on {due.day} {due:%B %Y}. Run it on fresh cases, and set a "
        "new date."
    )
