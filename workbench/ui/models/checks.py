"""Trying each model on a few cases in the background, so that problems show before a run."""

from PySide6.QtCore import QObject, Signal

from workbench.domain.frozen import content_key
from workbench.domain.setup import ModelSpec, Prices
from workbench.ui import messages
from workbench.ui.session import Session
from workbench.workspace.models.edit_models import Check, check_model


class Checks(QObject):
    updated = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._job_runner = session, session.job_runner()
        self._done: dict[str, Check] = {}
        self._current: tuple[str, ModelSpec] | None = None

    def _key(self, spec: ModelSpec) -> str:
        setup = self._session.setup
        roles = [(column.name, column.kind, column.role, column.group) for column in setup.columns]
        table = setup.cases and setup.cases.fingerprint
        return content_key(
            spec.but(name="", facts=None, look=None, prices=Prices(), current=False),
            table,
            roles,
            setup.task,
            setup.task_settings,
            setup.positive,
            setup.main_input,
            setup.asking,
        )

    def of(self, spec: ModelSpec) -> Check | None:
        """None while it is still being tried."""
        found = self._done.get(self._key(spec))
        return None if found and found.risk and self._session.study.trust(found.spec) else found

    def again(self, spec: ModelSpec) -> None:
        self._done.pop(self._key(spec), None)
        self.catch_up()
        self.updated.emit()

    def is_trying(self, spec: ModelSpec) -> bool:
        return self._current is not None and self._current[0] == self._key(spec)

    def give_up(self) -> None:
        if self._current:
            key, spec = self._current
            self._job_runner.cancel()
            self._finish(key, Check(spec, problem=messages.check_stopped()))

    def catch_up(self) -> None:
        session, setup = self._session, self._session.setup
        waiting = {self._key(spec): spec for spec in setup.models if self.of(spec) is None}
        if self._current and self._current[0] in waiting:
            return
        # Saved answers take no time, so they do not queue behind a slow model.
        previous, self._current = (
            self._current,
            min(waiting.items(), key=lambda pair: not pair[1].saved, default=None),
        )
        if self._current is None:
            self._job_runner.cancel()
            return
        key, spec = self._current
        gone = previous is not None and all(each.source != previous[1].source for each in setup.models)
        self._job_runner.start(
            lambda stop, _: check_model(session.study, setup, spec, session.opener, stop),
            lambda check: self._finish(key, check),
            interrupt=gone,
        )

    def _finish(self, key: str, check: Check) -> None:
        self._done[key], self._current = check, None
        self.catch_up()
        self.updated.emit()
