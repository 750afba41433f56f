"""Why a plugin cannot be used, or none fits."""

from collections.abc import Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import listed, quoted


@problem
def broken_plugin(error_type: str, said: Private[str]) -> str:
    return f"It could not be started. {error_type}: {'…' if said is None else said}"


@problem
def no_plugin_in_file() -> str:
    return "It defines no loader, scenario step or scorer that has a name."


@problem
def name_taken(name: str) -> str:
    return f"Another plugin is already named {quoted(name)}."


@problem
def packages_missing(title: str, missing: Sequence[str], extra: str, portable: bool) -> str:
    needs = f"{quoted(title)} needs {listed(missing)}"
    if portable:
        return (
            f"{needs}, which this copy of the program does not hold. Use the Python install of "
            "Evaluation Workbench for this, or ask for the model's answers saved in a table."
        )
    if extra:
        return (
            f"{needs}, from the extra {quoted(extra)}. To get it, run this in the program's "
            f"folder: python3 scripts/start.py --extra {extra}   (or: pip install '.[{extra}]')"
        )
    return f"{needs}. Ask the plugin's author how to install that."


@problem
def unknown_plugin(name: str) -> str:
    return f"The plugin {quoted(name)} is not on this computer. Ask whoever made the study for it."


@problem
def model_file_not_found(path: Private[str]) -> str:
    return f"The model file {quoted(path)} was not found."


@problem
def unknown_model_format(name: str, suffixes: Sequence[str]) -> str:
    return (
        f"{quoted(name)} is not a model that this program can open. "
        f"It opens models saved as {listed(suffixes, most=20, last='or')}."
    )
