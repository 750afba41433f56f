"""PyTorch networks that read a table, saved with torch.export or TorchScript."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.sdk import Loader, Model, ModelError, ModelInfo, Setting, wrap_estimator

from . import messages


class TorchModel(Loader):
    name = "torch"
    title = "PyTorch model"
    explanation = "A network that reads a table of numbers, saved with torch.export or TorchScript."
    suffixes = (".pt2", ".pt", ".pth", ".torchscript")
    requires = ("torch",)
    extra = "huggingface"
    settings = (
        Setting(
            name="columns",
            title="Columns, in the model's order",
            kind="columns",
            help="Left empty, it is given all input columns in the order of your file.",
        ),
        Setting(
            name="classes",
            title="Names of its classes",
            default="",
            help="In the model's order, with commas between. With two, a lone output is a yes or no.",
        ),
        Setting(
            name="answers",
            title="What its answers are",
            kind="choice",
            default="guess",
            choices=("guess", "scores", "numbers"),
            help="Scores rise with the chance of the positive outcome, and numbers are predicted quantities.",
        ),
    )

    def accepts(self, source: str) -> bool:
        return "://" not in source and super().accepts(source)

    def risk(self, source: str) -> str:
        return messages.torch_runs_code()

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        path = Path(source)
        try:
            with zipfile.ZipFile(path) as archive:
                names = {name.rpartition("/")[2] for name in archive.namelist()}
        except OSError as error:
            raise ModelError(messages.unreadable_file(path.name, error.strerror)) from error
        except zipfile.BadZipFile as error:
            raise ModelError(messages.not_exported(path.name)) from error
        if "data.pkl" in names and not names & {"constants.pkl", "archive_format"}:
            raise ModelError(messages.only_weights(path.name))
        try:
            with warnings.catch_warnings(action="ignore"):
                module, width = _open(path, scripted="constants.pkl" in names)
        except ModelError:
            raise
        except Exception as error:
            raise ModelError(messages.torch_damaged(path.name)) from error
        classes = [name.strip() for name in (settings.get("classes") or "").split(",") if name.strip()]
        info = ModelInfo(
            description="PyTorch network",
            inputs=settings.get("columns") or None,
            input_count=width,
            classes=classes or None,
        )
        gives = settings.get("answers")
        return wrap_estimator(module, info, gives=None if gives == "guess" else gives)


def _open(path: Path, scripted: bool) -> tuple[Any, int | None]:
    """The module, and the number of its columns where the file says."""
    import torch

    with path.open("rb") as file:
        if scripted:
            return torch.jit.load(file, map_location="cpu"), None
        program = torch.export.load(file)
    inputs = program.graph_signature.user_inputs
    examples = [node.meta["val"] for node in program.graph.nodes if node.name in inputs]
    if len(examples) != 1 or examples[0].ndim != 2:
        raise ModelError(messages.takes_no_table())
    rows, width = examples[0].shape
    module = program.module()
    # Unless told otherwise, exporting fixes the number of rows at that of the example.
    return _in_batches(module, rows) if isinstance(rows, int) else module, width if isinstance(
        width, int
    ) else None


def _in_batches(module: Any, size: int) -> Any:
    import torch

    class Batches(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.inner = module

        def forward(self, table: Any) -> Any:
            padded = torch.cat([table, table[-1:].detach().expand(-len(table) % size, -1)])
            outputs = [self.inner(part) for part in padded.split(size)]
            return torch.cat([_first(output).reshape(size, -1) for output in outputs])[: len(table)]

    return Batches()


def _first(outputs: Any) -> Any:
    if isinstance(outputs, Mapping):
        return outputs.get("logits", next(iter(outputs.values())))
    return outputs[0] if isinstance(outputs, tuple | list) else outputs
