"""What differs between two runs, and whether a hosted model is still the same one."""

from collections.abc import Iterator
from datetime import date

from workbench.analysis.same_model_test import compare_answers
from workbench.domain.finding import Finding, with_details
from workbench.domain.hosted_watch import Watch
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.selection import InGroups, Selection
from workbench.domain.setup import Setup
from workbench.findings.messages import history as messages
from workbench.results.evaluation import Evaluation
from workbench.results.history import Change, answers_changed, matched_models, same_cases

TOPIC = "history"
_FEW = 3
_SWAPPED = 0.01
"""Stricter than elsewhere, because a study may be run every week."""


def circumstances(before: Evaluation, after: Evaluation) -> Message:
    """What else differs between two runs, which a reader of their figures must know."""
    old, new, said = before.setup, after.setup, []
    assert old.cases and new.cases
    if same_cases(before.supplied, after.supplied):
        said.append(messages.same_cases())
    elif after.run.sampled_from == old.cases or before.run.sampled_from == new.cases:
        said.append(messages.one_was_a_sample())
    else:
        said.append(messages.other_cases(old.cases.rows, new.cases.rows))
    pairs, alike = matched_models(before, after), True
    for name, former in pairs.items():
        then, now = old.model(former), new.model(name)
        if name != former:
            said.append(messages.model_replaced(name, former))
        elif then.fingerprint != now.fingerprint:
            said.append(messages.file_changed(name))
        elif (then.source, then.settings) != (now.source, now.settings) and not now.fingerprint:
            said.append(messages.settings_changed(name))
        if (then.threshold, then.reversed) != (now.threshold, now.reversed):
            said.append(
                messages.cut_off_changed(name, then.threshold, then.reversed, now.threshold, now.reversed)
            )
            alike = False
    if unmatched := [spec.name for spec in new.models if spec.name not in pairs]:
        said.append(messages.new_models(unmatched))
    return joined(*said, messages.read_as_today(cut_offs=alike))


def of_changes(before: Evaluation, after: Evaluation, found: list[Change]) -> Iterator[Finding]:
    """One for each model that both runs have."""
    since = before.run.finished
    for name, former in matched_models(before, after).items():
        own = [each for each in found if each.model == name]
        moved = sorted(
            (each for each in own if each.clear), key=lambda c: (not c.headline, not c.worse, c.difference.p)
        )
        flips = answers_changed(before, after, former, name)
        flipped = messages.answers_differ(*flips, after.task.numeric) if flips else NO_MESSAGE
        if not moved:
            claim = messages.unchanged(name, since, len(own)) if own else messages.no_shared_figure(name)
            # A kept reply cannot differ from itself.
            if own and after.run.kept and not after.setup.model(name).saved:
                claim = messages.not_asked_again(name)
            yield Finding(TOPIC, with_details(claim, flipped), name)
            continue
        worse = [each for each in moved if each.worse]
        placed = [each for each in worse if each.column or each.scenario] or worse
        told = list({id(each): each for each in (moved[0], *placed[:1])}.values())
        claim = messages.changed(name, since, told, len(worse), len(moved), len(own))
        message, last = with_details(claim if worse else claim.with_severity("note"), flipped), told[-1]
        selection = Selection(
            clauses=(InGroups(column=last.column, groups=(last.group,)),) if last.column else ()
        )
        advice = messages.find_the_change() if worse else NO_MESSAGE
        yield Finding(TOPIC, message, name, selection, last.case_set, last.metric.name, advice=advice)


def of_probes(watch: Watch, hosted: list[str]) -> Iterator[Finding]:
    """Whether each hosted model still answers the fixed probes as it did."""
    for name in hosted:
        latest = next((each for each in reversed(watch.soundings) if each.model == name), None)
        alike = [each for each in watch.soundings if latest and each.asked == latest.asked]
        if len(alike) < 2:
            yield Finding("untested", messages.not_watched(name, alike[0].when if alike else None))
            continue
        # Against the first as well as the last, so that a swap is not forgotten one asking later.
        tests = [
            (each, compare_answers(each.answers, alike[-1].answers))
            for each in dict.fromkeys((alike[-2], alike[0]))
        ]
        earlier, found = next(((e, s) for e, s in tests if s.p * len(tests) < _SWAPPED), tests[-1])
        counts = messages.probe_counts(found.probes, alike[-1].when, found.changed, found.unsteady, found.p)
        advice = NO_MESSAGE
        if found.p * len(tests) < _SWAPPED:
            verdict, advice = messages.swapped, messages.ask_for_fixed_version()
        elif found.changed >= _FEW and not found.unsteady:
            verdict = messages.slightly_changed
        elif found.probes < len(earlier.answers) / 2:
            verdict = messages.too_few_probes
        else:
            verdict = messages.same_model
        yield Finding(TOPIC, with_details(verdict(name, earlier.when), counts), name, advice=advice)


def overdue(setup: Setup, today: date) -> Message:
    """Empty unless the day of the next review has come."""
    due = setup.review.next_review
    return NO_MESSAGE if due is None or due > today else messages.review_overdue(due)
