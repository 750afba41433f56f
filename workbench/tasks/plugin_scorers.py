"""A scorer plugin as a measure."""

from collections.abc import Sequence

import numpy as np

from workbench.domain.message import NO_MESSAGE, Message
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.glossary import Term
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import Scored


def _plain(values: np.ndarray, names: Sequence[str]) -> np.ndarray:
    return np.asarray(names, dtype=object)[values] if names else values.copy()


def scorer_metric(scorer: Scorer, some_outcomes: np.ndarray, classes: Sequence[str]) -> Metric:
    def apply(scored: Scored) -> tuple[np.ndarray, Message]:
        assert scored.answer is not None
        values = np.full(len(scored.truth), np.nan)
        outcomes, answers = (_plain(a[scored.usable], scored.names) for a in (scored.truth, scored.answer))
        try:
            values[scored.usable] = np.asarray(scorer.score(outcomes, answers), dtype=float).reshape(
                len(answers)
            )
        except Exception as error:
            return values, messages.scorer_failed(scorer.title, str(error))
        return values, NO_MESSAGE

    def result(scored: Scored) -> tuple[np.ndarray, Message]:
        return scored.memo(f"{scorer.name} result", apply)

    try:
        share = np.asarray(scorer.score(*(_plain(some_outcomes, classes) for _ in range(2)))).dtype == bool
    except Exception:  # Reported with each figure, where the user can see it.
        share = False
    return (Share if share else Mean)(
        name=scorer.name,
        words=Term(scorer.title, "", scorer.explanation),
        unit="share" if share else "amount",
        better=1 if scorer.higher_is_better else -1,
        value=lambda s: result(s)[0] == 1 if share else result(s)[0],
        among=lambda s: np.isfinite(result(s)[0]),
        problem=lambda s: result(s)[1],
    )
