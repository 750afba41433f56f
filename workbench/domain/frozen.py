"""The base of everything that is saved as JSON, and the hash that keys stored results."""

import hashlib
import json
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from workbench.domain.message import is_stored_message


class Frozen(BaseModel):
    """A value that is checked when it is made, never changes, and can be stored as JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})


def without_messages(dumped: Any) -> Any:
    """Some JSON, less the fields that hold messages, so that rewording one changes no hash."""
    if isinstance(dumped, list):
        return [without_messages(each) for each in dumped]
    if not isinstance(dumped, dict):
        return dumped
    return {
        name: without_messages(value)
        for name, value in dumped.items()
        if not any(map(is_stored_message, value if isinstance(value, list) else [value]))
    }


def content_key(*parts: object) -> str:
    """The hash by which stored results are found again."""
    # Without defaults, so that a field added in a later version leaves the keys of old studies alone.
    text = json.dumps(
        parts,
        sort_keys=True,
        default=lambda part: without_messages(part.model_dump(mode="json", exclude_defaults=True)),
    )
    return hashlib.sha256(text.encode()).hexdigest()
