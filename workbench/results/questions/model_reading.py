"""What a model's loader had to take on trust: the meaning of raw outputs, or another version's file."""

from collections.abc import Iterator

from workbench.domain.assumptions import NO, YES
from workbench.domain.input_doubt import LOGITS, question_key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.results.evaluation import Evaluation
from workbench.results.performance import calibration
from workbench.results.questions import model_messages as messages
from workbench.results.questions.value_messages import no_calibration

# By the names that they are stored under, since a plugin's kinds cannot be imported.
_CONVERTED = ("sdk.outputs_normalised", "models.scores_made_chances")
_OTHER_VERSION = "models.other_version"


def _release(version: str) -> list[str]:
    """Releases that differ only after this mend faults, and read each other's files."""
    return version.split(".")[:2]


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    for who in evaluation.models:
        facts, scored = evaluation.run.facts.get(who.name), evaluation.supplied.scored(who.name)
        for note in facts.notes if facts and scored else ():
            if note.kind == _OTHER_VERSION and _release(note.fields["saved"]) != _release(
                note.fields["here"]
            ):
                yield OpenQuestion(
                    question_key("version", who.name),
                    messages.answers_alike_here(who.title),
                    (Choice(YES, "Yes: use its answers"),),
                    Withheld(models=(who.name,)),
                    messages.version_may_change_answers(note),
                )
            # Chances that match what happens show that the conversion was right.
            elif (
                note.kind in _CONVERTED
                and scored
                and (fit := calibration.check(scored))
                and fit.miscalibrated
            ):
                yield OpenQuestion(
                    question_key(LOGITS, who.name),
                    messages.are_outputs_logits(who.title),
                    (
                        Choice(YES, "Yes, logits", messages.calibration_is_judged()),
                        Choice(NO, "No, they only rank", no_calibration()),
                    ),
                    Withheld(models=(who.name,), chances=True),
                    messages.converted_chances_are_off(),
                )
