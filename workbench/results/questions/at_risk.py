"""Whether, in a study of the time to an event, some cases were never or no longer at risk of it."""

import re
from collections.abc import Iterator

import numpy as np

from workbench.domain.assumptions import YES, key
from workbench.domain.cases import as_floats, encode
from workbench.domain.follow_up import read_horizon
from workbench.domain.labels import label_key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.results.evaluation import Evaluation
from workbench.results.questions import selection_messages as messages
from workbench.results.questions.follow_up_messages import times_stand
from workbench.results.questions.what_if import favoured_on, overturned, scored_models

_ENDS_THE_RISK = re.compile(
    r"(?i)(?<![a-z])(died|dead|death|deceased|competing|transplant(ed)?|pre-?paid|prepayment|refinanced"
    r"|(paid|settled|repaid)[ _](off|early|in[ _]full)|fully[ _]paid"
    r"|early[ _](settlement|repayment))(?![a-z])"
)
_OF_RANKING = ("c_index", "auc", "recall")
_FEWEST, _MATERIAL, _MOST_LABELS = 20, 0.05, 20


def _competing(
    evaluation: Evaluation, early: np.ndarray, event: np.ndarray
) -> Iterator[tuple[str, str, int]]:
    """Each column and value that says of many early ends that they were by death, repayment or the like."""
    frame = evaluation.cases.frame
    for column in evaluation.setup.columns:
        name = column.name
        if column.kind != "category" or column.role in ("outcome", "answers") or name not in frame:
            continue
        if frame[name].iloc[:1_000].nunique() > _MOST_LABELS:
            continue
        labels = encode(frame[name])
        for code, label in enumerate(labels.names):
            flags = label_key(label) == label_key("yes") and _ENDS_THE_RISK.search(name)
            if flags or _ENDS_THE_RISK.search(label):
                marked = labels.codes == code
                # An input, such as a parent's death or a prepaid plan, is as common among those who stay.
                stayed = ~early & ~event
                ends = marked[early].sum() * stayed.sum() > 1.5 * marked[stayed].sum() * early.sum()
                if ends and (count := int((marked & early).sum())) >= max(_FEWEST, _MATERIAL * len(early)):
                    yield name, label, count
                    break


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup, cases = evaluation.setup, evaluation.cases
    if not (setup.traits.censored and (name := setup.only("follow_up"))):
        return
    time, models = as_floats(cases.frame[name]), scored_models(evaluation)
    event = cases.classes.codes == cases.classes.find(setup.positive or "")
    stand = (Choice(YES, "Yes", times_stand()),)
    at_once = event & (time == 0)
    # Where times are coarse, the first step has as many events as the next.
    following = event & (time == time[event & (time > 0)].min(initial=np.inf))
    if at_once.sum() >= max(_FEWEST, 3 * following.sum()) and any(
        overturned(evaluation, model, scored.only(~at_once)) for model, scored in models.items()
    ):
        evidence = messages.verdict_rests_on(int(at_once.sum()))
        yield OpenQuestion(key("real", name), messages.were_they_at_risk(name), stand, evidence=evidence)
    early = ~event & (cases.classes.codes >= 0) & (time < read_horizon(setup).time)
    bent = [each for each in evaluation.task.metrics if each not in _OF_RANKING]
    for column, label, count in _competing(evaluation, early, event):
        if any(favoured_on(evaluation, model).intersection(bent) for model in models):
            asked, evidence = (
                messages.could_event_follow(column, label),
                messages.taken_as_still_at_risk(count),
            )
            yield OpenQuestion(key("at-risk", column), asked, stand, Withheld(measures=bent), evidence)
            return
