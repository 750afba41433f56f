"""What the tabs of the item audit have in common. Unlike the results, they work before any run."""

from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.domain.selection import Picked, Selection
from workbench.domain.wording import counted
from workbench.results.audit.items import ItemAudit
from workbench.ui.results.tab import Tab
from workbench.workspace import unexpected_errors
from workbench.workspace.audit import items


class ItemTab(Tab):
    def audit(self, work: Callable[[ItemAudit], Any], show: Callable[[Any], None]) -> None:
        study = self.session.study

        def shown(found: Any) -> None:
            self._cover("")
            show(found)

        if study.setup.cases is None:
            self._cover("Add the cases first. Each of them is an item of the test.")
            return
        if not self._patience.isActive():
            self._patience.start()
        self._job_runner.start(
            lambda *_: work(items.item_audit(study)),
            shown,
            lambda error: self._cover(unexpected_errors.message_for(error)),
        )

    def pick(self, rows: np.ndarray, why: str) -> None:
        """Exactly these items become the study's selection."""
        picked = Picked(
            rows=tuple(np.unique(rows).tolist()), wording=f"{counted(len(np.unique(rows)), 'item')} {why}"
        )
        self.session.select(Selection(clauses=(picked,) if len(rows) else ()))
