"""What is said about a panel, its packets, imported ratings and judges."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def no_panel() -> str:
    return "This study has no rating panel."


@problem
def panel_frozen() -> str:
    return "Rating has started, so the rubric and the answers are frozen."


@problem
def unnamed_rater() -> str:
    return "Give the rater a name."


@problem
def rater_name_taken(name: str) -> str:
    return f"Another rater is already named {quoted(name)}."


@problem
def nothing_selected() -> str:
    return "No cases are selected. Select some under Results, Explore, or pick them otherwise."


@problem
def disagreement_needs_two() -> str:
    return "It takes two models to disagree. Add another, or pick the cases otherwise."


@problem
def no_strata_column() -> str:
    return "Choose the column whose groups should get equal numbers of cases."


@problem
def other_strata(column: str) -> str:
    return f"This panel draws by {quoted(column)}, and cannot draw by another column too."


@problem
def study_changed(reason: Message) -> str:
    return f"The study has changed since this panel started. {reason} Start a new panel instead."


@problem
def too_many_strata(column: str | None, cases: int) -> str:
    return f"{quoted(column)} has too many groups for {counted(cases, 'case')}. Draw more."


@problem
def no_cases_left(how: Message, more: bool) -> str:
    return f"There are no {'more ' * more}cases to pick {how}."


@problem
def nothing_to_rate() -> str:
    return "The models gave no answers to these cases, or only the same ones, so there is nothing to rate."


@problem
def rating_needs_run() -> str:
    return "Run the study on all its cases first, so that raters see the models’ present answers."


@problem
def no_measured_question() -> str:
    return "Add a question that is answered by choosing, such as a scale."


@problem
def no_rated_model() -> str:
    return "Choose at least one model whose answers are to be rated."


@problem
def preference_needs_two() -> str:
    return "A side-by-side question needs two models. Add one, or remove the question."


@problem
def no_raters() -> str:
    return "Add at least one rater."


@problem
def check_item_gone() -> str:
    return "A check item is about a case that the study no longer has. Remove it."


@note
def from_selection(selection: Private[str]) -> str:
    return "from a selection" if selection is None else f"where {selection}"


@note
def from_disagreements() -> str:
    return "where the models disagree"


@note
def at_random(equal_by: str | None) -> str:
    return "at random" if equal_by is None else f"at random, in equal numbers by {equal_by}"


@note
def round_drawn(cases: int, random: bool, how: Message) -> str:
    return f"{counted(cases, 'case')} {'drawn' if random else 'picked'} {how}"


@note
def round_piloted(cases: int, version: int) -> str:
    return f"{counted(cases, 'case')} for a pilot{f' of version {version}' * (version > 1)}, in no figure"


@note
def round_answered_late(cases: int) -> str:
    return f"{counted(cases, 'drawn case')} that a model answered only in a later run"


@note
def round_of_stratum(name: str, cases: Message) -> str:
    return f"{name}: {cases}"


@problem
def overruling_unsigned() -> str:
    return "To overrule a critical mark, give your name and a reason."


@problem
def last_rater() -> str:
    return "A panel needs a rater. Add another first."


@problem
def import_in_pilot() -> str:
    return "The panel is in its pilot. Start rating before you import."


@problem
def ratings_draw_unstated(file: str) -> str:
    return (
        f"{quoted(file)} rates only some of the cases. Say how they were chosen: --ratings-drawn random, or "
        "a name for them, such as --ratings-drawn 'High risk'."
    )


@problem
def ratings_direction_unstated(question: str, answers: Sequence[str]) -> str:
    return (
        f"Say which answer to {quoted(question)} is good ({listed(map(quoted, answers), last='or')}), "
        "with --ratings-good QUESTION=ANSWER, or which is critical, with --ratings-critical QUESTION=ANSWER."
    )


@problem
def choices_name_the_loser(question: str) -> str:
    return (
        f"{quoted(question)} seems to name the worse answer. Side by side, each choice must name the better "
        "one: swap the choices, and rename the column."
    )


@problem
def sides_unequal(side: str, model: str, first: int, count: int) -> str:
    return (
        f"The raters favour answer {side} whichever model gave it, and {model} was answer A in {first:,} "
        f"of {count:,} comparisons. The win rates would be partly those of the side. Import equal numbers "
        "of each order, or rate again with the sides shuffled."
    )


@problem
def two_scales(question: str, whose: str) -> str:
    return (
        f"For {quoted(question)}, one {whose}’s ratings stop at 5 and another’s run past it. Put them on one "
        "scale. If they are, import the file in the window, and give the scale’s ends."
    )


@problem
def other_replies_rated(column: str, other: int, rows: int) -> str:
    return (
        f"In {other:,} of {counted(rows, 'row')}, {quoted(column)} is not the reply that the study holds, so "
        "the ratings are of other answers. Add those answers as a model. If the column holds something "
        "else, rename it."
    )


@problem
def not_drawn_at_random(column: str) -> str:
    return (
        f"The rated cases differ from the rest in {quoted(column)} by far more than a random draw would. "
        "Import them as picked cases, under a name of their own, or rate a random sample."
    )


@problem
def no_such_rating(question: str, answer: str, offered: Sequence[str]) -> str:
    return f"{quoted(f'{question}={answer}')} is not among the ratings: {listed(offered, most=20)}."


@note
def question_read_as(description: str, high_is_good: bool) -> str:
    return description + " High, yes or that category is the bad end." * (not high_is_good)


@note
def round_imported(cases: int, file: str, random: bool) -> str:
    return f"{counted(cases, 'case')} from {file}, {'said to be' if random else 'not'} drawn at random"


@problem
def models_gone(models: Sequence[str]) -> str:
    return f"{listed(models)} is gone."


@caution
def few_readers(language: Private[str], cases: int, readers: int, wanted: int) -> str:
    alone = " Agreement cannot be measured there, and nobody checks that rater’s judgement." * (readers == 1)
    return (
        f"Only {counted(readers, 'rater reads', 'raters read')} {quoted(language)}, so its "
        f"{counted(cases, 'case')} will be seen by {readers:,}, not {wanted:,}.{alone}"
    )


@problem
def unknown_rater() -> str:
    return "That rater is not on this panel."


@problem
def panel_simulated() -> str:
    return "This panel’s ratings are simulated. Start a new panel for people to rate."


@problem
def panel_switched() -> str:
    return "That was not saved, since the study has turned to another panel."


@problem
def page_not_ratings(file: str) -> str:
    return (
        f"{quoted(file)} is the page that was sent out, and holds no ratings. "
        "Ask the rater for the file that the page saves."
    )


@problem
def earlier_panel(file: str, panel: str) -> str:
    return (
        f"{quoted(file)} belongs to the earlier panel {quoted(panel)}. "
        "Go back to that panel, under More, and merge it there."
    )


@problem
def rating_not_started() -> str:
    return "Rating has not started."


@caution
def answers_name_model(answers: int, examples: Private[Sequence[str]]) -> str:
    words = listed(dict.fromkeys(quoted(shortened(each, 40)) for each in examples or ["…"]), most=3)
    verb = "seems to name its" if answers == 1 else "seem to name their"
    return f"{counted(answers, 'answer')} {verb} own model ({words}). Raters see them as written."


@caution
def outcome_shown(column: str) -> str:
    return f"{quoted(column)} is the true outcome, which may sway raters’ own judgement."


@caution
def column_names_model(column: str) -> str:
    return f"{quoted(column)} seems to give away which model answered."


@caution
def guidance_names_model(name: str) -> str:
    return f"The panel’s name or guidance mentions {quoted(name)}, which is a model’s name."


@caution
def no_column_shown() -> str:
    return "Raters will see the answers alone, with nothing of the case."


@caution
def small_images(images: int) -> str:
    return f"{counted(images, 'image')} cannot be found unchanged, so only small copies are shown."


@problem
def import_needs_run() -> str:
    return "Run the study on all its cases first, so that the ratings have answers to refer to."


@problem
def import_needs_model() -> str:
    return "Add a model first, so that the ratings have answers to refer to."


@problem
def too_many_questions(count: int) -> str:
    return f"That would make {count:,} questions. Check which column names the question."


@problem
def question_not_asked(question: str, side_by_side: bool, asked: Sequence[str]) -> str:
    return (
        f"The panel asks no question {quoted(question)} "
        f"of {'two answers' if side_by_side else 'one answer'}; "
        f"it asks {listed(map(quoted, asked)) or 'none'}. "
        "Rename it in the file, or start a new panel for this file."
    )


@problem
def nothing_measurable() -> str:
    return "The ticked columns hold only free text, or only one answer, so nothing can be measured."


@problem
def question_differs(reason: Message, questions: Sequence[str]) -> str:
    return (
        f"{reason} If the file means something else by {listed(map(quoted, questions), last='or')} "
        "than the panel does, rename it there."
    )


@note
def ratings_found(ratings: int, questions: int, raters: int, cases: int, models: Sequence[str]) -> str:
    count = counted(ratings, "rating") + f" on {questions:,} questions," * (questions > 1)
    return f"{count} by {counted(raters, 'rater')}, on {counted(cases, 'case')}, of {listed(models)}."


@note
def example_rating(
    rater: str, rating: Private[str], where: Private[str], row: int, model: str, answer: Private[str]
) -> str:
    return (
        f"For example, {rater} gave {quoted(rating and shortened(rating, 40))} for {where or 'a case'}, "
        f"which is row {row:,} of the cases. There, {model} answered "
        f"{quoted(answer and shortened(answer, 120))}."
    )


@caution
def replaces_panel(simulated: bool, unrated: Sequence[str], dropped: Sequence[str]) -> str:
    what = "simulated panel" if simulated else "panel that is being set up"
    fates = (
        (unrated, "Criteria that depend on that will lack evidence."),
        (dropped, "The new panel will not ask that."),
    )
    return f"These ratings make a new panel, in place of the {what}." + "".join(
        f" No ticked column is titled {listed(map(quoted, titles), last='or')}. {fate}"
        for titles, fate in fates
        if titles
    )


@caution
def changes_ratings(ratings: int) -> str:
    return (
        f"This would change {counted(ratings, 'rating')} that raters of the same names have given "
        "already. If they are other people, rename them in the file."
    )


@problem
def answer_not_in_rubric(answer: Private[str], question: str) -> str:
    return (
        f"The panel’s rubric has no answer {quoted(answer)} to a question {quoted(question)}. "
        "Correct the file, or start a new panel for it."
    )


@problem
def import_outdated() -> str:
    return "The cases or answers have changed since this panel started. Start a new panel first."


@problem
def rated_two_ways(row: int, models: Sequence[str], rater: str) -> str:
    return (
        f"In row {row:,} of the cases, {listed(models)} gave the same "
        f"answer, which this panel rates once, but {rater} rates it in two ways. "
        "Keep one, or start a new panel for this file."
    )


@problem
def bad_scoring_model() -> str:
    return "Give the scoring model’s folder, or its name in the form owner/model."


@problem
def too_few_score_columns(least: int) -> str:
    return f"Choose the column of scores for at least {counted(least, 'model')}."


@problem
def score_column_shared() -> str:
    return "Each model’s answers need a column of scores of their own."


@problem
def no_scores(column: str, held: Private[str]) -> str:
    return f"{quoted(column)} holds no scores{'' if held is None else f': it has {held}'}."


@problem
def scores_off_scale(column: str, held: Private[str], low: float, high: float) -> str:
    return (
        f"{quoted(column)} holds {held or 'scores'}, outside the question’s scale from {low:g} to {high:g}. "
        "Correct those, or say that the judge has a scale of its own."
    )


@problem
def unnamed_judge() -> str:
    return "Give the judge a name, such as that of the model which made the scores."


@problem
def judge_needs_question() -> str:
    return "Choose the question that the judge is to answer."


@problem
def scale_needs_question() -> str:
    return "Choose the raters’ question whose scale the judge uses."


@problem
def side_by_side_needs_two() -> str:
    return "A side-by-side question needs two models."


@problem
def judge_name_taken(name: str) -> str:
    return f"Another judge is already named {quoted(name)}."


@problem
def judge_changed(judge: str) -> str:
    return f"The judge {quoted(judge)} has been changed or removed."


@problem
def nothing_to_score(judge: str) -> str:
    return f"{judge} has no more answers to score."


@problem
def judge_unusable(judge: str, reason: Message) -> str:
    return f"{judge} cannot be used. {reason}"


@problem
def judge_files_changed(judge: str) -> str:
    return f"The files of {judge} have changed since it began. Add it again, as a new judge."


@problem
def judge_stopped(judge: str, reason: Message) -> str:
    return f"The judge {judge} stopped. {reason}"


@note
def judge_calls(judge: str, calls: int, pairs: bool) -> str:
    return f"{judge} will be asked {counted(calls, 'time')}.{' Each pair is shown in both orders.' * pairs}"


@note
def judge_reads(columns: Sequence[str], address: str | None, cap: float | None) -> str:
    what = listed((*map(quoted, columns), "the models’ answers"), most=12)
    where = "stay on this computer" if address is None else f"will be sent to {address}"
    if cap is not None:
        where += f". It stops before spending more than {cap:g}"
    elif address is not None:
        where += ". It has no spending cap; you can set one under Edit"
    return f"What it reads is {what}, which {where}."


@problem
def no_reply() -> str:
    return "It gave no reply."


@problem
def no_score() -> str:
    return "It gave no score."


@problem
def failed_throughout(reason: Message) -> str:
    return shortened(reason, 300)
