"""How far a panel's ratings can be relied on: agreement, conduct, coverage, and panels set aside."""

from collections.abc import Mapping, Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, note
from workbench.domain.number_format import Unit, shown_estimate
from workbench.domain.wording import counted, listed, quoted
from workbench.results.ratings.question_measures import figure_of


@caution
def agreement_unknown() -> str:
    return "No item has been rated by two raters, so their agreement is unknown."


@note
def agreement(question: str, alpha: Estimate, reading: Message) -> str:
    figure = f"Alpha is {shown_estimate(alpha, 'index')}. " if alpha.defined else ""
    return f"{question}: {figure}{reading}"


@note
def discuss_disputes() -> str:
    return "Go through the disputed items together."


@caution
def rater_left_out(rater: str, why: str) -> str:
    return f"{rater}’s ratings are left out of the figures: {why}"


@note
def rater_effect(rater: str, harsher: bool, question: str, offset: Estimate, unit: Unit) -> str:
    return (
        f"{rater} is {'harsher' if harsher else 'more generous'} than the panel on {quoted(question)}: "
        f"{figure_of(offset, unit, gap=True)}. Comparisons between models allow for this."
    )


@caution
def hasty(rater: str, seconds: float | None) -> str:
    return f"{rater} usually took {seconds:.1f} seconds an item, which may be too little to read it."


@note
def ask_how_they_worked() -> str:
    return "Ask how they worked, before leaving their ratings out."


@caution
def misses_checks(rater: str, passed: int, checks: int) -> str:
    return f"{rater} passed only {passed} of {counted(checks, 'check item')}."


@note
def ask_about_guidance() -> str:
    return "Ask how they read the guidance, before leaving their ratings out."


@note
def open_disputes(items: int) -> str:
    return f"The ratings of {counted(items, 'item')} are in dispute, and not yet settled."


@caution
def leaves_out(models: Sequence[str], questions: Sequence[str], shortfall: Message) -> str:
    """No model or question is named where it holds for all."""
    whose = f" of {listed(models)}" if models else ""
    on = f" on {listed(map(quoted, questions))}" if questions else ""
    return f"The ratings{whose}{on} leave out {shortfall}."


@caution
def too_many_left_out(shortfalls: Sequence[Message], others: bool) -> str:
    return (
        f"{' '.join(shortfalls)}{' Other figures leave out too many as well.' * others} "
        "Such figures do not speak for all cases, and meet no criterion on them."
    )


@caution
def outdated(models: Sequence[str], reason: Message) -> str:
    return f"The ratings of {listed(models)} are of earlier answers, and count toward no criterion. {reason}"


@note
def start_new_panel() -> str:
    return "Start a new panel to rate the present answers."


@note
def unfinished(done: int, wanted: int) -> str:
    return f"{done:,} of {counted(wanted, 'rating')} are in, so the figures may still move."


@caution
def still_blind(critical: int) -> str:
    marked = f" So far {counted(critical, 'answer')} {'is' if critical == 1 else 'are'} marked as critical."
    return f"The panel is still blind, so its ratings count only once it is closed.{marked * bool(critical)}"


@note
def not_rated(started: bool, reduced_copy: bool) -> str:
    # A reduced copy leaves out the panels that were set aside.
    if reduced_copy:
        return "This copy holds no expert’s rating of the models’ answers."
    return f"{'Rating has started, but no' if started else 'No'} expert has rated the models’ answers."


@note
def all_set_aside() -> str:
    return "No expert’s ratings count here: those given so far were set aside."


@caution
def panel_set_aside(
    title: str, ratings: int, critical: int, by_model: Mapping[str, int] | None, outdated: Sequence[str]
) -> str:
    """`by_model` is None where its rubric had no critical answer."""
    text = (
        f"The panel {quoted(title)} was set aside with {counted(ratings, 'rating')}, which "
        "count toward no figure or criterion here."
    )
    if by_model is not None and critical:
        each = listed((f"{count:,} of {name}" for name, count in by_model.items() if count), most=12)
        were = "was" if critical == 1 else "were"
        shared = "; some are the same answer" * (sum(by_model.values()) > critical)
        text += f" In it, {counted(critical, 'answer')} {were} marked as critical ({each}{shared})."
    elif by_model is not None:
        text += " In it, no answer was marked as critical."
    return text + f" It rated earlier answers of {listed(outdated)}." * bool(outdated)


@caution
def changed_after_unblinding(rated: int, settled: int, items: int, raters: int, moved: int) -> str:
    done = (
        (rated, "rating", "given or changed"),
        (settled, "item", "settled"),
        (items, "item", "added"),
        (raters, "rater", "left out or taken back"),
    )
    said = listed(f"{counted(count, noun)} {verb}" for count, noun, verb in done if count)
    effect = (
        f"That moved {counted(moved, 'figure')}, shown as before and after." if moved else "No figure moved."
    )
    return f"The panel changed after the models were known: {said}. {effect}"
