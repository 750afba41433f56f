"""Why a model cannot be opened or asked, and what to know about one that can."""

from collections.abc import Sequence

from workbench.sdk import Message, Private, caution, problem


def _named(keys: Sequence[str]) -> str:
    return ", ".join(f"“{key}”" for key in keys[:6]) + (" and more" if len(keys) > 6 else "")


def _unopened(name: str) -> str:
    return f"“{name}” cannot be opened"


@problem
def unreadable_file(name: str, cause: str | None) -> str:
    return f"{_unopened(name)}: {(cause or 'it cannot be read').lower()}."


@problem
def several_outcomes() -> str:
    return "This model predicts several things for each case, and a study has one outcome."


# Saved answers


@problem
def words_for_numbers(column: str, example: Private[str]) -> str:
    return f"The column “{column}” holds words{f' such as “{example}”' if example else ''}, not numbers."


@problem
def column_not_chosen(holds: str) -> str:
    return f"Choose the column that holds the {holds}."


@problem
def half_a_range() -> str:
    return "A range needs both its low and its high end."


@problem
def too_few_class_columns() -> str:
    return "Choose one column for each class: at least two."


# scikit-learn

_WAY_OUT = "Or ask them for a file of its saved predictions, which needs no model."
_RETRAIN = f"Ask the model's team to train it with this program's version, or for ONNX. {_WAY_OUT}"


@caution
def other_version(saved: str, here: str) -> str:
    return f"It was saved with scikit-learn {saved}, and this program has {here}."


@problem
def version_cannot_run(versions: Message) -> str:
    return f"The model cannot run here. {versions} {_RETRAIN}"


@problem
def version_cannot_open(name: str, versions: Message) -> str:
    return f"{_unopened(name)}. {versions} {_RETRAIN}"


@problem
def pickle_too_large(name: str) -> str:
    return f"{_unopened(name)}: it is damaged, or too large for this computer's memory."


@problem
def pickle_needs_extra(name: str, package: str) -> str:
    return (
        f"{_unopened(name)}: it needs {package}, which comes with this program's “{package}” extra. "
        "Without that, ask the model's team for a file of its saved predictions."
    )


@problem
def pickle_needs_package(name: str, package: str) -> str:
    return (
        f"{_unopened(name)}: it needs the Python code “{package}”, which is not installed here. "
        f"Ask the model's team for an ONNX file, or a Python file that opens the model. {_WAY_OUT}"
    )


@problem
def pickle_needs_script(name: str, missing: str) -> str:
    return (
        f"{_unopened(name)}: it needs “{missing}”, which was written in the training script and is not in "
        f"the file. Ask the model's team to save it with cloudpickle. {_WAY_OUT}"
    )


@problem
def formula_needs_script(name: str) -> str:
    return (
        f"{_unopened(name)}: its formula uses something from the training script that is not in the file. "
        f"Ask the model's team for a Python file that opens the model. {_WAY_OUT}"
    )


@problem
def pickle_of_other_libraries(name: str) -> str:
    return (
        f"{_unopened(name)}: it was saved with other versions of its libraries than this program has. "
        f"Ask the model's team for an ONNX file. {_WAY_OUT}"
    )


@problem
def pickle_damaged(name: str) -> str:
    return (
        f"{_unopened(name)}: it is not a saved model, or it is damaged. Ask the model's team for a new copy."
    )


@problem
def holds_only_data() -> str:
    return "This file holds data, not a model. Ask the model's team for the trained model."


@problem
def holds_several_models(keys: Sequence[str]) -> str:
    return f"This file holds {len(keys)} models ({_named(keys)}). Ask their team for one file for each."


@problem
def holds_loose_steps(keys: Sequence[str]) -> str:
    return (
        f"This file holds a model and, apart from it, steps that prepare its data ({_named(keys)}), "
        f"but not how they fit together. Ask the model's team to save them as one pipeline. {_WAY_OUT}"
    )


@caution
def holds_more(keys: Sequence[str]) -> str:
    """Only the first few are named, and a seventh stands for the rest."""
    return f"The file also holds {_named(keys)}, which this evaluation did not use."


@caution
def saved_cut_off_used(cut: float) -> str:
    return f"It decides at the cut-off saved with it, {cut:.4g}, unless you set another."


# XGBoost, LightGBM and CatBoost


@problem
def xgboost_damaged(name: str, version: str) -> str:
    return (
        f"{_unopened(name)}: it is missing, damaged, or in a form that XGBoost {version} does not read. "
        "Ask the model's team to save it again as JSON."
    )


@problem
def file_damaged(name: str) -> str:
    return f"{_unopened(name)}: it is missing, damaged or incomplete. Ask the model's team for a new copy."


# MLflow folders


@problem
def mlflow_damaged(name: str) -> str:
    return f"{_unopened(name)}: its file MLmodel is damaged. Ask the model's team for a new copy."


@problem
def mlflow_incomplete(name: str, lacking: str) -> str:
    return f"{_unopened(name)}: “{lacking}” is not in its folder. Ask the model's team for the whole folder."


@problem
def unknown_flavour(name: str, flavour: str, known: Sequence[str]) -> str:
    return (
        f"{_unopened(name)}: its MLflow flavour is “{flavour}”, and this program opens {', '.join(known)}. "
        f"Ask the model's team for one of those, or to serve it with “mlflow models serve”. {_WAY_OUT}"
    )


@problem
def signature_differs(named: int, taken: int) -> str:
    return (
        f"Its MLflow signature names {named} columns, but the model takes {taken}. "
        "Ask the model's team to save it with the signature of its training data."
    )


# ONNX


@problem
def locale_missing() -> str:
    return (
        "This model of texts needs language settings (a locale, usually en_US.UTF-8) that this "
        "computer lacks. Ask its team to export it with the locale “C”, or for a skops file."
    )


@problem
def onnx_damaged(name: str, version: str) -> str:
    return (
        f"{_unopened(name)}: it is damaged, lacks a file that came with it, or "
        f"needs another ONNX Runtime than {version}. Ask its team for a new copy."
    )


@problem
def takes_prepared_inputs() -> str:
    return (
        "This model takes prepared inputs, not columns or images. "
        "Ask its team for a Python file that prepares the cases and calls it."
    )


@problem
def takes_whole_numbers(column: str) -> str:
    return f"The model takes only whole numbers, and no blanks, for “{column}”."


@problem
def unknown_channels() -> str:
    return "This model takes neither grey nor colour images. Ask its team for a Python file."


@problem
def unknown_pixel_range() -> str:
    return (
        "An ONNX file does not say how its images are prepared. Ask its team for the range of "
        "pixel values (0 to 1, -1 to 1, 0 to 255, or for colour ImageNet), "
        "and choose it in the model's settings (“pixels”)."
    )


@problem
def unknown_image_size() -> str:
    return "This model does not say how large its images are. Ask its team, and set “size”."


@caution
def scores_made_chances(method: str) -> str:
    return f"It gives raw scores, which were turned into chances with {method}."


@problem
def classes_miscounted(count: int, named: int) -> str:
    return f"This model has {count} classes, but its settings name {named}."


# PyTorch

_EXPORT = (
    "Ask the model's team to save it with torch.export, or for a Python file that defines it as “model”, "
    "or for a file of its saved predictions."
)


@problem
def not_exported(name: str) -> str:
    return f"{_unopened(name)}: it is not an exported network, or it is damaged. {_EXPORT}"


@problem
def only_weights(name: str) -> str:
    return f"“{name}” holds a network's weights, but not the code that runs them. {_EXPORT}"


@problem
def torch_damaged(name: str) -> str:
    return f"{_unopened(name)}: it is damaged, or was saved with another version of PyTorch. {_EXPORT}"


@problem
def takes_no_table() -> str:
    return (
        "This network does not take a single table of numbers. Ask its team for an ONNX file, or for a "
        "Python file with a function predict."
    )


# Hugging Face


def _tell_team(said: str | None) -> str:
    return "Tell the model's team." if said is None else f"Tell the model's team: “{said}”"


@problem
def not_fine_tuned(architecture: str) -> str:
    return (
        f"This is a {architecture}, not a model trained to classify texts or images, or to write. "
        "Ask the model's team for the fine-tuned model."
    )


@problem
def multi_label() -> str:
    return "This model can give a case several classes at once, and a study has one outcome."


@problem
def weights_missing() -> str:
    return "Some of this model's weights are missing. Ask its team for a complete copy."


@problem
def tokenizer_missing() -> str:
    return "This model's tokenizer files are missing. Ask its team to save them in its folder."


@problem
def brings_own_code(name: str) -> str:
    return f"{_unopened(name)}: it comes with code of its own, which this program does not run."


@problem
def transformer_needs_package(name: str, said: Private[str]) -> str:
    return f"{_unopened(name)}: it needs a package that is not installed. {_tell_team(said)}"


@problem
def not_downloaded(source: Private[str]) -> str:
    return (
        f"{_unopened(source) if source else 'It cannot be opened'}: there is no such folder, and it could "
        "not be downloaded. Check the name and the internet connection. For a private model, ask its team "
        "for the folder."
    )


@problem
def transformer_damaged(name: str, said: Private[str]) -> str:
    return f"{_unopened(name)}: its files are incomplete or damaged. {_tell_team(said)}"


@problem
def not_a_scoring_model() -> str:
    return "This is not a scoring model: it does not give a text a single score."


# Python files

_PASS_ON = "Pass this on to the model's team."


@problem
def no_predict(name: str) -> str:
    return f"“{name}” has no function predict(cases). {_PASS_ON}"


@problem
def unknown_takes(name: str) -> str:
    return f"In “{name}”, TAKES must be “table”, “text” or “image”. {_PASS_ON}"


@problem
def not_a_list(name: str, variable: str) -> str:
    return f"In “{name}”, {variable} must be a list. {_PASS_ON}"


@problem
def script_needs_package(name: str, package: str) -> str:
    return f"“{name}” needs the Python package “{package}”, which is not installed here. {_PASS_ON}"


@problem
def script_needs_file(path: Private[str]) -> str:
    which = f"The file “{path}”" if path else "A file that it needs"
    return f"{which} was not found. Ask the model's team for it."


def _stopped(name: str, line: int | None, cause: str) -> str:
    return f"“{name}” stopped{f' at line {line}' if line else ''}: {cause}. {_PASS_ON}"


@problem
def script_exited(name: str, line: int | None) -> str:
    return _stopped(name, line, "it ended the program")


@problem
def script_stopped(name: str, line: int | None, error_type: str, said: Private[str]) -> str:
    return _stopped(name, line, said or error_type)


# Servers. The SDK's transport words what can go wrong with any of them.


@problem
def model_not_named() -> str:
    return "Say which of the server's models to use."


@caution
def temperature_refused() -> str:
    return "Its server refuses the temperature that was set, so its own was used."


@caution
def effort_refused() -> str:
    return "Its server refuses the reasoning effort that was set, so its own was used."


@problem
def prompt_cut(tokens: int) -> str:
    return (
        f"The server read only {tokens:,} tokens of the case and dropped the rest, so the answer is not "
        "marked. Give the model a longer context; in Ollama, that is Context length in its settings."
    )


@problem
def no_room_to_think() -> str:
    return "It was stopped because the spending cap leaves it no room to think. Run again, or raise the cap."


@problem
def kept_failing(count: int, last: str) -> str:
    return f"It was stopped after failing {count} times in a row. {last}"


@problem
def not_a_chat_reply() -> str:
    return "The server’s reply did not have the form of a chat reply."


def _server(host: str | None) -> str:
    return f"The server at {host}" if host else "The server"


@problem
def cases_refused(host: Private[str], code: int, said: Private[str]) -> str:
    return f"{_server(host)} refused the cases (code {code})." + (f" It said: “{said}”" if said else "")


@problem
def not_a_model_server(host: Private[str], code: int) -> str:
    return (
        f"{_server(host)} did not answer as a model does (code {code}). "
        "Check the address: it usually ends in /invocations."
    )


@problem
def server_too_slow(last: Message) -> str:
    return (
        f"{last} Check that it is running. In the model's settings you can wait longer, "
        "or send fewer cases per request."
    )


@problem
def server_refuses_all(last: Message) -> str:
    return f"{last} Check the columns that are sent, or ask the model's team."


# What the user agrees to before a model is opened


@caution
def will_download() -> str:
    return "It will be downloaded from Hugging Face, which may take gigabytes. The cases stay here."


@caution
def pickled_weights() -> str:
    return "Its weights are in a pickle file, and opening one may run code on this computer."


@caution
def torch_runs_code() -> str:
    return "It is a PyTorch file, and opening one can run any code on this computer."


@caution
def script_runs_code() -> str:
    return "It is a Python program, and running it lets it do anything that you can on this computer."


@caution
def pickle_runs_code() -> str:
    return "It is a pickle file, and opening one can run any code on this computer."


@caution
def skops_unchecked() -> str:
    return "Its contents could not be checked, so opening it may run code on this computer."


@caution
def skops_unknown_types(types: Sequence[str]) -> str:
    return (
        f"It holds parts that are not known to be safe ({', '.join(types)}), "
        "so opening it may run code on this computer."
    )
