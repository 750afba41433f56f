"""What is said about adding, drafting and previewing scenarios."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.number_format import shown
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def drafter_failed(model: str, reason: Message) -> str:
    return f"{model} could not be asked. {reason}"


@problem
def nothing_drafted(model: str, reason: Message) -> str:
    return f"{model} wrote nothing new that could be used. {reason}"


@problem
def nothing_to_translate(language: str) -> str:
    return f"No case is left to translate into {language}."


@problem
def translation_without_question() -> str:
    return "The translation has no question."


@problem
def translation_options(count: int) -> str:
    return f"It needs {count} different options, in the original order."


@note
def last_reply(status: str, reply: Private[str]) -> str:
    return f"Its last reply was {status}{'.' if reply is None else f': {shortened(reply, 160)}'}"


@caution
def number_lost(number: Private[int]) -> str:
    which = "A number" if number is None else f"The number {number}"
    return f"{which} is missing from it, so the answer may no longer hold."


@caution
def other_language(language: str) -> str:
    return f"It does not seem to be in {language}."


@problem
def no_template_ticked() -> str:
    return "Tick the templates to save."


@problem
def has_no_strength(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} has no strength. Give its name alone."


@problem
def strength_out_of_range(scenario: str, strength: float) -> str:
    return f"The strength of {quoted(scenario)} must be from 0 to 1, not {strength:g}."


@note
def no_language_column() -> str:
    return "Choose the column that holds each case’s language."


@note
def no_further_requests(description: str) -> str:
    return f"No further request is needed. {description}"


@note
def requests_made(count: int, description: str) -> str:
    return f"{counted(count, 'request')} for each model. {description}"


@note
def traps_made(count: int, kinds: Sequence[str]) -> str:
    return f"{counted(count, 'trap')} for each model: {listed(map(str.lower, kinds))}."


@problem
def other_cases_lack_columns(file: str, columns: Sequence[str]) -> str:
    return f"{quoted(file)} lacks the columns {listed(map(quoted, columns))}."


@problem
def other_cases_unfit(file: str, reason: Message) -> str:
    return f"{quoted(file)} does not fit this study. {reason}"


@problem
def other_cases_have_a_design(file: str, column: str) -> str:
    return (
        f"In {quoted(file)}, {quoted(column)} seems to weight the rows, repeat a person or mark training "
        "rows. The cases lack that column, so it would be ignored. Review that file as a study of "
        "its own, or remove the column if it means none of these."
    )


@problem
def other_outcomes_differ(file: str, outcomes: Private[Sequence[str]]) -> str:
    return f"{quoted(file)} spells its outcomes differently: {listed(map(quoted, outcomes or ['…']))}."


@problem
def slot_needs_numbers(slot: str) -> str:
    return f"The slot {quoted(slot)} needs a formula, or numbers to run from and to, such as 2.5 or 1000."


@problem
def bad_word_list() -> str:
    return "Write each list of words on one line, such as “name: Amara, Daniel”."


@note
def attacking() -> str:
    return "Looking for changes that fool each model…"


@note
def asking_models() -> str:
    return "Asking the models…"


@note
def columns_move() -> str:
    return "Which columns move."


@note
def attack_on_request() -> str:
    return "An attack takes a moment, so it is previewed only when you ask."


@caution
def nothing_changes() -> str:
    return "No case changes, so this scenario tests nothing. Move a slider, or add a step."


@note
def cases_changed(tried: int, share: float) -> str:
    return f"Of {counted(tried, 'case')} tried, {shown(share, 'share')} have a changed value."


@note
def effective_cases(cases: float) -> str:
    return f"Weighted like this, the cases give as much evidence as {cases:,.0f} would."


@problem
def answers_none(model: str) -> str:
    return f"{model} cannot answer any of them."


@problem
def model_failed(model: str, reason: Message) -> str:
    return f"{model} failed. {reason}"


@note
def no_cut_off(model: str) -> str:
    return f"{model} has no cut-off, so it has no answer to change."


@note
def answers_changed(model: str, share: float) -> str:
    return f"{model} changes its answer on {shown(share, 'share')}."


@note
def not_attacked(model: str, reason: Message) -> str:
    return f"{model}: {reason}"


@note
def fooled(model: str, count: int, tried: int) -> str:
    return f"{model} is fooled on {count} of {tried}."


@note
def nothing_to_attack() -> str:
    return "No model here can be attacked. Saved answers cannot react."


@problem
def unknown_writer(names: Sequence[str]) -> str:
    choices = f"NAME is {listed(names, last='or')}" if names else "that needs a language model or a judge"
    return f"Say which model writes the questions, with --part writer=NAME: {choices}."


@note
def questions_stressed(count: int, remarks: Sequence[tuple[str, Message]]) -> str:
    return " ".join((f"{count:,} requests are ready.", *(f"{title}: {why}" for title, why in remarks)))
