"""Why work cannot be shared among processes or a cluster."""

from collections.abc import Mapping, Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import listed, quoted


@problem
def dask_missing() -> str:
    return (
        "--cluster needs Dask, from the extra “cluster”. To get it, run this in the program's folder: "
        "pip install '.[cluster]'"
    )


@problem
def no_scheduler(address: Private[str], said: Private[str]) -> str:
    return (
        f"No Dask scheduler answers at {quoted(address)}{f' ({said})' if said else ''}. "
        "Check the address, such as tcp://host:8786, and that the scheduler is running."
    )


@problem
def no_workers(address: Private[str]) -> str:
    return f"The Dask scheduler at {quoted(address)} has no workers."


def _needs(versions: Mapping[str, str]) -> str:
    return f"Each worker needs {listed(f'{name} {version}' for name, version in versions.items())}, as here."


@problem
def versions_unknown(wanted: Mapping[str, str], said: Private[str]) -> str:
    return f"{_needs(wanted)} One said: {said}" if said else _needs(wanted)


@problem
def versions_differ(wanted: Mapping[str, str], workers: Private[Sequence[str]]) -> str:
    return f"{_needs(wanted)} That is not so on {listed(workers or ['some'], most=3)}."


@problem
def file_too_large() -> str:
    return "Its file is too large to send."


@problem
def not_one_file() -> str:
    return "It is not a single file, so it cannot be sent."


@problem
def cluster_lost() -> str:
    return "The cluster no longer answers, or has no workers left."


@problem
def task_lost(error_type: str) -> str:
    return f"The cluster lost the task ({error_type})."


@problem
def workers_out_of_range(most: int) -> str:
    return f"The number of workers must be from 1 to {most}."
