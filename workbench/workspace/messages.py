"""What is said about the study as a whole, and before it is run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted

Work = Literal[
    "ratings", "panels", "judges", "marks", "review", "audit", "returned", "runs", "probes", "settings"
]


@note
def last_review_kept(file: Private[str]) -> str:
    where = quoted(file) if file else "a copy"
    return f"New cases need a new decision. The last review is kept whole in {where}, beside this study."


@problem
def out_of_range(label: str, maximum: float) -> str:
    return f"{label} runs from 0 to {maximum:g}."


@problem
def not_a_number(label: str, typed: Private[str]) -> str:
    return f"{label} must be a plain number, such as 0.5 or 650, not {quoted(typed)}."


@problem
def no_studies_folder(folder: Private[Path], reason: Private[str]) -> str:
    return f"The folder for new studies, {quoted(folder)}, cannot be made{f': {reason}' if reason else ''}."


@problem
def no_cases() -> str:
    return "This study has no cases yet. Add a table of cases first."


@problem
def not_run() -> str:
    return "This study has not been run yet, so it has no results."


@problem
def reduced_copy_cannot_run() -> str:
    return (
        "This is a reduced copy of a study, which lacks the models' inputs and so cannot be run. "
        "Ask for the original."
    )


@problem
def no_models() -> str:
    return "There is nothing to run. Add a model, or its saved answers."


@problem
def no_models_or_baselines() -> str:
    return "There is nothing to run. Add a model, or turn the simple methods on."


@caution
def model_risk(model: str, source: Private[str], risk: Message) -> str:
    return f"{model} ({source}): {risk}" if source is not None else f"{model}: {risk}"


@caution
def only_if_trusted() -> str:
    return "Go on only if you trust where it came from."


@caution
def before_run(forecasts: Sequence[Message], trust: Message) -> str:
    return "\n".join(filter(None, (*forecasts, trust)))


@problem
def cap_without_prices() -> str:
    return "A spending cap needs the prices to work from."


@problem
def out_of_memory() -> str:
    return "This computer ran out of memory. Close other programs, or try fewer cases. The study is intact."


@problem
def disk_full() -> str:
    return "The disk is full. Make room on it, and try again. The study is intact."


@problem
def own_fault(log: Private[Path]) -> str:
    return (
        "The program met a fault of its own and could not do that. "
        f"The study is intact. Details are in {log or 'its log'}."
    )


@problem
def would_lose_work(name: str, work: Mapping[Work, int]) -> str:
    def words(kind: Work, count: int) -> str:
        return {
            "ratings": counted(count, "rating"),
            "panels": counted(count, "rating panel"),
            "judges": counted(count, "automatic judge"),
            "marks": f"marks or comments on {counted(count, 'answer')}",
            "review": "the reviewer’s own entries for the report",
            "audit": "answers to the audit",
            "returned": "answers that a vendor sent back",
            "runs": counted(count, "earlier run"),
            "probes": "earlier checks on hosted models",
            "settings": "settings that were made in the window",
        }[kind]

    lost = listed((words(*each) for each in work.items()), most=len(work))
    return f"{quoted(name)} was not replaced, since it holds work that would be lost: {lost}."


@problem
def would_lose_unknown(reason: Message) -> str:
    return f"The study there was not replaced, since it may hold work that would be lost. {reason}"


@problem
def bad_time_limit() -> str:
    return "The time limit must be a number of seconds above 0, and at most a year."


def is_overwrite_refusal(message: Message) -> bool:
    return message.has(would_lose_work, would_lose_unknown)


@note
def verdict_waits_for_baselines() -> str:
    return "The verdict is waiting for the simple methods."


@caution
def baselines_to_follow(criteria: int) -> str:
    ruled = f" So will {counted(criteria, 'criterion', 'criteria')} that they decide." if criteria else ""
    return f"Not final: the comparison with the simple methods, and any concerns, will follow.{ruled}"
