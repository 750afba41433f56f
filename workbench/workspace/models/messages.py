"""What is said about adding and trying a model, a server, or a vendor's answers."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, good, note, problem
from workbench.domain.wording import amount, counted, listed, quoted, shortened


@problem
def password_in_address() -> str:
    return "The address holds a login, which would be stored in the study. Leave it out."


@problem
def file_not_found(path: Private[str]) -> str:
    return f"The model file {quoted(path)} was not found."


@problem
def no_server_model() -> str:
    return "Say which of the server's models to use."


@problem
def no_answer_column() -> str:
    return "Choose the column that holds the model's answers."


@problem
def outcome_as_answers(column: str) -> str:
    return f"{quoted(column)} is the true outcome, so it cannot also be a model's answers."


@problem
def bad_name(name: str) -> str:
    return f"A model cannot be named {quoted(name)}."


@problem
def name_taken(name: str) -> str:
    return f"Two models are named {quoted(name)}. Rename one of them."


@problem
def unknown_setting(model: str, setting: str, known: Sequence[str]) -> str:
    return f"{quoted(model)} has no setting {quoted(setting)}. It has: {listed(known) or 'none'}."


@problem
def not_a_choice(setting: str, choices: Sequence[str], typed: Private[str]) -> str:
    return f"{setting} must be {listed(choices, last='or')}, not {quoted(typed)}."


@problem
def below_minimum(setting: str, minimum: float) -> str:
    return f"{setting} must be at least {minimum:g}."


@problem
def above_maximum(setting: str, maximum: float) -> str:
    return f"{setting} must be at most {maximum:g}."


@note
def replied(reply: Private[str], to_greeting: bool) -> str:
    return f"It replied {quoted(reply and shortened(reply, 160))}{' to a greeting' * to_greeting}"


@problem
def no_usable_answer(cut_off: int) -> str:
    why = f" Of those replies, {cut_off:,} had been cut off before giving one." * bool(cut_off)
    return f"It gave no usable answer for any case tried.{why}"


@caution
def some_unanswered(count: int, tried: int, reason: Message) -> str:
    return f"It gave no answer for {count:,} of the {tried:,} cases tried. {reason}"


@note
def needs_cut_off(reason: Message) -> str:
    return f"{reason} Enter a cut-off to see its error rates."


@caution
def worse_than_chance() -> str:
    return "It ranks cases worse than a coin toss. Check the direction of its score."


@problem
def probes_need_run() -> str:
    return "Run the study first, since the probes come from its cases."


@problem
def probes_lack_columns() -> str:
    return "It now reads columns that the probes do not have."


@problem
def no_probe_answered() -> str:
    return "It answered none of them."


@caution
def probes_not_asked(model: str, reason: Message) -> str:
    return f"{model} could not be asked the probes. {reason}"


@problem
def rule_unsuited() -> str:
    return "A rule needs an outcome that is a class or a number."


@good
def connected(models: int) -> str:
    return f"Connected. It offers {counted(models, 'model')}."


@good
def greeted(model: str, seconds: float, reply: Private[str]) -> str:
    said = f": {quoted(shortened(reply, 80))}" if reply else "."
    return f"Connected. {model} answered in {seconds:.1f} seconds{said}"


@problem
def not_a_chat_model() -> str:
    return "The server answered, but not as a chat model does. Check the address."


@note
def most_calls(model: str, calls: int) -> str:
    return f"{model}: up to {counted(calls, 'call')}."


@note
def no_prices() -> str:
    return "No prices are entered."


@note
def likely_cost(price: float, cap: float | None) -> str:
    end = "." if cap is None else f"; it stops before passing {cap:g}."
    return f"At your prices that is likely to cost about {amount(price)}{end}"


@problem
def other_scale(column: str, returned: tuple[float, float], own: tuple[float, float]) -> str:
    return (
        f"The answers for {quoted(column)} run from {amount(returned[0])} to {amount(returned[1])}, but in "
        f"your cases from {amount(own[0])} to {amount(own[1])}. Ask for them on the same scale."
    )


@problem
def error_code(column: str, value: float, rows: int) -> str:
    return (
        f"{quoted(column)} is {value:g} in {counted(rows, 'row')}, far from all its "
        "other answers. That looks like an error code. Empty those cells, so that they count as "
        "unanswered."
    )


@problem
def opposite_direction(column: str) -> str:
    return (
        f"The answers for {quoted(column)} run the opposite way to those in your cases, even at the "
        "weakest strength. They may be the chance of the other outcome. Ask for them the same way round."
    )


@caution
def little_relation(column: str) -> str:
    return (
        f"Even at the weakest strength, {quoted(column)} bears little relation to the answers in your cases. "
        "Check that it is the right column, with the right ids."
    )


@problem
def images_not_exported() -> str:
    return "Stressed images cannot be exported."


@problem
def nothing_to_export() -> str:
    return "This scenario has no changed cases to send: it only changes the mix, attacks, or is off."


@problem
def no_id_column(file: str, column: str) -> str:
    return f"{quoted(file)} has no column {quoted(column)}. It must come back with the scores."


@problem
def repeated_id(file: str, id: Private[str]) -> str:
    return f"{quoted(file)} has the id {quoted(id)} more than once."


@problem
def answer_columns_missing(file: str, columns: Sequence[str]) -> str:
    return f"{quoted(file)} must hold the answers under the names {listed(map(quoted, columns))}."


@problem
def no_id_matches(file: str) -> str:
    return (
        f"No id in {quoted(file)} belongs to a scenario as it is now set. If a slider or the seed "
        "has changed since the export, put it back, or export again."
    )


@note
def answers_taken(
    model: str, answers: int, columns: Sequence[str], unanswered: int, absent_strengths: int, stray_rows: int
) -> str:
    parts = [
        (f"Took in {counted(answers, 'answer')} for {model}, from {listed(map(quoted, columns))}.", answers),
        (f"{unanswered:,} stressed cases have none yet, and count as unanswered.", unanswered),
        (
            f"{counted(absent_strengths, 'strength')} did not come back at all, and cannot be tested.",
            absent_strengths,
        ),
        (f"{stray_rows:,} rows match no stressed case.", stray_rows),
    ]
    return " ".join(part for part, count in parts if count)
