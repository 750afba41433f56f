"""What a draft panel will cost its raters, and how precise it can be."""

from workbench.analysis.intervals.common import wilson
from workbench.analysis.ratings import panel_size
from workbench.domain.rating.panel import Panel
from workbench.domain.rating.rubric import Rubric, RubricQuestion
from workbench.domain.wording import counted, quoted


def _spread(question: RubricQuestion) -> float:
    """A guess at one rating's standard deviation, on the cautious side."""
    low, high = question.bounds
    return (high - low) * (0.3 if question.kind == "scale" else 0.5)


def _margin(question: RubricQuestion, margin: float) -> str:
    return f"±{margin:.2g}" if question.kind == "scale" else f"±{margin * 100:.0f} points"


def targets(rubric: Rubric, per_item: int) -> list[tuple[int, str]]:
    """Some precisions that one might want, each with the number of cases that it needs."""
    found = []
    for question in rubric.measured[:1]:
        length = question.bounds[1] - question.bounds[0]
        for share in (0.075, 0.05, 0.025) if question.kind == "scale" else (0.15, 0.1, 0.05):
            cases = panel_size.items_needed(share * length, _spread(question), per_item)
            found.append((cases, f"{quoted(question.title)} to within {_margin(question, share * length)}"))
    if any(option.critical for question in rubric.questions for option in question.options):
        found += [
            (
                panel_size.items_to_bound(rate),
                f"Critical answers shown to be under {rate:.0%}, if none is found",
            )
            for rate in (0.05, 0.01)
        ]
    return [
        (cases, f"{words}: {counted(cases, 'case')}, each rated {_times(per_item)}") for cases, words in found
    ]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def forecast(panel: Panel) -> str:
    """For a panel as it would start."""
    loads = [len(rater.queue) for rater in panel.raters]
    each = f"{min(loads):,}" if min(loads) == max(loads) else f"{min(loads):,} to {max(loads):,}"
    said = [f"{counted(sum(loads), 'rating')} in all: {each} for each rater."]
    if spared := sum(item.alike or len(item.answers[0].also) for item in panel.items):
        said.append(
            f"Identical answers are rated once, which spares {counted(spared * panel.per_item, 'rating')}."
        )
    cases = len({item.row for item in panel.items if item.drawn == "random"})
    if cases < 2:
        return " ".join(
            (*said, "Cases that are not drawn at random are reported apart, and count toward no criterion.")
        )
    question = panel.rubric.measured[0]
    margin = panel_size.margin_reached(cases, _spread(question), panel.per_item)
    wider = ", or wider since groups are drawn equally" * bool(panel.strata)
    said.append(
        f"Expect each model’s {quoted(question.title)} to be known to about "
        f"{_margin(question, margin)}{wider}."
    )
    if any(option.critical for each in panel.rubric.questions for option in each.options):
        said.append(
            f"If no answer is critical, the true share could still be {float(wilson(0.0, cases)[1]):.1%}."
        )
    return " ".join(said)
