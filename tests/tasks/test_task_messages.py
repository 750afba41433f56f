import pytest

from workbench.tasks import messages

SECRET = "Ada Example"


@pytest.mark.parametrize(
    "message",
    [
        messages.one_outcome("y", SECRET),
        messages.not_two_outcomes("y", 3, [SECRET, "b", "c"]),
        messages.outcome_not_a_number("y", 4, SECRET),
        messages.outcome_holds_no_number("y", 4, SECRET),
        messages.labels_unmatched([SECRET], ["no", "yes"]),
        messages.scores_as_labels(SECRET, "column"),
        messages.scorer_failed("Costs", SECRET),
        messages.strays_unanswered([SECRET]),
        messages.strays_wrong([SECRET]),
    ],
    ids=lambda message: message.kind,
)
def test_cells_and_a_models_words_are_only_in_the_full_wording(message):
    assert SECRET in message.full
    assert SECRET not in message and "None" not in message
