"""Whether a model learnt a labelled column's codes or its labels. Given the wrong ones, many still answer."""

from dataclasses import replace

import pandas as pd

from workbench.domain import answers
from workbench.domain.cases import Cases
from workbench.domain.column_type import LABELLED
from workbench.domain.frames import assigned
from workbench.engine.host.protocol import Crashed, Host, LoadRequest, ModelFailed, StopSignal
from workbench.engine.models.input_checks import spaced
from workbench.engine.models.input_columns import ModelInputs

_CASES_TRIED = 12
_VALUES_TRIED = 12


def with_labels_or_codes(
    host: Host, order: LoadRequest, feed: ModelInputs, cases: Cases, stop: StopSignal
) -> ModelInputs:
    """Codes, except where only labels are answered, or change the answers."""
    types = cases.setup.cases.types if cases.setup.cases else {}
    pairs = zip(feed.columns, feed.names, strict=True)
    doubtful = tuple(own for own, name in pairs if types.get(own) == LABELLED and name not in feed.known)
    if not doubtful:
        return feed
    whole = cases.frame.head(5_000).dropna(subset=list(feed.features))
    sample = whole if len(whole) else cases.frame
    sample = sample.iloc[spaced(len(sample), _CASES_TRIED)]

    def variety(labels: tuple[str, ...], column: str) -> int:
        """How many of the column's values it tells apart; 0 if it answers none."""
        way, found = replace(feed, labels=labels).as_written(cases), set()
        for code in pd.Series(cases.frame[column]).value_counts().index[:_VALUES_TRIED]:
            try:
                attempt = host.attempt(order, way.frame(assigned(sample, {column: code})), None, stop)
            except Crashed:
                raise
            except ModelFailed:
                continue
            if attempt and answers.ERROR not in attempt.answers.column_names:
                found.add(repr(attempt.answers.to_pydict()))
            if len(found) > 1:
                break
        return len(found)

    # One column in the wrong form can stop it answering at all.
    chosen = doubtful if not variety((), doubtful[0]) and variety(doubtful, doubtful[0]) else ()
    for column in doubtful:
        without = tuple(each for each in chosen if each != column)
        by_codes = variety(without, column)
        better = by_codes < 2 and variety((*without, column), column) > by_codes
        chosen = (*without, column) if better else without
    return replace(feed, labels=chosen)
