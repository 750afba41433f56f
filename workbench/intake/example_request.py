"""Reading an example of a web request, as it is pasted. Nothing in it is ever run."""

import base64
import json
import re
import shlex
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from workbench.domain.errors import InputError
from workbench.sdk import chatbot_messages as messages

_DATA = ("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--json", "--data-urlencode")
_AS_HEADER = {
    "-b": "Cookie",
    "--cookie": "Cookie",
    "-A": "User-Agent",
    "--user-agent": "User-Agent",
    "-e": "Referer",
    "--referer": "Referer",
}
_NEEDS_MORE = ("-F", "--form", "-T", "--upload-file", "-K", "--config", "-E", "--cert")
_UNUSED = (
    "-o",
    "--output",
    "-m",
    "--max-time",
    "--connect-timeout",
    "-w",
    "--write-out",
    "-x",
    "--proxy",
    "--retry",
    "--cacert",
)
_VALUED = {
    *_DATA,
    *_AS_HEADER,
    *_UNUSED,
    "-H",
    "--header",
    "-u",
    "--user",
    "-X",
    "--request",
    "--url",
    "--oauth2-bearer",
}
_OURS = re.compile(r"content-(type|length)|host|accept-encoding|connection|priority|sec-.*", re.I)
"""Headers that the sender makes, or that only describe a browser."""
_ADDRESS = re.compile(r"https?://[^\s'\"]+", re.I)
_VARIABLE = re.compile(r"\$\{?([A-Z][A-Z0-9_]{2,})\b")


@dataclass(frozen=True, repr=False)
class Example:
    address: str
    headers: dict[str, str]
    body: Any
    form: str
    """How the body is sent: json, form or query."""


def _words(command: str) -> list[str]:
    """As a shell would split them, for bash and for Windows' own."""
    if '^"' in command:
        command = re.sub(r"\^(.)", r"\1", re.sub(r"\^\r?\n", " ", command))
    command = re.sub(r"[\\`^][ \t]*\r?\n", " ", command)

    def plain(found: re.Match[str]) -> str:
        return shlex.quote(found[1].encode("latin-1", "backslashreplace").decode("unicode_escape"))

    return shlex.split(re.sub(r"(?<=\s)\$'((?:[^'\\]|\\.)*)'", plain, command, flags=re.S))


def _from_curl(command: str) -> tuple[str, list[str], str, bool]:
    address, headers, data, as_query = "", [], [], False
    words = iter(_words(command)[1:])
    for word in words:
        option, value = word, None
        if word.startswith("--") and "=" in word:
            option, value = word.split("=", 1)
        elif word[:2] in _VALUED and len(word) > 2:
            option, value = word[:2], word[2:]
        elif re.fullmatch(r"-[sSLkvifN]+[XHd]", word):
            option = f"-{word[-1]}"
        if option in ("|", ">", ";", "&&"):
            break
        value = (next(words, "") if option in _VALUED else "") if value is None else value
        method = option in ("-X", "--request")
        if option in _NEEDS_MORE or (option in _DATA and value.startswith("@")):
            raise InputError(messages.unsupported_option(f"{option} @" if option in _DATA else option))
        if method and value.upper() in ("PUT", "PATCH", "DELETE"):
            raise InputError(messages.unsupported_option(value.upper()))
        if option == "--data-urlencode":
            data.append("=".join(map(quote, value.split("=", 1))))
        elif option in _DATA:
            data.append(value)
        elif option in ("-H", "--header"):
            headers.append(value)
        elif option in _AS_HEADER:
            headers.append(f"{_AS_HEADER[option]}: {value}")
        elif option in ("-u", "--user"):
            headers.append(f"Authorization: Basic {base64.b64encode(value.encode()).decode()}")
        elif option == "--oauth2-bearer":
            headers.append(f"Authorization: Bearer {value}")
        elif option == "--url" or not option.startswith("-"):
            address = address or value or option
        as_query |= option in ("-G", "--get")
    return (
        address if "://" in address or not address else f"http://{address}",
        headers,
        "&".join(data),
        as_query,
    )


def _from_lines(text: str) -> tuple[str, list[str], str, bool]:
    """An address, any headers, and the JSON."""
    start = re.search(r"(?:^|\s)(?=\{(?!\{)|\[)", text)
    top, data = (text[: start.end()], text[start.end() :]) if start else (text, "")
    found = _ADDRESS.search(top)
    headers = [line for line in top.splitlines() if re.match(r"[\w-]+:\s", line)]
    return found[0] if found else "", headers, data, False


def read_example(text: str, address: str = "") -> Example:
    """From a curl command, or JSON. `address` serves where the text has none."""
    text = re.sub(r"^```\w*|```$|^\$ ", "", text.strip()).strip()
    if not re.search("[\"']", text):  # A word processor has curled them.
        text = text.translate(str.maketrans("“”‘’", "\"\"''"))
    try:
        own, lines, data, as_query = (_from_curl if re.match(r"curl(\.exe)?\s", text, re.I) else _from_lines)(
            text
        )
        address = own or address.strip()
        query = urlsplit(address).query
    except ValueError:
        raise InputError(messages.unreadable_example()) from None
    if not address or not (data or query):
        raise InputError(messages.unreadable_example())
    if variable := _VARIABLE.search(" ".join((address, *lines))):
        raise InputError(messages.unset_variable(variable[1]))
    pairs = (map(str.strip, line.split(":", 1)) for line in lines if ":" in line)
    headers = {name: value for name, value in pairs if not _OURS.fullmatch(name)}
    if not data or as_query:
        return Example(address.partition("?")[0], headers, dict(parse_qsl(f"{query}&{data}", True)), "query")
    if not data.lstrip().startswith(("{", "[")):
        return Example(address, headers, dict(parse_qsl(data, True)), "form")
    try:
        body = json.loads(re.sub(r"(:\s*)(\{\{question\}\})(?=\s*[,}])", r'\1"\2"', data), strict=False)
    except (ValueError, RecursionError):
        raise InputError(messages.not_json()) from None
    return Example(address, headers, body, "json")
