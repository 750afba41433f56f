"""Why a model was not put to a test, or a test could not be made."""

from collections.abc import Sequence

from workbench.domain.message import Message, caution, note, problem
from workbench.domain.wording import listed, quoted


@note
def cannot_react() -> str:
    return "Its answers were saved beforehand, so it cannot react to changed cases."


@note
def no_inputs() -> str:
    return "The cases have no input columns to learn from."


@note
def no_replies() -> str:
    return "It does not write replies."


@note
def censored_not_attacked() -> str:
    return "An attack needs each case’s true answer, which follow-up that ends early does not give."


@note
def baselines_not_attacked() -> str:
    return "The simple methods are not attacked."


@note
def returned_for_other_cases() -> str:
    return (
        "The scores that came back are not for these cases: they cover other settings, or the full run only."
    )


@caution
def kept_in_one_process(model: str, reason: Message) -> str:
    return f"{model} went on in one process on this computer. On another worker: {reason}"


@note
def no_decision_to_flip() -> str:
    return "It makes no decisions here, so there is no answer to flip. Give it a cut-off."


@note
def nothing_to_attack() -> str:
    return "No column that it reads may be changed: not tested."


@problem
def search_failed(step: str, said: Message) -> str:
    return f"{step} could not be tried. {said}"


@problem
def search_misshapen(step: str) -> str:
    return f"The step {quoted(step)} did not return one version of each case."


@problem
def code_not_allowed() -> str:
    return "Running generated code has not been allowed on this computer."


@problem
def case_not_marked(case: int, said: Message) -> str:
    return f"Case {case:,} could not be marked. {said}"


@note
def replies_untimed() -> str:
    return "It does not report how long its replies take."


@note
def saved_not_shuffled() -> str:
    return "Its answers were saved beforehand, so it cannot be asked about changed cases."


@note
def server_not_shuffled() -> str:
    return "It runs on a server, where thousands of further questions could be slow or cost money."


@note
def language_not_shuffled() -> str:
    return "It answers in words, and is not asked the thousands of further questions that this takes."


@note
def one_column() -> str:
    return "It reads only one column."


@note
def too_wide_to_shuffle(limit: int) -> str:
    return f"It reads more than {limit} columns, too many to try one by one."


@note
def too_few_to_shuffle(limit: int) -> str:
    return f"There are fewer than {limit} cases."


@note
def too_slow_to_shuffle() -> str:
    return "It would need more than a minute to answer the shuffled cases."


@note
def too_few_to_fit() -> str:
    return "There are too few separate cases to fit it on some and score it on others."


@note
def language_not_attacked() -> str:
    return "Searches for changes are not made against language models."


@note
def file_lacks_columns(missing: Sequence[str]) -> str:
    return f"That file lacks {listed(map(quoted, missing))}, which it needs."


@note
def saved_not_timed() -> str:
    return "Its answers were saved beforehand, so it cannot be timed."


@note
def needs_right_answers() -> str:
    return "It needs cases that each have one right answer, and these are open questions."


@problem
def settings_damaged(said: Message) -> str:
    return f"Its settings are damaged: {said}"


@problem
def scenario_failed(said: Message) -> str:
    return f"The scenario could not be applied: {said}"


@caution
def code_will_run() -> str:
    return (
        "The code that the models wrote, and the tests, will be run, shut off from the network "
        "and your files."
    )
