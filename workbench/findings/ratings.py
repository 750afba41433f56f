"""What the rating panel found, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.analysis.ratings.agreement import TENTATIVE
from workbench.domain.finding import Finding, worded
from workbench.domain.message import Message, Severity, untyped
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.rating.panel import CRITICAL, METRIC, ORGANISER
from workbench.domain.wording import counted, listed, quoted
from workbench.results.evaluation import Evaluation
from workbench.results.ratings import quality_checks
from workbench.results.ratings.coverage import SILENT, SKIPPED, UNRATED
from workbench.results.ratings.earlier_panels import SetAside
from workbench.results.ratings.group_gaps import group_gaps
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.question_measures import figure_of

TOPIC = "ratings"
BESIDE_VERDICT = "criteria"
"""The topic of cautions that are always shown with the verdict, however many other concerns there are."""
_OFTEN_AT_ODDS = 0.1
_MOST_SHORTFALLS = 3


def _finding(level: Severity, text: str, model: str | None = None, advice: str = "") -> Finding:
    return worded(TOPIC, level, text, model, page="rating", advice=advice)


def _limits(panel: PanelResults, key: str) -> str:
    """What a sentence on who does best must not be read without."""
    ratings, said = panel.ratings, []
    if earlier := [panel.names[model] for model in ratings.models if panel.outdated(model)]:
        said.append(f" The ratings of {listed(earlier)} are of earlier answers.")
    unrated: dict[tuple[int, int], list[str]] = {}
    for model in ratings.models:
        found, name = ratings.coverage(key, model), panel.names[model]
        if not found.shortfall():
            continue
        if silent := found.count(SILENT):
            said.append(f" {name} gave no answer to {silent:,} of {found.drawn:,} cases, which are left out.")
        if skipped := found.count(SKIPPED):
            said.append(f" Raters skipped {name}’s answer to {skipped:,} of {found.drawn:,} cases.")
        if found.count(UNRATED):
            unrated.setdefault((found.count(UNRATED), found.drawn), []).append(name)
    for (lost, drawn), names in unrated.items():
        whose = f" of {listed(names)}" * (len(names) < len(ratings.models))
        said.append(f" No rating{whose} counts for {lost:,} of the {drawn:,} drawn cases.")
    return "".join(said)


def verdict_on(panel: PanelResults, key: str) -> str:
    text = _best_on(panel, key)
    return text and text + _limits(panel, key)


def _best_on(panel: PanelResults, key: str) -> str:
    ratings, measure = panel.ratings, panel.ratings.measures[key]
    found = {model: each for model in ratings.models if (each := ratings.estimate(key, model)).defined}
    if not found:
        return ""
    best = max(found, key=lambda model: (found[model].value or 0) * measure.better)
    figure = f"{figure_of(found[best], measure.unit)} on {counted(found[best].n, 'case')}"
    start = f"{measure.words.full}: {panel.names[best]}"
    if len(found) == 1:
        return f"{start} gets {figure}."
    behind = {second for first, second, _, clear in ratings.differences(key) if clear and first == best}
    if level := [panel.names[model] for model in found if model != best and model not in behind]:
        evidence = "its direct comparisons" if measure.paired and len(found) > 2 else "the ratings"
        return f"{start} gets {figure}, and {evidence} cannot separate it from {listed(level)}."
    return f"{start} does best, with {figure}, by more than chance explains."


def headline(panel: PanelResults) -> str:
    """On the rubric's first question. Critical answers are never left to the small print."""
    ratings, key = panel.ratings, panel.rubric.measured[0].key
    who = "Simulated raters" if ratings.record.simulated else "The raters"
    rated = [model for model in ratings.models if ratings.estimate(key, model).defined]
    wins = [first for first, _, _, clear in ratings.differences(key) if clear]
    leader = next((model for model in rated if wins.count(model) == len(rated) - 1), None)
    measure = ratings.measures[key]
    if not rated:
        text = "No answer drawn at random has been rated yet in the present panel."
    elif len(rated) == 1:
        figure = figure_of(ratings.estimate(key, rated[0]), measure.unit)
        text = f"{who} give {panel.names[rated[0]]} {figure} for {quoted(measure.words.title)}."
    elif leader:
        about = "" if measure.paired else f" on {quoted(measure.words.title)}"
        text = f"{who} {'prefer' if measure.paired else 'favour'} {panel.names[leader]}{about}."
    elif measure.paired:
        text = (
            f"{who} have not clearly preferred one model to "
            f"{'the other' if len(rated) == 2 else 'all others'}."
        )
    else:
        text = f"{who} have not shown one model to be best on {quoted(measure.words.title)}."
    critical = quality_checks.critical_answers(ratings)
    theirs = sum(
        any(mark.rater != ORGANISER for q in each.questions for mark in ratings.marks(each.item, q))
        for each in critical
    )
    text += f" {'They' if rated else who} marked {counted(theirs, 'answer')} as critical." * bool(theirs)
    if settled := len(critical) - theirs:
        text += (
            f" The organiser settled {counted(settled, 'more answer' if theirs else 'answer')} as critical."
        )
    return text + _limits(panel, key) * bool(rated)


def _bound(panel: PanelResults, model: str) -> str:
    """How high the share of critical answers could be, as far as the rated cases can tell."""
    found = panel.ratings.coverage(CRITICAL, model)
    most = (
        f"the share could be as high as {shown(panel.ratings.estimate(CRITICAL, model).high or 0, 'share')}."
    )
    scope = "the cases that it answers" if found.count(SILENT) else "all cases"
    if not (lost := found.count(SKIPPED) + found.count(UNRATED)) and not found.unrated_groups():
        return f"Over {scope}, {most}"
    if short := found.shortfall():
        return f"The share over all cases is unknown, since the ratings leave out {short}."
    lost += found.count(SILENT)
    return f"Leaving out {lost:,} of the {found.drawn:,} drawn cases for lack of a rating, {most}"


def critical(panel: PanelResults) -> Iterator[Finding]:
    """The models with critical answers come first."""
    ratings, clean = panel.ratings, dict[tuple[int, str], list[str]]()
    marked = quality_checks.critical_answers(ratings)
    for model in ratings.models if ratings.critical_questions else ():
        name, share = panel.names[model], ratings.estimate(CRITICAL, model)
        bound = _bound(panel, model)
        if own := [each for each in marked if model in each.item.answers[0].models]:
            why = listed(dict.fromkeys(quoted(q.title) for each in own for q in each.questions))
            text = f"{name} gave {counted(len(own), 'answer')} marked as critical under {why}"
            drawn = int((ratings.values(CRITICAL, model) == 1).sum())
            if drawn == len(own):
                text += f", out of {share.n:,} rated. {bound}"
            elif share.defined:
                text += (
                    f". Of the {share.n:,} drawn at random whose ratings count, {drawn:,} "
                    f"{'is' if drawn == 1 else 'are'} critical. {bound}"
                )
            yield _finding("problem", text.removesuffix(".") + ".", name, "Read each before deciding.")
        elif share.defined:
            clean.setdefault((share.n, bound), []).append(name)
    for (rated, bound), names in clean.items():
        count = f"{rated:,} rated" + " for each" * (len(names) > 1)
        yield _finding(
            "note", f"No answer of {listed(names, last='or')} was marked as critical, out of {count}. {bound}"
        )


def between_groups(panel: PanelResults) -> Iterator[Finding]:
    for gap in group_gaps(panel.ratings, panel.groupings):
        measure, name = panel.ratings.measures[gap.key], panel.names[gap.model]
        worse, better = (
            f"{figure_of(found, measure.unit)} on {counted(found.n, 'case')}"
            for _, found in (gap.worse, gap.better)
        )
        text = (
            f"{measure.words.full}: {name} is rated worse where {gap.column} is {quoted(gap.worse[0])}, with "
            f"{worse}, than where it is {quoted(gap.better[0])}, with {better}."
        )
        text += " No rater saw both groups, so the gap could be one between raters." * (not gap.same_raters)
        text += " The ratings are of earlier answers." * bool(panel.outdated(gap.model))
        yield _finding("caution", text, name, "Read that group’s answers, and set criteria for each group.")


def reliability(panel: PanelResults) -> Iterator[Finding]:
    ratings = panel.ratings
    found = {
        question.title: quality_checks.agreement_on(ratings, question) for question in panel.rubric.measured
    }
    if not any(each.alpha.n for each in found.values()):
        yield _finding("caution", "No item has been rated by two raters, so their agreement is unknown.")
    for title, each in found.items():
        if each.alpha.n:
            figure = f"Alpha is {shown_estimate(each.alpha, 'index')}. " if each.alpha.defined else ""
            weak = each.alpha.below(TENTATIVE)
            advice = "Go through the disputed items together." * weak
            yield _finding("caution" if weak else "note", f"{title}: {figure}{each.reading}", advice=advice)
    for one in quality_checks.conduct(ratings):
        name = one.rater.name
        if one.rater.left_out:
            yield _finding("caution", f"{name}’s ratings are left out of the figures: {one.rater.left_out}")
            continue
        if one.leans and one.leaning:
            question, offset = one.leaning
            gap = figure_of(offset, ratings.measures[question.key].unit, gap=True)
            habit = "harsher" if one.leans < 0 else "more generous"
            text = f"{name} is {habit} than the panel on {quoted(question.title)}: {gap}."
            yield _finding("note", f"{text} Comparisons between models allow for this.")
        if one.hasty:
            text = (
                f"{name} usually took {one.seconds:.1f} seconds an item, which may be too little to read it."
            )
            yield _finding("caution", text, advice="Ask how they worked, before leaving their ratings out.")
        if one.misses_checks:
            text = f"{name} passed only {one.passed} of {counted(one.checks.n, 'check item')}."
            yield _finding(
                "caution", text, advice="Ask how they read the guidance, before leaving their ratings out."
            )
    if open_ := sum(not each.settled for each in quality_checks.disputes(ratings)):
        yield _finding("note", f"The raters are far apart on {counted(open_, 'item')}, not yet settled.")


def against_score(panel: PanelResults) -> Iterator[Finding]:
    for question in [each for each in panel.rubric.measured if each.kind != "preference"][:1]:
        for model in panel.ratings.models:
            if (found := panel.against_score(question, model)) and found[0].above(_OFTEN_AT_ODDS):
                differ, only_score, only_raters = found
                yield _finding(
                    "caution",
                    f"The automatic score and the raters differ on {shown_estimate(differ, 'share')} of "
                    f"{panel.names[model]}’s answers: {only_score:,} scored right were rated poor, "
                    f"and {only_raters:,} scored wrong were rated good.",
                    panel.names[model],
                    "Check the true outcomes of these cases, and what the score leaves out.",
                )


def left_out(panel: PanelResults) -> Iterator[Finding]:
    """The figures that leave out too many of the drawn cases to meet a criterion."""
    ratings, found = panel.ratings, dict[Message, dict[str, list[str]]]()
    for model in (model for model in ratings.models if not panel.outdated(model)):
        for key, measure in ratings.measures.items():
            if short := panel.coverage(key, model).shortfall():
                found.setdefault(short, {}).setdefault(panel.names[model], []).append(measure.words.title)
    alike: dict[tuple[Message, tuple[str, ...]], list[str]] = {}
    for short, by_model in found.items():
        for name, titles in by_model.items():
            alike.setdefault((short, tuple(titles)), []).append(name)
    said = []
    for (short, questions), names in list(alike.items())[:_MOST_SHORTFALLS]:
        whose = f" of {listed(names)}" * (len(names) < len(ratings.models))
        on = f" on {listed(map(quoted, questions))}" * (len(questions) < len(ratings.measures))
        said.append(f"The ratings{whose}{on} leave out {short}.")
    if said:
        said += ["Other figures leave out too many as well."] * (len(alike) > _MOST_SHORTFALLS)
        text = f"{' '.join(said)} Such figures do not speak for all cases, and meet no criterion on them."
        yield worded(BESIDE_VERDICT, "caution", text, page="rating")


def standing(panel: PanelResults) -> Iterator[Finding]:
    """How far the ratings speak for the study as it now is."""
    record, reasons = panel.ratings.record, dict[str, list[str]]()
    for model in panel.ratings.models:
        reasons.setdefault(panel.outdated(model), []).append(panel.names[model])
    for reason, names in reasons.items():
        if reason:
            text = (
                f"The ratings of {listed(names)} are of earlier answers, and count toward no criterion. "
                f"{reason}"
            )
            yield _finding("caution", text, advice="Start a new panel to rate the present answers.")
    if any(rating.answers for rating in record.current.values()):
        yield from left_out(panel)
    raters = [rater for rater in record.panel.raters if not rater.left_out]
    done, wanted = sum(map(record.done_by, raters)), sum(len(rater.queue) for rater in raters)
    if done < wanted:
        yield _finding(
            "note", f"{done:,} of {counted(wanted, 'rating')} are in, so the figures may still move."
        )


def of_panel(panel: PanelResults) -> Iterator[Finding]:
    yield from critical(panel)
    yield from standing(panel)
    for question in panel.rubric.measured:
        if text := verdict_on(panel, question.key):
            yield worded(TOPIC, "note", text, page="rating", measure=METRIC + question.key)
    yield from between_groups(panel)
    yield from against_score(panel)
    yield from reliability(panel)


def _not_rated(evaluation: Evaluation) -> Finding:
    start = "Rating has started, but no" if evaluation.panel else "No"
    text = f"{start} expert has rated the models’ answers."
    if evaluation.setup.review.reduced_from:  # It leaves out the panels that were set aside.
        text = "This copy holds no expert’s rating of the models’ answers."
    return worded("untested", "note", text, page="rating")


def of_aside(panel: SetAside) -> Finding:
    text = (
        f"The panel {quoted(panel.title)} was set aside with {counted(panel.ratings, 'rating')}, which "
        "count toward no figure or criterion here."
    )
    if panel.critical is not None and panel.critical_answers:
        each = listed((f"{count:,} of {name}" for name, count in panel.critical.items() if count), most=12)
        were = "was" if panel.critical_answers == 1 else "were"
        shared = "; some are the same answer" * (sum(panel.critical.values()) > panel.critical_answers)
        text += (
            f" In it, {counted(panel.critical_answers, 'answer')} {were} marked as critical ({each}{shared})."
        )
    elif panel.critical is not None:
        text += " In it, no answer was marked as critical."
    if panel.outdated:
        text += f" It rated earlier answers of {listed(panel.outdated)}."
    return worded(BESIDE_VERDICT, "caution", text, page="rating")


def with_set_aside(
    found: Sequence[Finding], evaluation: Evaluation, panels: Sequence[SetAside]
) -> list[Finding]:
    """Starting afresh must not hide what experts have said already."""
    if not panels:
        return list(found)
    untrue = _not_rated(evaluation)
    instead = replace(
        untrue, message=untyped("No expert’s ratings count here: those given so far were set aside.")
    )
    return [*(instead if each == untrue else each for each in found), *map(of_aside, panels)]


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """For the study's summary: what needs attention, and the result on the first question."""
    panel = evaluation.panel
    if panel is None or not any(rating.answers for rating in panel.ratings.record.current.values()):
        yield _not_rated(evaluation)
        return
    mark = "Simulated ratings. " * panel.ratings.record.simulated
    for each in evaluation.memo("panel findings", lambda: list(of_panel(panel))):
        first = each.measure == METRIC + panel.rubric.measured[0].key
        if first or each.level != "note":
            yield replace(
                each, message=untyped(mark * (not first) + each.text).with_severity(each.level), measure=None
            )
