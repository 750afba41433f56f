"""The likely causes of weak spots, and the remedies. A cause is a phrase, and a remedy a sentence."""

from workbench.domain.estimate import Estimate
from workbench.domain.message import note
from workbench.domain.number_format import Unit, shown, shown_estimate
from workbench.domain.wording import amount, counted
from workbench.findings.messages.phrases import gap, named, value
from workbench.results.evaluation import ModelEntry


@note
def unusable_replies() -> str:
    return "unusable replies"


@note
def read_unusable_replies() -> str:
    return "Read some: they may be cut off, refused or in an unexpected form."


@note
def poorly_handled() -> str:
    return "a kind of case that it handles poorly"


@note
def try_another_prompt() -> str:
    return "Read some of its replies there, and try another prompt on fresh cases."


@note
def unhandled_inputs() -> str:
    return "inputs that it cannot handle"


@note
def have_them_accepted() -> str:
    return "Ask its maker to make it accept such cases."


@note
def doubtful_labels() -> str:
    return "doubtful labels"


@note
def recheck_slice() -> str:
    return "Re-check the recorded outcomes of these cases."


@note
def recheck_most_surprising() -> str:
    return (
        "Check the most surprising of them against the original records. Correct only those found to be "
        "wrong, then run again: dropping them unchecked would flatter the models."
    )


@note
def shift() -> str:
    return "shift"


@note
def retrain_on_todays(in_training: float, now: float) -> str:
    return (
        f"Such cases are {shown(in_training, 'share')} of the training file and {shown(now, 'share')} of "
        "these cases: retrain it on cases like today’s."
    )


@note
def look_into_period() -> str:
    return "Find out what changed in that period, and whether it will come again."


@note
def collect_more(in_training: int) -> str:
    return f"The training file holds {counted(in_training, 'such case')}: collect more."


@note
def one_fragile_column() -> str:
    return "one fragile column"


@note
def ask_about_column(column: str) -> str:
    return f"It leans on {column} more than on any other column: ask how it treats these values."


@note
def pattern_not_learnt() -> str:
    return "a pattern that it has not learnt"


@note
def check_training_records() -> str:
    return "Ask its maker to check its training records for such cases."


@note
def recalibrate_for_slice() -> str:
    return "Ask its maker to recalibrate or retrain it for such cases."


@note
def retrain_for_everyone() -> str:
    return "Ask its maker to find out why, and to retrain it for everyone."


@note
def hard_cases() -> str:
    return "hard cases"


@note
def add_a_rival() -> str:
    return "To tell which it is, add another model or turn the simple methods on."


@note
def send_to_a_person(portion: float, loss: str, unit: Unit, before: Estimate, after: Estimate) -> str:
    return (
        f"Send these cases, {shown(portion, 'share')} of all, to a person: on the held-out cases that the "
        f"model keeps, its {loss} falls from {value(before, unit)} to {shown_estimate(after, unit)}."
    )


def _gains(loss: str, unit: Unit, gain: Estimate) -> str:
    return f"for these cases: on the held-out ones, that lowers the {loss} by {gap(gain, unit)}."


@note
def use_rival(rival: ModelEntry, loss: str, unit: Unit, gain: Estimate) -> str:
    return f"Use {named(rival)} {_gains(loss, unit, gain)}"


@note
def correct_shift(shift: float, loss: str, unit: Unit, gain: Estimate) -> str:
    return f"{'Subtract' if shift > 0 else 'Add'} {amount(abs(shift))} {_gains(loss, unit, gain)}"
