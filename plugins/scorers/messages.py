"""Why generated code cannot be tested."""

from workbench.sdk import Private, problem

_FAULTS = {
    "invalid": "they are not valid Python",
    "empty": "the outcome must hold Python tests, with at least one assert",
    "imports": "they need “{}”, and only Python's standard library is at hand",
    "uncalled": "nothing calls “{}”, whose name should start with “test”",
    "arguments": "“{}” needs arguments that nothing gives it",
    "yields": "“{}” yields, so it never runs",
    "process": "they start a thread or process, which is not allowed",
    "idle": "every assertion is skipped or never called",
    "broken": "they stop with {} whatever the code is",
    "subject": "the prompt does not say which function check() is to be given: {}",
}
_OBSTACLES = {
    "system": "that is possible only on Linux",
    "absent": "the program bubblewrap, which does that, is not installed",
    "blocked": "bubblewrap, which does that, is too old or is not allowed to work on this computer",
}


@problem
def unusable_tests(fault: str, name: Private[str]) -> str:
    return f"The tests cannot be run, which is no fault of the model: {_FAULTS[fault].format(name or '…')}."


@problem
def no_sandbox(obstacle: str) -> str:
    return (
        "Generated code is run only where it can be shut off from the network and your files, "
        f"and {_OBSTACLES[obstacle]}."
    )


@problem
def sandbox_failed() -> str:
    return "The sandbox did not start."
