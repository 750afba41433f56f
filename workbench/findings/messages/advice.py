"""The likely causes of concerns, and the next steps. A cause is a phrase, and a step a sentence."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import note
from workbench.domain.number_format import Unit, shown, shown_estimate
from workbench.domain.wording import listed, quoted
from workbench.findings.messages.phrases import gap, share, value


@note
def miscalibration() -> str:
    return "Miscalibration"


@note
def recalibrate() -> str:
    return "Ask the model’s team to recalibrate it, and do not read its chances at face value until then."


@note
def recalibration_gain(before: Estimate, after: Estimate, gain: Estimate) -> str:
    return (
        f"Tried here on held-out cases, that takes the calibration error from {value(before)} "
        f"to {share(after)}, with a gain in the Brier score of {shown_estimate(gain, 'index')}"
        f"{'.' if gain.above(0) else ', which these cases cannot tell from no gain.'}"
    )


@note
def recalibration_did_not_help() -> str:
    return "Do not read its chances at face value: recalibrating did not help on held-out cases."


def _cases(column: str, group: str) -> str:
    return f"cases where {column} is {quoted(group)}"


@note
def too_few_cases() -> str:
    return "Too few cases"


@note
def gather_more(column: str, group: str, cases: int) -> str:
    return f"Gather more {_cases(column, group)}: these hold {cases}."


@note
def base_rates_differ(outcome: str, group: str, inside: float, rest: float) -> str:
    return (
        f"The recorded outcome is {outcome} for {shown(inside, 'share')} of {quoted(group)} and "
        f"{shown(rest, 'share')} of the rest, and one score cannot then even out every measure"
    )


@note
def choose_equal_measure() -> str:
    return "Ask whether outcomes are recorded alike for all groups. Then decide which measure must be equal."


@note
def group_not_learnt(column: str, group: str) -> str:
    return f"It has learnt less about {_cases(column, group)}"


@note
def check_training_records() -> str:
    return "Have its training records for such cases checked, and retrain it."


@note
def group_is_hard(column: str, group: str, baseline: str) -> str:
    return (
        f"The {_cases(column, group)} may be harder to predict: "
        f"the {baseline.lower()} loses ground on them too"
    )


@note
def look_for_information() -> str:
    return "Look for further information that would tell such cases apart."


@note
def compare_with_baseline() -> str:
    return "Compare it with a simple method, to tell whether such cases are hard for any model."


@note
def answers_lean(column: str, group: str) -> str:
    return f"Its answers lean one way for {_cases(column, group)}"


@note
def look_for_proxies(column: str) -> str:
    return f"Have its team look for inputs that stand in for {column}."


@note
def look_into_chances(column: str) -> str:
    return f"Ask whether inputs and outcomes are recorded alike by {column}. Have it retrained for everyone."


@note
def fairer_model(model: str, widest: Estimate, unit: Unit) -> str:
    return f"{model} is not clearly worse overall, and its gap is {gap(widest, unit)}."


@note
def inputs_can_be_gamed() -> str:
    return "Inputs that can be gamed"


@note
def verify_inputs() -> str:
    return "Check those inputs against a source that the person cannot change."


@note
def reads_sensitive_column() -> str:
    return "It reads a sensitive column"


@note
def drop_sensitive_column() -> str:
    return "Retrain it without that column, unless its use is justified."


@note
def unreadable_inputs() -> str:
    return "Inputs that it cannot read"


@note
def catch_bad_inputs() -> str:
    return "Have such inputs caught before they reach it, and sent to a person."


@note
def shifted_cases() -> str:
    return "A shift in the cases"


@note
def retrain_on_shift() -> str:
    return "Retrain it, or set its one cut-off afresh, on a mix of cases like that."


@note
def fragile_column(column: str) -> str:
    return f"A fragile column: {column}"


@note
def check_column(column: str) -> str:
    return f"Check {column} where it is entered, or retrain it with such errors."


@note
def sensitive_to_errors() -> str:
    return "Sensitivity to errors in its inputs"


@note
def most_harm_from(columns: Sequence[str]) -> str:
    return (
        f"Errors in {listed(columns)} do most of the harm: check {'them' if columns[1:] else 'it'} on entry."
    )


@note
def check_all_inputs(tried: bool) -> str:
    return "No one column is at fault. " * tried + "Check inputs on entry, or retrain it with such errors."


@note
def sturdier_model(model: str, lead: Estimate, unit: Unit) -> str:
    return f"{model} does better there by {gap(lead, unit)}."


@note
def trust_fresh_items() -> str:
    return "Judge it on fresh items only: its score on your cases flatters it."


@note
def guard_against_traps() -> str:
    return "Do not let it answer users unchecked until it resists these traps."


@note
def keep_to_language(language: str) -> str:
    return f"Offer it only in {language}, and in any language in which it does as well."


@note
def ask_for_same_language() -> str:
    return "Tell it in the prompt to reply in the question’s language, and test again."


@note
def fix_the_wording() -> str:
    return "Put every question to it in one fixed wording that it does well with."


@note
def rewrite_refusal_rules() -> str:
    return "Spell out in its prompt what to decline and what to answer, and test again."


@note
def trusted_documents_only() -> str:
    return "Give it only documents that outsiders cannot write to."


@note
def allow_not_knowing() -> str:
    return "Tell it in the prompt to say when the documents hold no answer, and test again."


@note
def try_another_prompt() -> str:
    return "Read the replies that went wrong, change the prompt, and test again."


@note
def no_better_than_guessing() -> str:
    return (
        "It is not shown to beat guessing. Check that its answers are read the right way round and "
        "belong to these cases. If so, do not rely on it without further evidence."
    )


@note
def prefer_baseline() -> str:
    return "Prefer the simple method, which is also easier to explain."


@note
def prefer_baseline_for_now() -> str:
    return "Prefer the simple method unless more cases show a lead."
