"""Rules' marks of many replies, as tables that can be kept, so that no reply is read twice."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa

import workbench
from workbench import paths, sdk
from workbench.domain import marks
from workbench.domain.cells import Keep
from workbench.domain.message import Message

FEWEST_REPLIES = 2_000
"""Fewer are marked within a second."""

M = TypeVar("M", sdk.Mark, marks.Mark)


@cache
def _rules() -> bytes:
    """Changes with any rule, even between releases."""
    own = Path(workbench.__file__).parent
    folders = paths.bundled("plugins") / "scorers", own / "domain", own / "sdk", own / "tasks"
    sources = sorted(chain.from_iterable(folder.rglob("*.py") for folder in folders))
    return hashlib.sha256(
        b"".join([workbench.__version__.encode(), *(each.read_bytes() for each in sources)])
    ).digest()


def _as_table(found: Sequence[M]) -> pa.Table:
    worded = cache(lambda reason, _: json.dumps(reason.stored() if isinstance(reason, Message) else reason))
    names = [name for name in type(found[0]).__dataclass_fields__ if name != "reason"]
    rest = ({name: getattr(each, name) for name in names} for each in found)
    return pa.table(
        {
            "mark": [json.dumps(each, default=lambda value: value.item()) for each in rest],
            "reason": [worded(each.reason, type(each.reason)) for each in found],
        }
    )


def _from_table(kind: type[M], table: pa.Table) -> list[M]:
    @cache
    def reason(cell: str) -> str:
        return said if isinstance(said := json.loads(cell), str) else Message.from_stored(said)

    @cache
    def mark(cell: str, why: str) -> M:
        given: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(cell).items()
        }
        return kind(**given, reason=reason(why))

    return list(map(mark, table["mark"].to_pylist(), table["reason"].to_pylist()))


def kept_marks(
    keep: Keep | None, kind: type[M], make: Callable[[], list[M]], *basis: Sequence[object]
) -> list[M]:
    """What `make` gives, which rests only on the built-in rules and `basis`, where the replies come first."""
    if keep is None or len(basis[0]) < FEWEST_REPLIES:
        return make()
    digest = hashlib.sha256(_rules() + kind.__module__.encode())
    parts: Iterable[object] = chain.from_iterable(basis)
    for each in parts:
        digest.update(repr(getattr(each, "__dict__", each)).encode(errors="backslashreplace") + b"\0")
    return _from_table(kind, keep(digest.hexdigest(), len(basis[0]), lambda: _as_table(make())))
