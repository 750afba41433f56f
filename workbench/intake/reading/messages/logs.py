"""What is said about the logs of other evaluation tools."""

from workbench.domain.message import Message, Private, note, problem
from workbench.domain.wording import counted, quoted, shortened


@problem
def only_totals(file: str) -> str:
    return (
        f"{file} holds only totals. The cases are in the samples file that "
        "lm-evaluation-harness writes beside it when run with --log_samples."
    )


@problem
def damaged_log(file: str, reason: Private[str]) -> str:
    cause = f" ({shortened(reason, 80)})" if reason else ""
    return f"{file} is a damaged log, or of a kind that cannot be read{cause}."


@problem
def no_samples(file: str) -> str:
    return f"{file} holds no cases. Run the evaluation again, with its samples logged."


@problem
def which_task(name: str) -> str:
    return f"{name} holds the logs of several tasks. Which one is to be reviewed?"


@problem
def cannot_be_marked(model: str, task: str, case: Private[str], cause: Message) -> str:
    return (
        f"The log of {model} for the task {quoted(task)} cannot be marked afresh: "
        f"{'a case' if case is None else f'case {case}'} {cause}. "
        "Use a task with one right option to a question."
    )


@problem
def several_right() -> str:
    return "has several right options, and a choice is marked here against one"


@problem
def placeholder_target(score: float) -> str:
    return (
        f"has a score in the log ({score:.3g}) that does not follow from its target and its likeliest "
        "option. The target may be a placeholder, as where several options are right"
    )


@problem
def nothing_in_common(name: str) -> str:
    return f"The logs in {quoted(name)} have no case in common. Open one at a time."


def _differing(case: str, texts: tuple[str, str]) -> str:
    # The question stands at the end, after any worked examples.
    one, other = (quoted("…" * (len(text) > 80) + text[-80:]) for text in texts)
    return f"case {case} is {one} in one and {other} in another"


@problem
def different_questions(name: str, case: Private[str], texts: Private[tuple[str, str]]) -> str:
    example = f": {_differing(case, texts)}" if case and texts else ""
    return (
        f"The logs in {quoted(name)} ask different questions under the same ids{example}. Open one at a time."
    )


@note
def differing_cases_left_out(count: int, case: Private[str], texts: Private[tuple[str, str]]) -> str:
    example = f" ({_differing(case, texts)})" if case and texts else ""
    return f"Left out: {counted(count, 'case')} whose question differs between the logs{example}."


@note
def worded_differently(count: int) -> str:
    return (
        f"The logs word {counted(count, 'case')} differently, so a gap between the models may come from "
        "their prompts. The prompts shown are those of the first model."
    )


@note
def logs_read(tool: str, task: str) -> str:
    return f"Read from the logs of {tool}, for the task {quoted(task)}."


@note
def only_shared_cases(model: str, used: int, total: int) -> str:
    return f"Of the {total:,} cases of {model}, only the {used:,} that every log holds are used."


@note
def scores_of_filter(name: str) -> str:
    return f"The log’s own scores are those of its filter {quoted(name)}."


@note
def replies_cut_off(model: str, count: int) -> str:
    return (
        f"{counted(count, 'reply', 'replies')} of {model} had been cut off. "
        "Such a reply counts only if it had announced its answer."
    )


@note
def replies_failed(model: str, count: int) -> str:
    return (
        f"{counted(count, 'reply', 'replies')} of {model} never came, because of an error. "
        "That counts as wrong here."
    )


@note
def unfinished_run(file: Private[str], status: str) -> str:
    return f"The run in {file or 'a log'} did not finish ({quoted(status)}), so it may lack cases."


@note
def are_finished_cases_typical() -> str:
    return "Are the cases in this log typical of the whole test? If not, have the run finished."


@note
def run_was_stopped(count: int) -> str:
    return f"The run did not finish. The {counted(count, 'case')} that it got through may be the easy ones."


@note
def only_finished_cases_count() -> str:
    return "The figures rest on those cases alone."


@note
def scored_differently() -> str:
    return "The logs have no score in common, so every reply is marked afresh, by the same rule."
