"""One set of cases during a run. Its inputs are made only if some model has yet to answer them."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import Cancelled, InputError
from workbench.domain.language import prompts
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.run import AS_ASKED, CaseSet, Run, changes_key
from workbench.domain.setup import Scenario, TableRef
from workbench.engine.run import messages
from workbench.scenarios.case_sets import sample_rows
from workbench.scenarios.language import build_requests
from workbench.scenarios.language.own_questions import Tools
from workbench.scenarios.language.request_rows import Row, as_frame
from workbench.scenarios.stress import Stressed, Stresser
from workbench.sdk import Search, StepError
from workbench.sdk.errors import said_by
from workbench.tasks import task_for


class Store(Protocol):
    """Tables kept in parts under a key."""

    def rows_stored(self, key: str) -> int: ...

    def append(self, key: str, start: int, table: pa.Table) -> None: ...

    def read(self, key: str) -> pa.Table: ...

    def discard(self, key: str) -> None: ...


def language_requests(
    cases: Cases, scenario: LanguageScenario, tools: Tools | None = None, draw: int = 0
) -> list[Row]:
    """What a language scenario asks of these cases. Raises StepError where it does not suit them."""
    # Stressed questions are worth reading, and can be marked by hand, with no judge.
    if scenario.kind != "questions" and build_requests.uses_cases(scenario) and task_for(cases).open_ended:
        if scenario.kind == "memorisation":  # Twins cannot be marked, but reciting still can.
            return build_requests.requests(cases, scenario.but(columns={}))
        raise StepError(messages.needs_right_answers())
    return build_requests.requests(cases, scenario, tools, draw)


class SetBuilder:
    def __init__(
        self, case_set: CaseSet, stresser: Stresser, tables: Callable[[TableRef], pd.DataFrame], tools: Tools
    ) -> None:
        self._tools = tools
        self.case_set, self.stresser, self._tables = case_set, stresser, tables
        setup = stresser.cases.setup
        self.scenario = (
            setup.probe(case_set.scenario) if case_set.probe else setup.scenario(case_set.scenario)
        )
        self._requests: pd.DataFrame | None = None

    @cached_property
    def rows(self) -> np.ndarray:
        return sample_rows(self.stresser.cases, self.case_set.size)

    @cached_property
    def _stressed(self) -> Stressed:
        assert isinstance(self.scenario, Scenario)
        return self.stresser.apply(self.scenario, self.case_set.strength, self.rows)

    @property
    def frame(self) -> pd.DataFrame:
        if self._requests is not None:
            return self._requests
        if not isinstance(self.scenario, Scenario):
            return self.stresser.cases.frame
        if self.scenario.cases:
            other = self._tables(self.scenario.cases)
            return other.set_axis(-1 - np.arange(len(other)))
        return self._stressed.frame

    def _prepare_requests(self, scenario: LanguageScenario, store: Store) -> None:
        """They are stored, so that the study shows what was asked whatever a later version would draw."""
        key = changes_key(self.case_set)
        try:
            if not store.rows_stored(key):
                made = as_frame(
                    language_requests(self.stresser.cases, scenario, self._tools, self.case_set.draw)
                )
                store.append(key, 0, pa.Table.from_pandas(made, preserve_index=False))
        except (StepError, InputError) as error:
            self.case_set = self.case_set.but(failure=error.message, unfit=isinstance(error, StepError))
        except (ValueError, LookupError) as error:  # Settings that the window would not have accepted.
            self.case_set = self.case_set.but(failure=messages.settings_damaged(said_by(error)))
        else:
            self._requests = store.read(key).to_pandas()
            self.case_set = self.case_set.but(size=len(self._requests))

    def prepare(self, store: Store, earlier: Run | None) -> None:
        """Store which cases change and what each weighs, or note why the scenario cannot be applied."""
        chosen, key = self.case_set, changes_key(self.case_set)
        if isinstance(self.scenario, LanguageScenario):
            self._prepare_requests(self.scenario, store)
        if not isinstance(self.scenario, Scenario) or chosen.other:
            return
        same = [old for old in (earlier.sets if earlier else ()) if old.key == chosen.key and not old.failure]
        if same and store.rows_stored(key) == chosen.size:
            self.case_set = chosen.but(changed_columns=same[0].changed_columns)
            return
        try:
            changes, touched = (
                {"row": self.rows, "changed": self._stressed.changed},
                list(self._stressed.cells),
            )
            if self.stresser.cases.setup.traits.language:  # So that each reply is read beside what was asked.
                for name in set(touched) & set(prompts.columns_read(self.stresser.cases)):
                    cells = np.array(prompts.texts(self._stressed.frame[name]), dtype=object)
                    changes[AS_ASKED + name] = np.where(self._stressed.changed, cells, "")
            if (weights := self.stresser.weights(self.scenario, chosen.strength)) is not None:
                changes["weight"] = weights[self.rows]
            for each in self.stresser.steps(self.scenario) if chosen.attacked else ():
                touched += each.columns if isinstance(each.plugin, Search) else []
        except Cancelled:
            raise
        except (StepError, InputError) as error:
            self.case_set = chosen.but(failure=error.message, unfit=isinstance(error, StepError))
        except (Exception, SystemExit) as error:
            self.case_set = chosen.but(failure=messages.scenario_failed(said_by(error)))
        else:
            self.case_set = chosen.but(changed_columns=tuple(dict.fromkeys(touched)))
            store.discard(key)
            store.append(key, 0, pa.table(changes))
