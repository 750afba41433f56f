"""From format 1 to format 2. A new field whose default says what format 1 did needs no step."""

from collections.abc import Callable

from workbench.domain.message import NO_MESSAGE, Severity
from workbench.storage import messages
from workbench.storage.migrations.reading_notes import reading_note
from workbench.storage.migrations.study_json import Json, StudyJson

# Format 1's words, which can no longer change. These cast doubt on a model's figures, so reports keep them.
_OWN_CAUTIONS = (
    "It is given “",
    "It is given the images in 8 bits",
    "Under scenarios that change images, it is given",
    "It does not know the value of “",
    "It tells apart ",
    "It was not given the cases as they stand in the file",
)
_EXAMPLE = " For example, it is given "
_PICKED = " picked where "


def as_messages(holder: Json, name: str, severity: Severity, *, private: bool) -> None:
    """Turns the sentence in that field, or each of its sentences, into a stored message."""
    kind = messages.legacy_private_text if private else messages.legacy_text

    def stored(text: str) -> Json:
        return (kind(text).with_severity(severity) if text else NO_MESSAGE).stored()

    if name in holder:
        old = holder[name]
        holder[name] = list(map(stored, old)) if isinstance(old, list) else stored(old)


def _notes_on_cases(study: StudyJson) -> None:
    """Notes on reading a file quote its cells. Screening only names columns and counts rows."""
    for table in study.table_refs():
        table["notes"] = [reading_note(text).stored() for text in table.get("notes", ())]
    for column in study.columns():
        as_messages(column, "caution", "caution", private=False)
    for setup in study.setups():
        as_messages(setup, "cautions", "caution", private=False)
        as_messages(setup, "remarks", "note", private=False)


def _note_on_model(text: str) -> Json:
    """Any but the program's own cautions may hold a library's warning, or the values of a column."""
    start, lead, example = text.partition(_EXAMPLE)
    own = text.startswith(_OWN_CAUTIONS)
    message = messages.legacy_text(start, lead + example) if own else messages.legacy_private_text(text)
    return message.with_severity("caution").stored()


def _notes_on_models(study: StudyJson) -> None:
    of_runs = (each for run in study.runs.values() for each in run["facts"].values())
    for facts in filter(None, (*of_runs, *(model["facts"] for model in study.models()))):
        facts["notes"] = list(map(_note_on_model, facts["notes"]))


def _reasons_in_runs(study: StudyJson) -> None:
    """Where something failed, the reason may hold an error's own words or a path."""
    for run in study.runs.values():
        for each in run["sets"]:
            failed = not each.get("unfit")
            as_messages(each, "failure", "problem" if failed else "note", private=failed)
        for each in run["entries"]:
            as_messages(each, "reason", "problem" if each["failed"] else "note", private=each["failed"])
        for name in (unreachable := run.get("unreachable", {})):
            as_messages(unreachable, name, "problem", private=True)
        # Saved answers are never timed or shuffled, nor replies shuffled, so no error can have come of it.
        saved = {model["name"] for model in run["setup"]["models"] if model["saved"]}
        replying = {name for name, each in run["facts"].items() if each.get("generates")} - unreachable.keys()
        broken = {
            e["model"] for e in run["entries"] if e["failed"] and e["case_set"] == run["sets"][0]["key"]
        }
        for name, each in run.get("costs", {}).items():
            as_messages(each, "problem", "note", private=name not in saved - broken)
        for name, each in run.get("shuffles", {}).items():
            as_messages(each, "reason", "note", private=name not in saved | replying)


def _round(text: str) -> Json:
    """A selection's words may name cases."""
    start, lead, selection = text.partition(_PICKED)
    return (
        messages.legacy_text(f"{start} picked", f" where {selection}") if lead else messages.legacy_text(text)
    ).stored()


def _rounds_of_panels(study: StudyJson) -> None:
    for panel in study.panels.values():
        panel["rounds"] = list(map(_round, panel.get("rounds", ())))


STEPS: tuple[Callable[[StudyJson], None], ...] = (
    _notes_on_cases,
    _notes_on_models,
    _reasons_in_runs,
    _rounds_of_panels,
)
