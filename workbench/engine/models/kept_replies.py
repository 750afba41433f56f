"""Replies from earlier runs that serve again, since the same model was asked the very same thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, Protocol

import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.frozen import content_key
from workbench.domain.language.conversation import Conversation
from workbench.domain.run import Kept, Run

_RUNS_SEARCHED = 10
_READ_FROM_REPLY = (columns.LABEL, columns.NUMBER, columns.CONFIDENCE, columns.ERROR)
_STAMPS = pa.schema({columns.REQUEST: pa.string(), columns.GIVEN: pa.float64()})


class Stored(Protocol):
    def rows_stored(self, key: str) -> int: ...

    def read(self, key: str) -> pa.Table: ...


class KeptReplies:
    """One model's. A request that is made twice has two replies, and each serves once. Failures never do."""

    def __init__(self, name: str, model: str, history: Sequence[Run], store: Stored) -> None:
        """`model` is a key for all that decides its replies, besides the request."""
        self._model = model
        self._rows: dict[str, list[tuple[pa.Table, int]]] = {}
        for run in history[-_RUNS_SEARCHED:]:
            found = defaultdict(list)
            keys = (e.replies or e.answers or e.partial for e in run.entries if e.model == name)
            for table in (store.read(key) for key in dict.fromkeys(keys) if key and store.rows_stored(key)):
                if {columns.REQUEST, columns.STATUS} <= set(table.column_names):
                    table = table.select(
                        [each for each in table.column_names if each not in _READ_FROM_REPLY]
                    )
                    cells = (table[each].to_pylist() for each in (columns.REQUEST, columns.STATUS))
                    for row, (request, status) in enumerate(zip(*cells, strict=True)):
                        if status not in (None, "failed"):
                            found[request].append((table, row))
            self._rows |= found
        self.any = bool(self._rows)

    def _requests(self, asked: Sequence[Conversation], repeated: bool) -> list[str]:
        return [content_key(self._model, each.to_json(), repeated) for each in asked]

    def lacking(self, asked: Sequence[Conversation], repeated: bool) -> int:
        wanted = Counter(self._requests(asked, repeated))
        return sum(max(count - len(self._rows.get(each, ())), 0) for each, count in wanted.items())

    def table(
        self, asked: Sequence[Conversation], repeated: bool, ask: Callable[[list[Conversation]], pa.Table]
    ) -> pa.Table:
        """A row for each request. `ask` is given those that have none yet."""
        requests, schemas = self._requests(asked, repeated), []
        rows: list[dict[str, Any]] = [{} for _ in requests]
        for place, request in enumerate(requests):
            if self._rows.get(request):
                table, row = self._rows[request].pop(0)
                rows[place] = table.slice(row, 1).to_pylist()[0]
                schemas.append(table.schema)
        if new := [place for place, found in enumerate(rows) if not found]:
            table, now = ask([asked[place] for place in new]), datetime.now(UTC).timestamp()
            if Answers(table).only_errors and not schemas:
                return table
            schemas.append(table.schema)
            for place, found in zip(new, table.to_pylist(), strict=True):
                rows[place] = found | {columns.REQUEST: requests[place], columns.GIVEN: now}
        return pa.Table.from_pylist(rows, pa.unify_schemas([*schemas, _STAMPS], promote_options="permissive"))


def given_before(began: datetime, tables: Iterable[pa.Table]) -> Kept | None:
    stamps = (table[columns.GIVEN].to_pylist() for table in tables if columns.GIVEN in table.column_names)
    earlier = [each for times in stamps for each in times if each and each < began.timestamp()]
    return Kept(replies=len(earlier), since=datetime.fromtimestamp(min(earlier), UTC)) if earlier else None
