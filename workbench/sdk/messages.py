"""What the SDK says about models and servers."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened

LEFT_OUT = "(left out, because it may quote a case)"


@caution
def plugin_words(text: Private[str]) -> str:
    return LEFT_OUT if text is None else text


@problem
def not_text(type_name: str) -> str:
    return f"It gave {type_name} where text was expected."


@caution
def no_chat_format() -> str:
    return "It has no chat format, so it may continue the prompt rather than answer it."


@problem
def chat_format_refuses(said: Private[str]) -> str:
    return f"Its chat format refuses the case: {said or LEFT_OUT}"


@problem
def case_too_long(size: int, room: int) -> str:
    return f"The case has {size:,} tokens, and it can read {room:,}."


@note
def outputs_normalised(single: bool) -> str:
    method = "a sigmoid" if single else "softmax"
    return f"Its outputs are not probabilities, so they were turned into them with {method}."


@problem
def torch_needs_table() -> str:
    return "A torch model of texts or images needs a Python file with a function predict."


@problem
def too_many_outputs(count: int, gives: str) -> str:
    return (
        f"The model gives {count} numbers for each case, which cannot be {gives}. "
        "Change what its answers are in its settings."
    )


@problem
def outputs_unlike_classes(count: int, classes: int) -> str:
    return (
        f"The model gives {counted(count, 'number')} for each case, which does not fit "
        f"the {classes} named as its classes. Check them with the model's team."
    )


@problem
def unknown_width() -> str:
    return "It does not say how many columns it takes."


@problem
def torch_not_runnable(reason: Message) -> str:
    return (
        "This torch model could not be run on a table of numbers. Name its columns, or ask its team for "
        f"a Python file with a function predict. ({reason})"
    )


@problem
def whole_outputs() -> str:
    return "It gives whole numbers, not probabilities, logits or quantities."


@problem
def incomplete_address() -> str:
    return "This is not a complete address, such as http://127.0.0.1:11434."


@problem
def secret_in_address() -> str:
    return "Take any name, password or key out of the address: it is saved in the study."


@problem
def malformed_header() -> str:
    return "Write each extra header on a line of its own, in the form Name: value."


@problem
def unsendable_key() -> str:
    return "The key or a header holds a character that cannot be sent. Copy it again."


@problem
def no_keyring(key_variable: Private[str], headers_variable: Private[str]) -> str:
    return (
        "This computer has no keyring in which to keep the key safe. Put the key in the environment "
        f"variable {key_variable or '…'}, and any headers in {headers_variable or '…'}, "
        "then start the program again."
    )


@problem
def no_offset() -> str:
    return "The case has no usable value in the column from which the model starts."


def _categories_unrecorded(what: str, other_way: str = "") -> str:
    return (
        f"This model takes categories, but does not record {what}, so its answers would be wrong. Ask its "
        f"team to save it {other_way}as a pipeline that includes the encoding of the categories."
    )


@problem
def categories_unnamed() -> str:
    return _categories_unrecorded("their names", "with XGBoost 3.1 or later, or ")


@problem
def categories_unplaced() -> str:
    return _categories_unrecorded("which columns hold them")


@problem
def several_outcomes(count: int | None = None) -> str:
    return (
        f"This model predicts {count or 'several'} things for each case, and a study has one outcome. "
        "Ask its team for a model of that outcome alone."
    )


@note
def best_rounds_used(rounds: int) -> str:
    return f"Its first {rounds} rounds are used: those that did best in training."


@problem
def words_in_number_column(column: str, example: Private[str]) -> str:
    return (
        f"The model takes only numbers for {quoted(column)}, but that column holds "
        f"{'words' if example is None else quoted(example)}. Ask its team for the cases as they prepare "
        "them, or for a model that includes the preparation."
    )


@problem
def not_a_model(type_name: str) -> str:
    return (
        f"This is a {type_name}, not a model that makes predictions. "
        "Ask the model's team for the trained model."
    )


@problem
def only_clusters(type_name: str) -> str:
    return (
        f"This is a {type_name}, which sorts cases into clusters and predicts no outcome. "
        "Ask the model's team for the model that does."
    )


@problem
def untrained() -> str:
    return "This model has not been trained. Ask its team for the trained one."


@caution
def score_unused() -> str:
    return (
        "It gives a score beside each class, which was not used because its meaning is not known. "
        "The model's settings can say what it is."
    )


@problem
def answers_begin(start: Private[str]) -> str:
    return f"They begin {quoted(start)}."


@problem
def no_list_of_answers() -> str:
    return "It gave no list with an answer for each case."


@problem
def numbers_unlike_classes(classes: int) -> str:
    return f"It has {classes} classes, but not one number for each."


@problem
def not_chances() -> str:
    return "It gave several numbers per case, which are not chances that add up to 1."


@problem
def unknown_fields(names: Private[Sequence[str]]) -> str:
    return (
        f"It gave the fields {listed(map(quoted, names))}."
        if names is not None
        else "It gave unknown fields."
    )


@problem
def miscounted_answers(answers: int, cases: int) -> str:
    return (
        f"The model gave {counted(answers, 'answer')} for {counted(cases, 'case')}. "
        "Ask its team to make it give exactly one for each."
    )


@problem
def unreadable_answers(detail: Message) -> str:
    return (
        f"The model's answers could not be understood. {detail} Ask its team to make it give each case "
        "a class, a number, or a probability for every class."
    )


@problem
def unreadable_certificates() -> str:
    return "The file that SSL_CERT_FILE names holds no certificate that can be read."


@problem
def unusable_proxy() -> str:
    return "This computer’s proxy setting cannot be used. It must be an HTTP proxy."


def _server(host: str | None) -> str:
    return "The server" if host is None else f"The server at {host}"


def _it_said(said: str | None) -> str:
    return f" It said: {quoted(shortened(said, 160))}" if said else ""


@problem
def timed_out(host: Private[str], seconds: float) -> str:
    return f"{_server(host)} did not answer in {seconds:g} seconds."


@problem
def broke_off(host: Private[str]) -> str:
    return f"{_server(host)} broke off its reply."


@problem
def untrusted_certificate(host: Private[str]) -> str:
    return (
        f"{_server(host)} has a certificate that is not trusted here, so nothing was sent. Ask for "
        "your company’s certificate to be installed, or name its file in the variable SSL_CERT_FILE."
    )


@problem
def server_unreachable(host: Private[str]) -> str:
    return f"{_server(host)} cannot be reached. Check the address, and that it is running."


@problem
def server_busy(host: Private[str], code: int, said: Private[str]) -> str:
    return f"{_server(host)} is busy or over its limit (code {code}). Run again later.{_it_said(said)}"


@problem
def out_of_credit(host: Private[str]) -> str:
    return f"{_server(host)} says that the account has no credit left. Add some, then run again."


@problem
def long_pause(host: Private[str], seconds: float) -> str:
    return f"{_server(host)} asks for a pause of {seconds:,.0f} seconds. Run again later."


@problem
def key_needed(host: Private[str], code: int, had_key: bool, variable: Private[str]) -> str:
    return (
        f"{_server(host)} {'does not accept the key' if had_key else 'asks for a key'} "
        f"(code {code}). Put one in the variable {variable or '…'} or, for a language model, "
        "enter it under Connection."
    )


@problem
def redirected(host: Private[str]) -> str:
    return f"{_server(host)} points to another address, which was not followed."


@problem
def reply_too_large(host: Private[str]) -> str:
    return f"{_server(host)} sent far too much to be a reply."


@problem
def no_model_list(host: Private[str]) -> str:
    return f"{_server(host)} gave no list of models. Type the model’s name."


@problem
def wrong_address_or_model(host: Private[str], code: int, said: Private[str]) -> str:
    return (
        f"{_server(host)} answered with code {code}. Check the address and the model’s name.{_it_said(said)}"
    )


@problem
def request_failed(host: Private[str], code: int, said: Private[str]) -> str:
    return f"{_server(host)} could not answer (code {code}).{_it_said(said)}"


@problem
def unreadable_reply(host: Private[str]) -> str:
    return f"{_server(host)} sent a reply that cannot be read."


@caution
def may_run_code() -> str:
    return "Opening it may run code on this computer."


@caution
def cases_sent_somewhere() -> str:
    return "The cases will be sent to this address."


@caution
def cases_stay(host: Private[str]) -> str:
    return f"The cases will be sent to a server on this computer{f' ({host})' if host else ''}."


@caution
def cases_leave(host: Private[str], encrypted: bool) -> str:
    how = "" if encrypted else ", without encryption"
    return f"The cases will leave this computer for {host or 'a server'}{how}."
