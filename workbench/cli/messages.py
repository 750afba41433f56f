"""What the commands tell their user."""

from collections.abc import Sequence
from pathlib import Path

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.shell import shell_word
from workbench.domain.wording import listed, quoted


@problem
def question(asked: Message, option: str, answers: Private[Sequence[str]]) -> str:
    flag = f"--{option.replace('_', '-')}"
    if option == "header":
        return f"{asked} Say which with --header or --no-header."
    flags = [flag] if answers is None else [f"{flag} {shell_word(answer)}" for answer in answers]
    return f"{asked} Say which with {listed(flags, last='or')}."


@problem
def unmatched_labels(model: str, reason: Message, labels: Private[Sequence[str]]) -> str:
    flags = (f"--match {shell_word(f'{label}=OUTCOME')}" for label in labels or ("LABEL",))
    return f"{model}: {reason} Add {listed(flags, most=4)}."


@problem
def unusable_model(model: str, reason: Message) -> str:
    return f"{model}: {reason}"


@note
def no_threshold(model: str, reason: Message) -> str:
    return f"{model}: {reason} Add --threshold to see its error rates."


@caution
def scenario_not_tested(scenario: str, reason: Message) -> str:
    return f"{scenario} was not tested. {reason}"


@problem
def unknown_command(typed: Private[str], known: Sequence[str]) -> str:
    return f"{quoted(typed)} is not a command. Choose {listed(known, last='or')}."


@problem
def bad_arguments(reason: Private[str], program: str) -> str:
    return f"{reason or 'The arguments cannot be used'}. See “{program} --help”."


@problem
def neither_file_nor_command(path: Private[Path], known: Sequence[str]) -> str:
    return f"{quoted(path)} is neither a file nor one of the commands {listed(known)}."


@problem
def no_display() -> str:
    return "There is no display to open a window on. Try “workbench demo --report sample.pdf”."


@problem
def libraries_missing(advice: str) -> str:
    return advice


@problem
def no_axis() -> str:
    return "Name at least one column to compare the items on, with --higher or --lower."


@problem
def needs_plain_csv(asked: Message) -> str:
    return f"{asked} Save it as a plain CSV file in UTF-8 and try again."


@problem
def bad_form(flag: str, form: str, typed: Private[str]) -> str:
    return f"{flag} takes the form {form}, not {quoted(typed)}."


@problem
def bad_server() -> str:
    return "--server takes the form ADDRESS=MODEL, as in http://127.0.0.1:11434=llama3."


@problem
def second_file_unclear(asked: Message) -> str:
    return (
        f"{asked} Save the table that you mean as a file of its own, with its column names in the "
        "first row, or add it in the window, which asks."
    )


@problem
def negative_count() -> str:
    return "--seed and --skip-rows cannot be negative."


@note
def columns_not_shown(shown: Sequence[str], others: Sequence[str]) -> str:
    return (
        f"Language models are shown {listed(map(quoted, shown))}, but not "
        f"{listed(map(quoted, others), last='or')}. To change that, use --input or --prompt."
    )


@note
def read_as_quantity(column: str) -> str:
    return f"{quoted(column)} is read as a quantity. If its numbers name classes, add --task multiclass."


@note
def read_as_decisions(column: str, model: str) -> str:
    return f"{quoted(column)} follows from the scores of {quoted(model)}, and is read as its own decisions."


@note
def read_as_confidence(column: str, labels: str) -> str:
    return f"{quoted(column)} is read as the confidence in the label in {quoted(labels)}."


@note
def read_as_classes(column: str) -> str:
    return f"{quoted(column)} is read as classes. If its numbers are amounts, add --task regression."


@problem
def not_replaced(reason: Message) -> str:
    return f"{reason} Choose another name, use “workbench run” to add to it, or add --overwrite."


@problem
def output_taken(path: Private[Path]) -> str:
    return f"{quoted(path)} is already an input or another output. Choose another name."


@problem
def not_trusted(source: Private[str], risk: Message) -> str:
    return f"{quoted(source)} was not opened. {risk} If you trust it, add --trust."


@caution
def ask_trust(source: Private[str], risk: Message) -> str:
    return f"{source or 'A model'}: {risk} Go on? [y/N] "


@note
def trusting(source: Private[str], fingerprint: str | None) -> str:
    return f"Trusting {source or 'a model'}" + (f" (fingerprint {fingerprint})" if fingerprint else "")


@note
def cases_go_to_cluster(address: Private[str]) -> str:
    return (
        "Cases leave this computer: model files and the columns that they read go to the cluster"
        f"{f' at {address}' if address else ''}. "
        "Servers, language models, image models and baselines stay here."
    )


@note
def answers_kept(study: Private[Path]) -> str:
    return f"The answers so far are in {quoted(study)}. The same command goes on from there."


@caution
def out_of_date() -> str:
    return "The study's settings changed after its last run. These results are those of that run."


@caution
def quick_check(cases: int, whole: int) -> str:
    return f"This is a quick check on {cases:,} of {whole:,} cases."
