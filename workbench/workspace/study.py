"""The open study: the only mutable state in the program."""

import contextlib
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from workbench import paths
from workbench.domain.cases import Cases
from workbench.domain.cells import Cells
from workbench.domain.criterion import Criterion
from workbench.domain.errors import InputError
from workbench.domain.messages import weights_unsuited
from workbench.domain.rating.judges import Judges
from workbench.domain.rating.panel import METRIC, Panel, PanelRecord, Rating
from workbench.domain.run import Run
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup, TableRef
from workbench.domain.table import Table
from workbench.engine.models.opener import ModelOpener
from workbench.engine.run import plan
from workbench.registry import Registry, discover
from workbench.results.evaluation import Evaluation
from workbench.results.judges.assisted import assisted_scores
from workbench.results.judges.scores import judge_measures
from workbench.results.questions import after_marking, find_questions
from workbench.results.ratings.figures import Ratings
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.rating_scores import rating_scores
from workbench.sdk import Scorer
from workbench.storage import tables
from workbench.storage.study_file import SUFFIX, StudyFile
from workbench.workspace import effective_setup, messages
from workbench.workspace.criteria_record import on_record
from workbench.workspace.kept_tables import KeptTables
from workbench.workspace.overwriting import take_unfinished_answers
from workbench.workspace.trust import Trust

_MOST_UNDO = 100


def new_study_path(title: str) -> Path:
    """A free name in the user's folder of studies."""
    folder = paths.studies_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(messages.no_studies_folder(folder, error.strerror)) from error
    stem = paths.file_stem(title) or "Study"
    names = (folder / f"{stem}{f' {number}' if number > 1 else ''}{SUFFIX}" for number in range(1, 100_000))
    return next(name for name in names if not name.exists())


def _refuse_weights(*setups: Setup | None) -> None:
    """Ratings and judges' scores have sampling designs of their own, which know nothing of the weights."""
    for setup in setups:
        if setup and (column := setup.only("weight")):
            raise InputError(weights_unsuited(column))


class Study:
    """Each change is on disk before it takes effect. Other threads may read, and work on snapshots."""

    def __init__(self, file: StudyFile, registry: Registry | None = None) -> None:
        self.file = file
        try:
            self.setup = file.setting("setup", Setup)
            self.selection = file.setting("selection", Selection)
            self.runs = file.runs()
            self.judges = file.setting("judges", Judges)
            self.ratings = next(map(file.record_of, file.panels()[::-1]), None)
            """The panel in use. It is no part of the settings, so their undo never touches it."""
        except BaseException:
            file.close()
            raise
        self.registry = registry or discover()
        self.trust = Trust()
        self.in_memory: dict[str, Any] = {}
        self.opener = self.new_opener()
        self._past: list[Setup] = []
        self._future: list[Setup] = []
        self._lock = threading.RLock()
        self._cells: dict[str, Cells] = {}
        self._kept = KeptTables(file)
        self._cases: Cases | None = None
        self._evaluation: Evaluation | None = None
        self._rated: tuple[tuple[object, ...], Evaluation] | None = None
        self._aside: tuple[PanelRecord, ...] | None = None
        self.panel_lock = threading.RLock()
        """Held by whatever reads the panel in order to change it."""

    @classmethod
    def open(cls, path: Path, registry: Registry | None = None, *, writable: bool = True) -> Self:
        return cls(StudyFile(path, writable=writable), registry)

    @classmethod
    def create(cls, path: Path, registry: Registry | None = None) -> Self:
        return cls(StudyFile.create(path), registry)

    def new_opener(self) -> ModelOpener:
        """With a child process of its own, so that previews need not wait for a run."""
        return ModelOpener(
            self.registry,
            self.trust,
            self.in_memory,
            self.file.path.parent,
            lambda: self.setup.review.time_limit,
            knows_host=self.trust.knows_host,
        )

    def move_to(self, path: Path) -> None:
        """Goes on in that file, from the answers of any run that was cut short there. It is replaced."""
        take_unfinished_answers(path, self.file)
        self.file.move_to(path)

    def close(self) -> None:
        self.opener.close()
        self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def has_results_for(self, criterion: Criterion) -> bool:
        """Rating begins after a run, so a criterion on ratings is in advance until someone has rated."""
        if not (self.runs and criterion.metric.startswith(METRIC)):
            return bool(self.runs)
        record = self.ratings
        counted = record and any(record.items[each.item].drawn != "pilot" for each in record.history)
        return bool(counted or self.set_aside())

    def change(self, setup: Setup, *, undoable: bool = True) -> None:
        setup = on_record(self.setup, setup, self.has_results_for)
        if self.ratings or self.judges.judges:
            _refuse_weights(setup)
        if setup != self.setup:
            self.file.save(setup=setup)
            if undoable and self.setup.cases:
                self._past, self._future = [*self._past, self.setup][-_MOST_UNDO:], []
            self._adopt(setup)

    def _adopt(self, setup: Setup) -> None:
        """A selection that would now mean other cases is let go."""
        old, selection, self.setup = self.setup, self.selection, setup
        if (old.positive, old.outcome) != (setup.positive, setup.outcome):
            selection = selection.without("calibration")
        if old.cases != setup.cases:
            selection = selection.without("cases")
        if selection != self.selection:
            self.select(selection)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[Setup], other: list[Setup]) -> None:
        if source:
            setup = on_record(self.setup, source[-1], self.has_results_for)
            self.file.save(setup=setup)
            other.append(self.setup)
            source.pop()
            self._adopt(setup)

    def select(self, selection: Selection) -> None:
        self.selection = selection
        with contextlib.suppress(InputError):  # A study that cannot be written can still be explored.
            self.file.save(selection=selection)

    def keep(self, table: Table) -> TableRef:
        reference = tables.keep_table(self.file, table)
        with self._lock:
            self._cells.setdefault(reference.fingerprint, self._with_text(table.frame, reference))
        return reference

    def _with_text(self, read: pd.DataFrame, reference: TableRef) -> Cells:
        written = partial(tables.load_written, self.file, reference)
        return Cells(read, reference.rewritten, written, self._kept)

    def cells(self, reference: TableRef) -> Cells:
        if (found := self._cells.get(reference.fingerprint)) is None:
            read = tables.load_table(self.file, reference)
            found = self._cells[reference.fingerprint] = self._with_text(read, reference)
        return found

    def frame(self, reference: TableRef, setup: Setup | None = None) -> pd.DataFrame:
        """As the reader typed it, or as the roles in `setup` read it."""
        return self.cells(reference).frame(setup) if setup else self.cells(reference).read

    def cases(self, setup: Setup | None = None) -> Cases:
        setup = setup or self.setup
        if setup.cases is None:
            raise InputError(messages.no_cases())
        frame, known = self.frame(setup.cases, setup), self._cases
        same = known is not None and known.frame is frame
        cases = known.under(setup) if known and same else Cases(frame, setup, self.cells)
        if setup is self.setup:
            self._cases = cases
        return cases

    @property
    def run(self) -> Run | None:
        return effective_setup.renamed(self.runs[-1], self.setup) if self.runs else None

    @property
    def out_of_date(self) -> bool:
        return self.run is not None and not plan.is_current(self.run, self.setup)

    def record(self, run: Run) -> None:
        """Keep a finished run, and what it learnt about the models that the study still has."""
        setup = self.setup
        for ran in run.setup.models:
            for spec in setup.models:
                same_file = Path(spec.source).name == Path(ran.source).name
                if (spec.name, spec.loader, spec.settings) == (
                    ran.name,
                    ran.loader,
                    ran.settings,
                ) and same_file:
                    facts = run.facts.get(spec.name, spec.facts)
                    setup = setup.with_model(
                        spec.name, spec.but(source=ran.source, fingerprint=ran.fingerprint, facts=facts)
                    )
        self.file.save(run, setup=setup)
        if self.runs and self.runs[-1].setup.cases != run.setup.cases:
            self.select(self.selection.without("cases"))
        self.setup, self.runs = setup, [*self.runs, run]

    def keep_ratings(self, ratings: Sequence[Rating] = (), panel: Panel | None = None) -> None:
        """Add to the panel's history, and change the panel or turn to another, in one transaction."""
        _refuse_weights(self.setup, self.run.setup if self.run else None)
        with self.panel_lock:
            old = self.ratings
            now = panel or (old and old.panel)
            assert now
            self.file.save_panel(now.id, panel, ratings)
            same = old and old.panel.id == now.id
            self.ratings = (
                PanelRecord(now, (*old.history, *ratings)) if old and same else self.file.record_of(now)
            )
            self._aside = self._aside if same else None

    def set_aside(self) -> tuple[PanelRecord, ...]:
        """The panels that are not in use, and in which people have rated something."""
        with self.panel_lock:
            if self._aside is None:
                now = self.ratings and self.ratings.panel.id
                others = (self.file.record_of(each) for each in self.file.panels() if each.id != now)
                self._aside = tuple(
                    each
                    for each in others
                    if not each.simulated and any(rating.answers for rating in each.current.values())
                )
            return self._aside

    def keep_judges(self, judges: Judges) -> None:
        _refuse_weights(self.setup, self.run.setup if self.run else None)
        self.file.save(judges=judges)
        self.judges = judges

    def tidy(self) -> None:
        """Drop what no run and no step of undo needs, such as the batches of an abandoned run."""
        # Read afresh, since a program on another computer may have added to a shared file.
        setups = (self.file.setting("setup", Setup), self.setup, *self._past, *self._future)
        setups += tuple(panel.setup for panel in self.file.panels() if panel.setup)
        needed = {table.fingerprint for each in setups for table in each.tables}
        needed = needed.union(*(run.stored_keys() for run in self.file.runs()))
        needed |= {*map(tables.thumbnails_key, needed), *map(tables.written_key, needed)}
        for key in set(self.file.keys()) - needed - set(self._kept.in_use):
            if not key.startswith("panel:"):
                self.file.discard(key)

    def evaluation(self) -> Evaluation:
        """The latest results. Cut-offs, groups and ratings apply at once; the rest waits for the next run."""
        plain, record, judges = self.unrated(), self.ratings, self.judges
        record = record if record and record.panel.rubric.measured else None
        if record is None and not judges.judges:
            return plain
        with self._lock:
            if self._rated is None or self._rated[0] != (plain, record, judges):
                self._rated = (plain, record, judges), self.with_scores(plain, record, judges)
            return self._rated[1]

    def with_scores(self, plain: Evaluation, record: PanelRecord | None, judges: Judges) -> Evaluation:
        """A draft's questions are measures already, so that criteria can be set before anyone rates."""
        panel, frozen = None, record.panel.setup if record else None
        if record:
            cases = plain.without_copies(self.cases(frozen)) if frozen and frozen.cases else plain.cases
            panel = PanelResults(Ratings(record, cases, pooled=plain.setup.review.pooled), plain)
        extras = [*(rating_scores(panel) if panel else ()), *judge_measures(judges, plain, panel)]
        extras += assisted_scores(extras)
        given = plain.cases, plain.run, plain.read, plain.scorers, plain.tables
        return Evaluation(
            *given, extras=extras, panel=panel if frozen else None, finder=lambda _: plain.all_questions
        )

    def unrated(self) -> Evaluation:
        """The latest results without the panel's."""
        run, setup = self.run, self.setup
        if run is None:
            raise InputError(messages.not_run())
        setup = effective_setup.effective_setup(run, setup)
        with self._lock:
            known = self._evaluation
            same_run = known is not None and known.run == run
            if (
                known
                and same_run
                and known.setup != setup == known.setup.with_review(answers=setup.review.answers)
            ):
                known = self._evaluation = known.remarked(setup, after_marking)
            elif known is None or not same_run or known.setup != setup:
                given = self.file.read, self.registry.ready(Scorer), partial(self.frame, setup=setup)
                known = Evaluation(self.cases(setup), run, *given, finder=find_questions)
                self._evaluation = known
            return known
