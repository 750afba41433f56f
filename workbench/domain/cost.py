"""What it took to run one model, as measured."""

from workbench.domain.frozen import Frozen
from workbench.domain.message import NO_MESSAGE, Message


class Cost(Frozen):
    """None marks what cannot be known, such as a server's memory."""

    problem: Message = NO_MESSAGE
    single_ms: tuple[float, ...] = ()
    batch_ms: tuple[float, ...] = ()
    """Per case, for each batch."""
    batch_size: int = 0
    load_s: float | None = None
    peak_memory_mb: float | None = None
    file_mb: float | None = None
    joules_per_case: float | None = None
    energy_measured: bool = False
    tokens_per_s: tuple[float, ...] = ()
    """For each reply of a language model."""
    machine: str = ""
