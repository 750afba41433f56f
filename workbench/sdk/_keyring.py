"""Secrets of any length in the system's keyring. These raise whatever it does where it is absent or locked.

Windows holds 1,280 characters in an entry, and a signed token is often longer. Such a secret is kept in
parts, and its own entry says how many.
"""

import contextlib
import hashlib
import re

SERVICE = "Evaluation Workbench"
_LONGEST = 600
"""Some characters count twice."""
_IN_PARTS = re.compile(r"in (\d+) parts, (\w{12})")


def _parts(name: str, entry: str | None) -> list[str]:
    """Named after the secret too, so that a change which is cut short leaves the old one whole."""
    found = _IN_PARTS.fullmatch(entry or "")
    return [f"{name} {found[2]} {number}" for number in range(int(found[1]))] if found else []


def _delete(names: list[str]) -> None:
    import keyring

    for name in names:
        with contextlib.suppress(Exception):  # It was not there.
            keyring.delete_password(SERVICE, name)


def read(name: str) -> str | None:
    import keyring

    entry = keyring.get_password(SERVICE, name)
    pieces = [keyring.get_password(SERVICE, part) for part in _parts(name, entry)]
    return None if None in pieces else "".join(filter(None, pieces)) or entry


def keep(name: str, secret: str) -> None:
    import keyring

    old, entry = _parts(name, keyring.get_password(SERVICE, name)), secret
    if len(secret) > _LONGEST:
        pieces = [secret[start : start + _LONGEST] for start in range(0, len(secret), _LONGEST)]
        entry = f"in {len(pieces)} parts, {hashlib.sha256(secret.encode()).hexdigest()[:12]}"
        for part, piece in zip(_parts(name, entry), pieces, strict=True):
            keyring.set_password(SERVICE, part, piece)
    keyring.set_password(SERVICE, name, entry)
    _delete([part for part in old if part not in _parts(name, entry)])


def remove(name: str) -> None:
    import keyring

    _delete([*_parts(name, keyring.get_password(SERVICE, name)), name])
