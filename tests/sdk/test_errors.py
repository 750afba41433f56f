"""What a plugin says reaches the program as a message, and plain text stays off the page."""

import pandas as pd
import pytest

from tests.messages import of_kind
from workbench import paths
from workbench.domain.answers import Answers
from workbench.domain.message import Message
from workbench.engine.host.protocol import LoadRequest, ModelFailed, StopSignal
from workbench.engine.host.worker import Worker
from workbench.sdk import ModelError, NoReply, StepError, messages

PLUGIN = """
from workbench.sdk import Loader, ModelError, ModelInfo, Private, caution, problem, wrap_function

@caution
def old(years: int) -> str:
    return f"It is {years} years old."

@problem
def stranger(name: Private[str]) -> str:
    return f"It does not know {name or 'someone'}."

def predict(cases):
    for name in cases["name"]:
        if name != "Bo":
            raise {"Ann Lee": ValueError(name), "Cy Roe": ValueError(stranger(name))}[name]
    return [0.5] * len(cases)

class Ours(Loader):
    name = "ours"
    suffixes = (".ours",)

    def load(self, source, settings):
        if source.endswith("plain.ours"):
            raise ModelError("Ask Ann Lee.")
        if source.endswith("typed.ours"):
            raise ModelError(stranger("Ann Lee"))
        return wrap_function(predict, ModelInfo(notes=["Trained on Ann Lee.", old(9)]))
"""


@pytest.fixture
def plugin():
    paths.plugin_folder().mkdir(parents=True)
    (paths.plugin_folder() / "ours.py").write_text(PLUGIN)


def is_private(message, text):
    return isinstance(message, Message) and text in message.full and text not in message


@pytest.mark.parametrize("error", [ModelError, StepError, NoReply])
def test_an_error_takes_plain_text_and_keeps_it_private(error):
    raised = error("Ask Ann Lee.")
    assert str(raised) == "Ask Ann Lee." and is_private(raised.message, "Ann Lee")


@pytest.mark.slow
def test_messages_come_whole_from_the_child_process(plugin):
    def request(name):
        return LoadRequest(name, "ours", False, source=f"{name}.ours")

    worker, stop = Worker(), StopSignal()
    try:
        for name, kind in (("plain", messages.plugin_words.name), ("typed", "stranger")):
            with pytest.raises(ModelFailed) as raised:
                worker.open(request(name), stop)
            assert raised.value.message.kind == kind and is_private(raised.value.message, "Ann Lee")
        plain, typed = worker.notes(request("m"), stop)
        assert is_private(plain, "Ann Lee") and (typed.kind, typed.fields) == ("old", {"years": 9})
        for name in ("Ann Lee", "Cy Roe"):
            answers = Answers(worker.answer(request("m"), pd.DataFrame({"name": ["Bo", name]}), stop))
            assert is_private(answers.commonest_error, name)
        assert answers.commonest_error.kind == "stranger"
    finally:
        worker.close()


@pytest.mark.slow
def test_plain_text_is_on_the_terminal_and_only_declared_notes_are_in_the_report(
    plugin, command, tmp_path, pdf_text
):
    pd.DataFrame({"name": "Bo", "x": range(40), "y": [0, 1] * 20}).to_csv(tmp_path / "c.csv", index=False)
    for name in ("m", "plain"):
        (tmp_path / f"{name}.ours").write_text(name)
    start = "evaluate c.csv --outcome y --keep name --trust --no-baselines --report r.pdf --model"
    told = [each for name in ("plain", "m") for each in command(f"{start} {name}.ours", tmp_path).messages]
    said = {each.full for each in of_kind(told, messages.plugin_words)}
    assert said == {"Ask Ann Lee.", "Trained on Ann Lee."}
    report = " ".join(pdf_text(tmp_path / "r.pdf").split())
    assert "9 years old" in report and "Ann Lee" not in report
