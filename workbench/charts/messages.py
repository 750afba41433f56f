"""Why a chart has nothing to draw, and what to do about it."""

from workbench.domain.message import Message, note


@note
def undefined_for(model: str, reason: Message) -> str:
    return f"{model}: {reason}"


@note
def no_chances() -> str:
    return (
        "No model that could be evaluated gives chances or a confidence, so there is no calibration to check."
    )


@note
def too_few_for_curve() -> str:
    return "A curve needs ten cases of each outcome, and chances that differ."


@note
def groups_too_small() -> str:
    return "No group has enough cases here to draw."


@note
def no_slice() -> str:
    return "No slice was found."


@note
def not_tested() -> str:
    return "Not tested."


@note
def no_differences() -> str:
    return "Differences are not worked out for this measure. Choose another."


@note
def no_pair() -> str:
    return "There are no two with answers to compare."


@note
def nothing_to_compare() -> str:
    return "Add a model, or turn the simple methods on."


@note
def no_answers() -> str:
    return "No model has answers for these cases."


@note
def no_outcome_selected() -> str:
    return "No case with a true outcome is selected."


@note
def no_group_column() -> str:
    return "No group column is chosen. Tick one, such as sex or age, on the Cases page."


@note
def no_language_scenario() -> str:
    return "Put a scenario for language models in the run, on the Scenarios page, and press Run."


@note
def no_refusal_pair() -> str:
    return "No model replied to both kinds of request."


@note
def no_cost() -> str:
    return "No model has both this cost and a main measure."


@note
def stress_not_run() -> str:
    return "Press Run to draw each model’s curve under this scenario."


@note
def no_model() -> str:
    return "There is no model to test."


@note
def undefined_for_all() -> str:
    return "This measure is undefined for every model here."


@note
def needs_scores() -> str:
    return "This needs a model that gives scores, and cases of both outcomes."


@note
def needs_chances() -> str:
    return "This needs a model that states chances, and cases of both outcomes."


@note
def needs_confidence() -> str:
    return "No model here both decides and says how sure it is."


@note
def weights_not_run() -> str:
    return "Run the study to see the models under other weights."


@note
def needs_welfare() -> str:
    return "This needs a model with results, and some items with welfare above 0. Set it under Items."


@note
def pinned_chart_gone() -> str:
    return "These results no longer have what this chart showed."


@note
def needs_dates() -> str:
    return "This needs a column of dates that span at least two periods."


@note
def set_an_axis() -> str:
    return "Use “Set” above."
