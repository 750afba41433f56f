"""What a model should be given: the doubts that its run recorded."""

from collections.abc import Iterator

from workbench.domain.assumptions import UNSEEN
from workbench.domain.input_doubt import OTHER, InputChoice, InputDoubt, question_key
from workbench.domain.messages import no_verdict_until_corrected
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.domain.setup import Setup
from workbench.results.evaluation import Evaluation
from workbench.results.questions import model_messages as messages

_COLUMNS_IN_A_FLAG = 12


def about_inputs(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    for model in evaluation.models:
        doubts, withholds = evaluation.run.doubts.get(model.name), Withheld(models=[model.name])
        for doubt in doubts.found if doubts and evaluation.supplied.scored(model.name) else ():
            if doubt.topic == UNSEEN:  # `seen_outcomes` asks, where a verdict rests on it.
                continue
            key, asked = question_key(doubt.topic, model.name), messages.about(model.title, doubt.asked)
            choices = tuple(_choice(model.name, doubt, each) for each in doubt.choices)
            if len(choices) == 1:
                choices += (Choice(OTHER, "Something else", no_verdict_until_corrected(), rules_out=True),)
            yield OpenQuestion(key, asked, choices, withholds, doubt.evidence)
            if doubt.needs_run(model.name, evaluation.setup.assumptions):
                yield OpenQuestion(f"run:{key}", messages.run_again(model.title), (), withholds)


def _choice(model: str, doubt: InputDoubt, choice: InputChoice) -> Choice:
    def with_columns(setup: Setup) -> Setup:
        return setup.with_model(model, setup.model(model).but(columns=choice.columns))

    reorders = bool(choice.columns) and choice.value != doubt.used
    named = reorders or 0 < len(choice.columns) <= _COLUMNS_IN_A_FLAG
    typed = flag("columns", f"{model}={','.join(choice.columns)}") if named else ""
    return Choice(choice.value, choice.words, choice.effect, typed, with_columns if reorders else None)
