"""Keeping a token in an address's query out of the study, which holds a mark in its place."""

import contextlib
import hashlib
import os
import re
from urllib.parse import urlsplit

from workbench.sdk.access import SERVICE, variable_for

_PLAIN = re.compile(r"(api-version|version|v|model|stage|format)=[^&]*", re.I)
"""Any other part of a query may be a secret, whatever it is called."""
_MARK = re.compile(r"(?<=[?&])hidden-([0-9a-f]{6})$")
_typed: dict[str, str] = {}


def without_secrets(address: str) -> str:
    """What is taken out is kept until this program ends."""
    start, _, query = address.strip().partition("#")[0].partition("?")
    parts = [each for each in query.split("&") if each]
    secret = "&".join(each for each in parts if not _PLAIN.fullmatch(each))
    if not secret or _MARK.search(address):
        return start + f"?{query}" * bool(query)
    # Enough to tell two queries apart, and far too little to give a token back.
    mark = f"hidden-{hashlib.sha256(secret.encode()).hexdigest()[:6]}"
    stored = f"{start}?{'&'.join([*filter(_PLAIN.fullmatch, parts), mark])}"
    _typed[stored] = secret
    return stored


def query_variable(stored: str) -> str:
    """Named after the server, so that a study cannot have it sent to another."""
    parts, mark = urlsplit(stored), _MARK.search(stored)
    return f"{variable_for(f'{parts.scheme}://{parts.netloc}', 'QUERY')}_{mark[1].upper() if mark else ''}"


def remember_secrets(stored: str) -> None:
    """In the system's keyring, where there is one."""
    if stored in _typed:
        with contextlib.suppress(Exception):
            import keyring

            keyring.set_password(SERVICE, stored, _typed[stored])


def with_secrets(stored: str) -> str | None:
    """The address to ask. None where this computer lacks what was taken out of it."""
    if not (mark := _MARK.search(stored)):
        return stored
    secret = _typed.get(stored) or os.environ.get(query_variable(stored))
    with contextlib.suppress(Exception):  # There is no keyring here, or it is locked.
        import keyring

        secret = secret or keyring.get_password(SERVICE, stored)
    return stored[: mark.start()] + secret if secret else None
