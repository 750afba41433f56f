"""Why weak spots, important columns or doubtful outcomes could not be looked for."""

from workbench.domain.message import Message, note


@note
def reduced_copy() -> str:
    return "This is a reduced copy, which lacks the columns to search. See the full study."


@note
def no_outcomes() -> str:
    return "The cases have no true outcomes to mark the answers against."


@note
def no_columns() -> str:
    return "The cases have no input or group columns to describe a slice with."


@note
def too_few_to_search(fewest: int) -> str:
    return f"The search needs at least {fewest} cases with a true outcome."


@note
def too_few_units() -> str:
    return (
        "The cases come from too few separate people or sites to find a slice in some and check it in others."
    )


@note
def censored() -> str:
    return "Where follow-up can end early, a single case’s answer is neither right nor wrong."


@note
def not_markable() -> str:
    return "Its answers cannot be marked right or wrong."


@note
def not_shuffled() -> str:
    return "This run did not shuffle its columns. Run it again."


@note
def shuffled_answers_unusable(reason: Message) -> str:
    return f"Its answers to shuffled cases could not be used. {reason}"


@note
def no_answer_changed() -> str:
    return "No answer changed."


@note
def written_answers() -> str:
    return "This is not checked for written answers."


@note
def needs_chances() -> str:
    return "This needs a model that states its chances."


@note
def needs_second_chances() -> str:
    return "This needs a second opinion: another model that states its chances, or the simple methods."


@note
def needs_second_model() -> str:
    return "This needs a second opinion: another model, or the simple methods."


@note
def too_few_answered(fewest: int) -> str:
    return f"Fewer than {fewest} cases have both an outcome and answers."


@note
def predicted_exactly() -> str:
    return "Nearly every outcome is predicted exactly, so there is no ordinary miss to compare with."


@note
def weighted_sample() -> str:
    return "The test counts surprising outcomes, and a weighted sample may hold more of those by design."
