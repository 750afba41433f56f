"""Why a model has no results on a set of cases, and whom its figures describe."""

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, quoted


@problem
def results_missing() -> str:
    return "The study is damaged: some of its results are missing. Ask for a new copy."


@note
def not_in_run() -> str:
    return "It was not part of this run."


@note
def rule_does_not_fit() -> str:
    return "It speaks of columns or outcomes that these cases do not have."


@note
def rule_not_stressed() -> str:
    return "A typed rule is not put to changed cases."


@note
def own_message(error: Private[str]) -> str:
    return "Its own message is left out." if error is None else f"Its own message was: {error}"


@problem
def answered_nothing(said: Message) -> str:
    return f"It could not answer any case. {said}"


@problem
def no_usable_answer() -> str:
    return "It gave no usable answer for any case."


@note
def no_decisions() -> str:
    return "It makes no decisions."


@problem
def other_file_does_not_fit(reason: Message) -> str:
    return f"Its file does not fit the study. {reason}"


@problem
def failed_under(scenario: str, reason: Message) -> str:
    return f"{scenario}: {reason}"


@caution
def attack_understates() -> str:
    return "The attack stops as soon as the model is fooled, so this figure understates the worst case."


@problem
def no_weights(column: str) -> str:
    return f"It lacks the sampling weights, {quoted(column)}."


@caution
def only_those_selected() -> str:
    return "It describes only those selected: most other cases have no outcome."


@caution
def outcomes_follow_selection(model: str, known: int, cases: int, selected: float, others: float) -> str:
    return (
        f"Outcomes are known for {shown(selected, 'share')} of the cases that {model} puts on one side, and "
        f"{shown(others, 'share')} of the rest. Rates of decisions use all {counted(cases, 'case')}. "
        f"The other figures describe only the {known:,} that were selected and so have an outcome."
    )


@note
def too_few_people() -> str:
    return "A report gives no figure on fewer than five people, or that would reveal one. The study shows it."


@note
def holds_small_groups() -> str:
    return "Includes fewer than five people from other groups, who could otherwise be singled out."


@note
def saw_the_outcomes() -> str:
    return "Its answers and these outcomes may not be independent, so other cases are needed to test it."
