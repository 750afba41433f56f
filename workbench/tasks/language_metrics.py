"""The measures of written answers."""

import math
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals import means
from workbench.domain.estimate import Estimate
from workbench.domain.language.conversation import Reply
from workbench.domain.marks import Aspect
from workbench.domain.message import NO_MESSAGE, Message
from workbench.sdk import ReplyScorer
from workbench.tasks import marking, messages
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.glossary import Term
from workbench.tasks.marked_metrics import MarkedBrier, MarkedBrierPart, MarkedEce, MarkedShare
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import Rows, Scored, Unscorable
from workbench.tasks.task import Task

_TERMS = {"token_f1": "token F1", "rouge_l": "ROUGE-L"}
_JUDGED: dict[str, Aspect] = {"grounded_share": "grounded", "own_question_share": "own"}
_MISHAPS = {"cut_off_share": "cut off", "empty_share": "empty"}


@dataclass(frozen=True, kw_only=True, eq=False)
class Perplexity(Metric):
    """Each case counts equally, whatever its length: the geometric mean of the cases' own perplexities."""

    bounds: tuple[float, float] = (1, np.inf)

    def eligible(self, scored: Scored) -> np.ndarray:
        assert scored.prompt_loss is not None
        return np.isfinite(scored.prompt_loss)

    def _failures(self, rows: Rows, *models: Scored) -> Message:
        return messages.depends_on_tokenizer()

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        assert scored.prompt_loss is not None
        loss = means.mean(scored.prompt_loss[rows], scored.design.take(rows), bounds=(0, 700))
        value, low, high = (None if x is None else math.exp(x) for x in (loss.value, loss.low, loss.high))
        return replace(loss, value=value, low=low, high=high)


def _graded(key: AnswerKey, scorer: ReplyScorer) -> Metric:
    def apply(scored: Scored) -> tuple[np.ndarray, Message]:
        assert scored.reply is not None and scored.row is not None
        try:
            marks = [
                marking.mark(scorer, Reply(text), key.expected[row], key.asked[row]).value
                for text, row in zip(scored.reply, scored.row, strict=True)
            ]
        except Unscorable as error:
            return np.zeros(len(scored.row)), error.message
        return np.array(marks, dtype=float), NO_MESSAGE

    def result(scored: Scored) -> tuple[np.ndarray, Message]:
        return scored.memo(f"{scorer.name} result", apply)

    return Mean(
        name=scorer.name,
        words=Term(scorer.title, _TERMS.get(scorer.name, ""), scorer.explanation),
        unit="index",
        better=1 if scorer.higher_is_better else -1,
        needs="reply",
        value=lambda s: result(s)[0],
        problem=lambda s: result(s)[1],
        counts_failures=True,
        bounds=(0, 1),
    )


def _calibration(task: Task) -> list[Metric]:
    def squared_error(scored: Scored) -> np.ndarray:
        assert scored.chance is not None and scored.happened is not None
        return (scored.chance - scored.happened) ** 2

    def part(name: str, better: int) -> Metric:
        words = task.words(name)
        return MarkedBrierPart(
            name=name, words=words, needs="chance", unit="index", better=better, paired=False, per_group=False
        )

    return [
        MarkedBrier(
            name="brier",
            words=task.words("brier"),
            needs="chance",
            unit="index",
            better=-1,
            value=squared_error,
            bounds=(0, 1),
        ),
        MarkedEce(name="ece", words=task.words("ece"), needs="chance", better=-1, paired=False),
        part("miscalibration", -1),
        part("discrimination", 1),
    ]


def judged_metrics(task: Task) -> list[Metric]:
    """The share of replies that pass each of the judge's further questions."""

    def due(scored: Scored, aspect: Aspect) -> np.ndarray:
        """A blank reply is never put to the judge. It is unsure, or silence would pass."""
        if aspect not in scored.other_marks or scored.reply is None:
            return scored.known & False
        judged = scored.other_marks[aspect].by > 0
        blank = np.array([not marking.visible(each).strip() for each in scored.reply], dtype=bool)
        return judged | (blank & scored.present & judged.any())

    def metric(name: str, aspect: Aspect) -> Metric:
        return MarkedShare(
            name=name,
            words=task.words(name),
            value=lambda s: s.other_marks[aspect].yes,
            marks=lambda s: s.other_marks.get(aspect),
            among=lambda s: s.memo(f"due {aspect}", lambda each: due(each, aspect)),
            problem=lambda s: NO_MESSAGE if aspect in s.other_marks else messages.not_given(),
            needs="",
        )

    asks = task.setup.judge.asks if task.setup.judge else ()
    return [metric(name, aspect) for name, aspect in _JUDGED.items() if aspect in asks]


def language_metrics(task: Task, key: AnswerKey) -> list[Metric]:
    def counted(scored: Scored) -> np.ndarray:
        return scored.known if task.known.any() else scored.present

    def mishap(name: str, status: str | None) -> Metric:
        return Share(
            name=name,
            words=task.words(name),
            value=lambda s: np.asarray(s.status == status) if status else ~s.answered,
            among=counted,
            better=-1,
            needs="",
            paired=False,
            per_group=status is None,
        )

    code = task.setup.asking.run_code
    graded = [each for each in key.scorers.values() if each.graded and task.traits.takes_plugin(each.tasks)]
    return [
        MarkedShare(
            name="accuracy",
            words=task.words("pass_rate" if code else "accuracy"),
            value=lambda s: s.said(s.truth),
            counts_failures=True,
        ),
        *judged_metrics(task),
        *(_graded(key, each) for each in graded if task.known.any() and not code),
        *(_calibration(task) if task.chance_of else ()),
        Perplexity(
            name="perplexity",
            words=task.words("perplexity"),
            needs="prompt_loss",
            unit="amount",
            better=-1,
            paired=False,
        ),
        mishap("failed_share", None),
        *(mishap(name, status) for name, status in _MISHAPS.items()),
        MarkedShare(
            name="refused_share",
            words=task.words("refused_share"),
            value=lambda s: s.known & False if s.refusals is None else s.refusals.yes,
            marks=lambda s: s.refusals,
            among=counted,
            better=-1,
            needs="",
            paired=False,
        ),
    ]
