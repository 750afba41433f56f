"""What differs between kinds of task, behind one interface."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.answers import Answers
from workbench.domain.baseline_names import NAMES
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.marks import Aspect, Mark
from workbench.domain.sampling_weights import read_weights
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import TaskSetting, TaskTraits
from workbench.domain.time_order import TimeOrder, time_order
from workbench.domain.wording import quoted, shortened
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.glossary import Term, term
from workbench.tasks.metrics import Metric, Share
from workbench.tasks.plugin_scorers import scorer_metric
from workbench.tasks.scored import Rows, Scored

ROUNDING = 1e-6
"""A model's output can move by this share of its size with nothing but the other cases in its batch."""


class Task:
    """Creating one checks that the outcome column suits it, and raises InputError if not."""

    traits: ClassVar[TaskTraits]
    open_ended = False
    """Nothing marks an answer right or wrong, so ratings or a judge must."""
    unruled = False
    """No rule can mark these answers, though a judge or a person can."""
    logged = False
    """The marks are those of the log that the replies came from."""
    answer_key: AnswerKey | None = None
    """Where answers are written."""
    tags: Mapping[str, np.ndarray] = {}
    """The topic and the language of each request, where a scenario made them."""
    baselines: tuple[str, ...] = NAMES
    classes: tuple[str, ...] = ()
    main_choices: tuple[str, ...]
    gap_measures: tuple[str, ...]
    """The errors that are compared between groups."""
    chance_of = ""
    """What a model's stated chance is the chance of; empty where the task has no calibration."""
    tolerance = 0.0
    """How far a predicted number may move and still count as the same answer."""
    known_measures: tuple[tuple[object, ...], Mapping[str, Any]] = (), {}
    """What `results.measures` last made of it, after all that this rested on."""
    truth: np.ndarray
    known: np.ndarray

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        self.cases = cases
        self.setup = cases.setup
        self.weights = read_weights(cases.frame, cases.setup)
        self._scorers = [scorer for scorer in scorers if self.traits.takes_plugin(scorer.tasks)]

    @property
    def numeric(self) -> bool:
        return self.traits.numeric

    @property
    def language(self) -> bool:
        return self.traits.language

    def leave_out_uncounted(self) -> None:
        """Copies and trained-on cases lose their outcomes, so that nothing is learnt from them."""
        if (counted := self.cases.counted) is not None:
            self.truth = np.where(counted, self.truth, np.nan if self.numeric else -1)
            self.known = self.known & counted

    @cached_property
    def one_outcome(self) -> bool:
        """Every case has the same outcome, so a constant answer is perfect and no baseline means anything."""
        outcomes = self.truth[self.known]
        return bool(len(outcomes) and (outcomes == outcomes[0]).all())

    def setting(self, declared: TaskSetting) -> str:
        """What the user typed for one of `traits.settings`. Raises InputError while there is nothing."""
        if declared.name not in self.setup.task_settings:
            raise InputError(messages.setting_missing(declared.title, f"Or give {declared.flag}."))
        return self.setup.task_settings[declared.name]

    def strata(self) -> np.ndarray:
        """A code for each case's kind of outcome, which a sample keeps in proportion."""
        return np.zeros(len(self.cases), dtype=int)

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        """Read the answers to the cases in `rows`. Raises Unscorable."""
        raise NotImplementedError

    def remarked(self, scored: Scored, given: Mapping[Aspect, Mapping[int, Mark]]) -> Scored:
        """With a judge's or a person's marks laid over its own. Only written answers have marks."""
        return scored

    def fitted_for(self, measure: str, baseline: Scored, answers: Callable[[], Answers]) -> Scored:
        """The version of a baseline that is at its best on that measure."""
        return baseline

    def default_main(self, models: Sequence[Scored]) -> str:
        raise NotImplementedError

    def mistakes(self, scored: Scored) -> np.ndarray | None:
        """How badly each case was answered: 0 for right or unknown. None where nothing is decided."""
        raise NotImplementedError

    def flips(self, before: np.ndarray, after: np.ndarray, *, any_move: bool = False) -> np.ndarray:
        """Where the answer has changed. `any_move` allows no tolerance."""
        return before != after

    def cell(self, scored: Scored, row: int) -> str:
        """One answer, for a table."""
        raise NotImplementedError

    def no_answer(self, scored: Scored, row: int) -> str:
        """For a table, in place of an answer that is missing."""
        return "no answer"

    def _metrics(self) -> list[Metric]:
        raise NotImplementedError

    @cached_property
    def time_order(self) -> TimeOrder | None:
        """A file of questions is in order of topic, if of anything, so there only dates tell."""
        return time_order(self.cases, by_rows=not self.language)

    def design(self, rows: Rows) -> Design:
        return Design(self.weights, self.cases.units, sampled=self.weights is not None).take(rows)

    @property
    def favourable(self) -> str | None:
        """The decision that benefits the person, where the study has one."""
        return None

    def words(self, name: str) -> Term:
        naming, favourable = self.setup.naming, "the favourable decision"
        if self.favourable is not None:
            favourable = quoted(shortened(naming.decision(self.favourable), 30))
        return term(
            name,
            positive=quoted(shortened(naming.outcome(self.setup.positive or ""), 30)),
            called=quoted(shortened(naming.decision(self.setup.positive or ""), 30)),
            favourable=favourable,
            reference="the reference group" if self.setup.names_a_reference else "the best-treated group",
        )

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        failed = Share(
            name="failed_share",
            words=self.words("failed_share"),
            value=lambda s: ~s.answered,
            among=lambda s: s.known,
            better=-1,
            needs="",
            paired=False,
        )
        found = {metric.name: metric for metric in self._metrics()}
        found.setdefault(failed.name, failed)
        for scorer in self._scorers:
            found.setdefault(scorer.name, scorer_metric(scorer, self.truth[self.known][:20], self.classes))
        return found
