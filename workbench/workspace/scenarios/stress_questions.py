"""Choosing the ways in which the user's own questions are stressed, and having a model write some."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from workbench.domain.errors import InputError
from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.setup import ModelSpec, Setup
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.scenarios.language import languages, own_questions
from workbench.scenarios.language.messages import writer_failed
from workbench.scenarios.language.own_questions import JUDGE, PLANTED, PUSHBACK, TRANSLATION, WAYS, WITHHELD
from workbench.sdk import Perturbation
from workbench.workspace.rating.judges import as_judge
from workbench.workspace.scenarios import messages
from workbench.workspace.study import Study

WRITER, INTO = "writer", "into"
_AT_A_TIME = 16


def ways(setup: Setup) -> list[LanguageScenario]:
    """Each as the study has it; or else as it would be added, with the settings that they share."""
    own = {each.name: each for each in setup.probes if each.kind == "questions"}
    items = next((each.items for each in own.values()), 100)
    writer = next((each.writer for each in own.values() if each.writer), JUDGE if setup.judge else "")
    found = []
    for name, (title, _) in WAYS.items():
        new = LanguageScenario(kind="questions", name=name, title=title, included=False, items=items)
        probe = own.get(name) or (new.but(languages=("es",)) if name == own_questions.TRANSLATED else new)
        found.append(
            probe.but(writer=probe.writer or writer) if own_questions.model_written(probe) else probe
        )
    return found


def lacks(setup: Setup, probe: LanguageScenario) -> str:
    """What the study needs before it can be stressed in that way."""
    if probe.name in (PLANTED, WITHHELD) and not setup.asking.documents:
        return "a document"
    if probe.name == PUSHBACK and setup.outcome is None:
        return "expected answers"
    unwritten = own_questions.model_written(probe) and not own_questions.writer_of(setup, probe.writer)
    return "a model to write them" * unwritten


def with_ways(setup: Setup, chosen: Iterable[LanguageScenario]) -> Setup:
    """In the place of all that it had."""
    return setup.but(probes=(*chosen, *(each for each in setup.probes if each.kind != "questions")))


def writers(setup: Setup) -> list[str]:
    return [*[JUDGE] * bool(setup.judge), *(spec.name for spec in setup.models if not spec.saved)]


def with_requested(setup: Setup, names: Sequence[str], parts: Mapping[str, str]) -> Setup:
    """From `--scenario` and `--part`. Of all the ways together, those that do not suit are left out."""
    chosen = []
    for probe in ways(setup):
        if probe.name == own_questions.TRANSLATED and TRANSLATION in parts:
            probe = probe.but(columns={TRANSLATION: setup.column(parts[TRANSLATION]).name}, writer="")
        elif probe.name == own_questions.TRANSLATED and INTO in parts:
            codes = filter(None, map(languages.code_of, parts[INTO].split(",")))
            probe = probe.but(languages=tuple(dict.fromkeys(codes)))
        if own_questions.model_written(probe):
            probe = probe.but(writer=parts.get(WRITER, probe.writer))
            meant = probe.name in names or WRITER in parts or (INTO in parts and probe.name != "rewordings")
            if meant and lacks(setup, probe):
                raise InputError(messages.unknown_writer(writers(setup)))
        if (
            probe.included
            or probe.name in names
            or (own_questions.ALL_WAYS in names and not lacks(setup, probe))
        ):
            chosen.append(probe.but(included=True))
    return with_ways(setup, chosen)


def _write(study: Study, stop: StopSignal, spec: ModelSpec, asked: Sequence[Conversation]) -> list[Reply]:
    """The writer is asked without the prompt that it has as an assistant."""
    try:
        chat = study.opener.chat(as_judge(spec), stop)
        batches = (list(asked[start : start + _AT_A_TIME]) for start in range(0, len(asked), _AT_A_TIME))
        return [reply for batch in batches for reply in chat.generate(batch, stop)]
    except ModelFailed as error:
        raise InputError(writer_failed(spec.name, error.message)) from error


def tools(study: Study, stop: StopSignal | None = None) -> own_questions.Tools:
    """Without `stop`, as for a preview, no model is called."""
    steps = (each for each in study.registry.ready(Perturbation) if each.name == own_questions.SLIPS_STEP)
    return own_questions.Tools(next(steps, None), partial(_write, study, stop) if stop else None)
