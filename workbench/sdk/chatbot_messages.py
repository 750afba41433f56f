"""Why a chatbot cannot be asked."""

from workbench.domain.message import Private, problem


def _it_said(said: str | None) -> str:
    return f" It said: “{said[:300]}”" if said else ""


@problem
def not_json() -> str:
    return "The request’s body is not valid JSON. Paste the example again, whole."


@problem
def question_not_marked() -> str:
    return "Say where the question goes: choose its field, or write {{question}} there."


@problem
def wrong_address(host: Private[str], code: int, said: Private[str]) -> str:
    return f"{host or 'The server'} answered with code {code}. Check the address.{_it_said(said)}"


@problem
def no_reply_field(field: str, said: Private[str]) -> str:
    return f"The chatbot’s response held no reply{f' in “{field}”' * bool(field)}.{_it_said(said)}"


@problem
def unreadable_example() -> str:
    return "Paste a curl command, or the address followed by the request’s JSON."


@problem
def unsupported_option(option: str) -> str:
    return f"A request with {option} cannot be repeated here. Paste one that has its content written out."


@problem
def unset_variable(name: str) -> str:
    return f"The example uses the variable ${name}. Write its value in its place; a secret is not saved."


@problem
def reply_not_chosen(fields: Private[str]) -> str:
    return "Say which field of the response is the reply." + (f" It has: {fields}." if fields else "")


@problem
def secrets_not_kept() -> str:
    return (
        "This computer has no keyring, so the chatbot’s key lasts until the program closes. Then paste the "
        "request again under Connection."
    )


@problem
def not_tested() -> str:
    return "Send a test first, to see where its reply is."
