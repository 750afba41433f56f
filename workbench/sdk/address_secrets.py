"""Keeping a token in an address's path or query out of the study, which holds a mark in its place."""

import contextlib
import hashlib
import os
import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from workbench.paths import settings_folder
from workbench.sdk import _keyring
from workbench.sdk.access import origin_of, variable_for
from workbench.sdk.errors import ModelError

_PLAIN = re.compile(r"(api-version|version|v|model|stage|format)=[^&]*", re.I)
"""Any other part of a query may be a secret, whatever it is called."""
_MARK = re.compile(r"(?<=[?&/])hidden-([0-9a-f]{6})(?=$|[/?])")
_BEFORE_A_SECRET = re.compile(r"(api|access)?[-_]?(token|key|secret|auth|password|sig|(web)?hook)s?", re.I)
_TOKEN = re.compile(
    r"[=;]|^(sk|pk|hf|ghp|tok|token|key|secret)[-_]|[0-9a-f]{8}(-[0-9a-f]{4}){3}|[a-z0-9]{20}", re.I
)
_BEFORE_A_NAME = re.compile(r"(serving-)?endpoints?|models?|deployments?|versions?", re.I)
_OF_PROTOCOLS = re.compile(
    rf"|v?\d{{1,2}}|api|invocations|infer(ence)?|predict(ions?)?|score|{_BEFORE_A_NAME.pattern}", re.I
)
_KINDS_OF_SIGN = re.compile(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+")
_typed: dict[str, str] = {}
"""By the name of its variable."""


def _is_token(part: str, before: str) -> bool:
    """A name is words and a few numbers. A token is long, or keeps switching between kinds of sign."""
    words = re.findall(r"[A-Za-z0-9]{8,}", part)
    jumbled = any(
        len(runs := _KINDS_OF_SIGN.findall(word)) > max(4, len(word) / 4)
        or (len(word) >= 12 and any(len(run) > 8 and run.isdigit() for run in runs))
        for word in words
    )
    return bool(part and (jumbled or _TOKEN.search(part) or _BEFORE_A_SECRET.fullmatch(before)))


def _variable(address: str, digits: str) -> str:
    """Named after the server, so that a study cannot have it sent to another."""
    parts = urlsplit(address)
    return f"{variable_for(f'{parts.scheme}://{parts.netloc}', 'HIDDEN')}_{digits.upper()}"


def without_secrets(address: str) -> str:
    """What is taken out is kept until this program ends."""

    def hidden(secret: str) -> str:
        if _MARK.fullmatch(f"/{secret}", 1):
            return secret
        # Enough to tell two secrets apart, and far too little to give one back.
        digits = hashlib.sha256(secret.encode()).hexdigest()[:6]
        _typed[_variable(start, digits)] = secret
        return f"hidden-{digits}"

    start, _, query = address.strip().partition("#")[0].partition("?")
    steps = start.split("/")
    path = (
        hidden(part) if _is_token(part, steps[2 + n] * bool(n)) else part for n, part in enumerate(steps[3:])
    )
    kept = [each for each in query.split("&") if _PLAIN.fullmatch(each)]
    if secret := "&".join(each for each in query.split("&") if each and each not in kept):
        kept.append(hidden(secret))
    return "/".join([*steps[:3], *path]) + f"?{'&'.join(kept)}" * bool(kept)


def _kept_words() -> Path:
    return settings_folder() / "addresses"


def without_plain_words(stored: str) -> str:
    """A password of plain words looks like any other step of a path, so only a protocol's own steps stay.

    Most of the others are no secret, and a scheduled run needs them: they go in the user's settings.
    """

    def hidden(word: str) -> str:
        earlier = (each.name for each in _kept_words().glob(_variable(stored, "?" * 6)))
        # Not a hash, from which a word can be guessed.
        name = next(
            (each for each in earlier if _secret(each) == word), _variable(stored, secrets.token_hex(3))
        )
        _typed[name] = word
        with contextlib.suppress(OSError):
            _kept_words().mkdir(0o700, parents=True, exist_ok=True)
            (_kept_words() / name).write_text(word, "utf-8")
        return f"hidden-{name[-6:].lower()}"

    start, mark, query = stored.partition("?")
    try:
        origin_of(start)
    except ModelError:  # A plugin's own kind of address, or a mistake that is named later.
        return stored
    steps = start.split("/")
    for n, part in enumerate(steps[3:], 3):
        named = n > 3 and _BEFORE_A_NAME.fullmatch(steps[n - 1])
        if not (named or _OF_PROTOCOLS.fullmatch(part) or _MARK.fullmatch(f"/{part}", 1)):
            steps[n] = hidden(part)
    return "/".join(steps) + mark + query


def remember_secrets(stored: str) -> bool:
    """In the system's keyring. False where there are some, and it cannot keep them."""
    for digits in _MARK.findall(stored):
        if (name := _variable(stored, digits)) in _typed:
            try:
                _keyring.keep(name, _typed[name])
            except Exception:
                return False
    return True


def _secret(name: str) -> str | None:
    secret = _typed.get(name) or os.environ.get(name)
    with contextlib.suppress(OSError, ValueError):
        secret = secret or (_kept_words() / name).read_text("utf-8")
    with contextlib.suppress(Exception):  # There is no keyring here, or it is locked.
        secret = secret or _keyring.read(name)
    return secret


def with_secrets(stored: str) -> str:
    """The address to ask. What this computer lacks stays a mark."""
    if "://" not in stored:
        return stored
    return _MARK.sub(lambda mark: _secret(_variable(stored, mark[1])) or mark[0], stored)


def lacking_variable(address: str) -> str | None:
    """Where to put the first thing that `with_secrets` could not put back."""
    mark = _MARK.search(address) if "://" in address else None
    return _variable(address, mark[1]) if mark else None
