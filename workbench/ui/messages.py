"""What the window itself warns of, and why a dialog does not accept what was typed."""

from collections.abc import Sequence
from pathlib import Path

from workbench.domain.message import Private, caution, good, note, problem
from workbench.domain.wording import counted, listed, quoted


@note
def working_on_copy(original: str, copy: Private[Path]) -> str:
    kept = f", kept in {quoted(copy.parent)}" if copy else ""
    return f"This is your own copy{kept}. What you do here does not reach {quoted(original)}."


@caution
def model_file_changed(models: Sequence[str]) -> str:
    return (
        f"The file of {listed(models)} has changed since it was added or run. Any results are for the old "
        "one."
    )


@note
def quick_check_needless() -> str:
    return "The results of the full run are up to date, so a quick check would add nothing."


@note
def run_cancelled() -> str:
    return "The run was cancelled. Answers so far are kept, and the next run goes on from there."


@caution
def busy_running() -> str:
    return "Wait for the run to finish, or cancel it, before saving the study elsewhere."


@caution
def saved_answers_lost(columns: Sequence[str]) -> str:
    return (
        f"The new table lacks the saved answers {listed(map(quoted, columns))}. Add their file again on the "
        "Models page."
    )


@problem
def source_missing(example: str) -> str:
    return f"Type it in, in the form {example}"


@problem
def source_malformed(example: str) -> str:
    return f"That does not have the form {example}"


@problem
def no_id_column() -> str:
    return "Choose the column that names each case, in both files."


@note
def columns_added(columns: Sequence[str]) -> str:
    return f"Added the columns {listed(map(quoted, columns))}."


@problem
def check_stopped() -> str:
    return "The check was stopped before the model had answered."


@caution
def allow_if_trusted() -> str:
    return "Allow it only if you trust where it came from."


@note
def add_language_model() -> str:
    return "Add a language model on the Models page."


@note
def scenario_not_in_run() -> str:
    return "This scenario is not in the run. Tick “In the run” or move a slider, and then press Run."


@problem
def no_group_ticked() -> str:
    return "Tick at least one group."


@problem
def unnamed_scenario() -> str:
    return "Type a name."


@problem
def no_part_chosen() -> str:
    return "Choose a column for at least one part."


@problem
def untranslated_text() -> str:
    return "Two languages have the same text. Translate one of them, or remove it."


@caution
def needs_group_column() -> str:
    return "First tick a group column, such as sex or age, on the Cases page."


@caution
def results_out_of_date() -> str:
    return (
        "Out of date: the settings have changed since this run. These results keep the settings that they "
        "ran with."
    )


@caution
def quick_check(cases: int, whole: int) -> str:
    return f"Quick check: these results rest on {cases:,} of {whole:,} cases."


@problem
def bad_range() -> str:
    return "Give one end or both, the lower one first."


@problem
def no_value_ticked() -> str:
    return "Tick at least one value."


@problem
def unnamed_slice() -> str:
    return "Give the slice a name."


@problem
def slice_name_taken(name: str) -> str:
    return f"A slice is already named {quoted(name)}."


@caution
def slice_out_of_date(name: str) -> str:
    return f"{quoted(name)} speaks of groups or models that these results do not have."


@note
def too_many_picked(most: int) -> str:
    return f"At most {most:,} rows can be picked by hand. Use a filter for more."


@note
def no_criteria() -> str:
    return "No criteria are set, so there is no pass or fail."


@problem
def bad_cost() -> str:
    return "Each cost must be an ordinary number above 0."


@caution
def cut_off_pending(cut_off: str, shown: str) -> str:
    return f"The cut-off is now {cut_off}, from the next run on. Shown: {shown}."


@caution
def cut_off_on_trial(rule: str) -> str:
    return f"Only a trial: {rule}. If you use it, the results and the report mark it as tuned on these cases."


@caution
def cut_off_tuned(rule: str) -> str:
    return f"In use: {rule}. It was chosen after seeing these cases, which can flatter it."


@note
def cut_off_in_use(rule: str) -> str:
    return f"In use: {rule}."


@good
def probes_asked() -> str:
    return "The probes were asked. See History."


@caution
def ratings_simulated() -> str:
    return "These ratings are simulated: a program made them up for this sample."


@note
def late_answers_added() -> str:
    return "The panel now has answers that had failed before. Raters who work elsewhere need a new file."


@note
def panel_replaced(started: bool) -> str:
    kept = (
        "stays in the study and is disclosed in the report, by model, but only the new one counts"
        if started
        else "keeps its raters and cases"
    )
    return f"The present panel {kept}."


@caution
def packet_at_risk(writable: bool) -> str:
    why = "is in a temporary folder, which may be emptied" if writable else "cannot be changed where it is"
    return f"This packet {why}. Work in a copy among your own files."


@caution
def sent_copy_outdated() -> str:
    return "If you have sent this file already, that copy is now out of date. Send it again."


@problem
def incomplete_check() -> str:
    return "Write an answer to the case, and say how at least one question should be answered."


@problem
def bad_case_count(typed: str, most: int) -> str:
    return f"The number of cases must be from 1 to {most:,}, not {quoted(typed)}."


@problem
def half_a_scale() -> str:
    return "Give both ends of the scale, or neither."


@problem
def still_checking() -> str:
    return "The file is still being checked."


@problem
def problem_above() -> str:
    return "Put the problem above right first."


@problem
def sampling_unstated() -> str:
    return "Say how the rated cases were picked. Only a random sample speaks for all cases."


@problem
def good_answer_unstated(questions: Sequence[str]) -> str:
    return f"Say which answer is the good one for {listed(map(quoted, questions))}."


@problem
def negative_price() -> str:
    return "A price or a spending cap cannot be below zero."


@problem
def judge_source_missing() -> str:
    return "Say where the language model is on this computer, or choose “On a server”."


@problem
def judge_busy() -> str:
    return "Another judge is still scoring. Wait for it, or stop it."


@note
def judge_stopped(judge: str) -> str:
    return f"{judge} was stopped. Its scores so far are kept."


@caution
def audit_out_of_date() -> str:
    return "The settings have changed since the last run. This shows the cases and answers of that run."


@good
def audit_answers_imported(mitigations: int) -> str:
    return f"Imported answers on {counted(mitigations, 'mitigation')}."


@problem
def undescribed_risk() -> str:
    return "Say what could go wrong."


@problem
def no_group_matters() -> str:
    return "At least one group must matter. Move a slider above 0."


@problem
def series_of_one() -> str:
    return "One model makes no series. Give a step to at least two, or to none."


@problem
def no_number_column(file: str) -> str:
    return f"{file} has no column of numbers."


@problem
def no_versions() -> str:
    return "Choose the column that names each version, or add files with the other versions."


@good
def saved(path: Private[Path]) -> str:
    return f"Saved {path or 'the file'}."


@caution
def marked_out_of_date() -> str:
    return "It is marked as out of date."


@note
def template_needs_study(file: str) -> str:
    return (
        f"{quoted(file)} is a template for a scenario. Which study is it for? If that study is open in "
        "another window, drop the file there."
    )
