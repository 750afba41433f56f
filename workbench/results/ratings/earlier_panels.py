"""What the panels that are no longer in use had found."""

from dataclasses import dataclass

from workbench.domain.rating.panel import ORGANISER
from workbench.results.ratings import quality_checks
from workbench.results.ratings.panel_results import PanelResults


@dataclass(frozen=True)
class SetAside:
    """A summary of an earlier panel, whose ratings no longer count."""

    title: str
    ratings: int
    critical_answers: int
    critical: dict[str, int] | None
    """By model, under today's names. None where its rubric had no critical answer."""
    outdated: list[str]
    """The models whose answers or cases are no longer those that it rated."""


def set_aside(panel: PanelResults) -> SetAside:
    """Summarises a panel that has been replaced."""
    ratings, marked = panel.ratings, quality_checks.critical_answers(panel.ratings)
    by_model = {panel.names[model]: count for model, count in quality_checks.critical_counts(ratings).items()}
    return SetAside(
        ratings.panel.title,
        sum(bool(each.answers) and each.rater != ORGANISER for each in ratings.record.current.values()),
        len(marked),
        by_model if ratings.critical_questions else None,
        [name for model, name in panel.names.items() if panel.outdated(model)],
    )
