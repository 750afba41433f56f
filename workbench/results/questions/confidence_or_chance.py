"""Saved scores that may be confidence in a label beside them, where the values cannot settle it."""

from collections.abc import Iterator
from functools import partial

from workbench.domain.assumptions import NO, YES
from workbench.domain.cases import Cases
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted
from workbench.intake.saved_outputs import as_confidence, confidence_key, free_columns, labels_beside
from workbench.results.questions import output_messages as messages


def _as_confidence(setup: Setup, *, model: str, labels: str) -> Setup:
    spec = as_confidence(setup.model(model), labels)
    return setup.with_column(labels, role="answers").with_model(model, spec)


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    setup = cases.setup
    for spec in (each for each in setup.models if each.saved and "chances" not in each.settings):
        if (scores := spec.settings.get("scores", "")) not in cases.frame.columns:
            continue
        own = [spec.settings["decisions"]] if "decisions" in spec.settings else []
        found = labels_beside(
            cases, scores, own or free_columns(cases), given=own, low_means_yes=spec.reversed
        )
        if found and found.confidence:
            yield OpenQuestion(
                confidence_key(scores),
                messages.is_confidence(scores, found.labels),
                (
                    Choice(
                        YES,
                        "Yes, confidence in the label",
                        flag=flag("assume", f"{confidence_key(scores)}={YES}"),
                        change=partial(_as_confidence, model=spec.name, labels=found.labels),
                    ),
                    Choice(NO, f"No, a score for {quoted(setup.naming.outcome(setup.positive or ''))}"),
                ),
                Withheld([spec.name]),
                messages.high_for_both_labels(),
            )
