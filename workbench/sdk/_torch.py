"""A torch module that reads a table of numbers, as a `Model` with slopes."""

from __future__ import annotations

import contextlib
import itertools
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import messages
from workbench.sdk._gradients import by_column, class_places, contrast
from workbench.sdk.categories import as_numbers
from workbench.sdk.errors import ModelError, said_by
from workbench.sdk.loaders import ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd


def is_module(model: object) -> bool:
    """Whoever made a module has imported torch, so there is no need to do it here."""
    return "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module)


class Network:
    def __init__(self, module: Any, info: ModelInfo, gives: str | None) -> None:
        import torch

        if info.takes != "table":
            raise ModelError(messages.torch_needs_table())
        with contextlib.suppress(NotImplementedError):  # An exported module's mode is already fixed.
            module.eval()
        self._module = module
        weights = [t for t in itertools.chain(module.parameters(), module.buffers()) if t.is_floating_point()]
        self._like = weights[0] if weights else torch.zeros(1)
        width = len(info.inputs or ()) or info.input_count
        width, outputs = self._sample_outputs(
            [width] if width else [t.shape[1] for t in weights if t.ndim == 2]
        )
        lone, classes = outputs.shape[1] == 1, info.classes
        self._chances = bool(((outputs >= 0) & (outputs <= 1)).all())
        self._chances &= lone or bool((np.abs(outputs.sum(axis=1) - 1) < 0.01).all())
        if gives in ("numbers", "scores") and not lone:
            raise ModelError(messages.too_many_outputs(outputs.shape[1], gives))
        self._raw = lone and (gives in ("numbers", "scores") or not (classes or self._chances))
        if gives == "numbers":
            classes = None
        elif classes is None and not self._raw:
            classes = list(range(max(outputs.shape[1], 2)))
        if classes is not None and len(classes) != max(outputs.shape[1], 2):
            raise ModelError(messages.outputs_unlike_classes(outputs.shape[1], len(classes)))
        self._gives = gives
        note = [] if self._raw or self._chances else [messages.outputs_normalised(lone)]
        self.info = replace(
            info,
            description=info.description or f"PyTorch {type(module).__name__}",
            input_count=None if info.inputs else width,
            classes=classes,
            notes=(*info.notes, *note),
        )

    def _sample_outputs(self, widths: list[int]) -> tuple[int, np.ndarray]:
        """Made-up cases show what the outputs are, so that the reading never depends on a batch."""
        import torch

        reason = messages.unknown_width()
        for width in dict.fromkeys(widths):
            wild = np.random.default_rng(0).normal(size=(48, width)) * np.repeat([1, 1e2, 1e5], 16)[:, None]
            # A network that looks up codes in a table refuses wild numbers.
            for numbers in (wild, np.zeros((2, width))):
                try:
                    with torch.no_grad():
                        outputs = _array(self._run(self._tensor(numbers)))
                except Exception as error:
                    reason = said_by(error, 200)
                    continue
                if len(outputs := outputs[np.isfinite(outputs).all(axis=1)]):
                    return width, outputs
        raise ModelError(messages.torch_not_runnable(reason))

    def _tensor(self, numbers: np.ndarray) -> Any:
        return self._like.new_tensor(numbers)

    def _numbers(self, cases: pd.DataFrame) -> np.ndarray:
        return np.column_stack([as_numbers(cases[name]) for name in self.info.inputs or cases.columns])

    def _run(self, tensor: Any) -> Any:
        outputs = self._module(tensor)
        if isinstance(outputs, Mapping):
            outputs = outputs.get("logits", next(iter(outputs.values())))
        elif isinstance(outputs, tuple | list):
            outputs = outputs[0]
        if not outputs.is_floating_point():
            raise TypeError(messages.whole_outputs())
        return outputs.reshape(len(tensor), -1)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        import torch
        from scipy.special import expit, softmax

        with torch.no_grad():
            outputs = _array(self._run(self._tensor(self._numbers(cases))))
        if self._raw:
            return Prediction(
                numbers=None if self._gives == "scores" else outputs[:, 0],
                scores=None if self._gives == "numbers" else outputs[:, 0],
                classes=self.info.classes,
            )
        if outputs.shape[1] == 1:
            second = outputs if self._chances else expit(outputs)
            outputs = np.hstack([1 - second, second])
        elif not self._chances:
            outputs = softmax(outputs, axis=1)
        return Prediction(probabilities=outputs, classes=self.info.classes)

    def gradient(self, cases: pd.DataFrame, classes: Sequence[object] | None) -> pd.DataFrame | None:
        import torch

        places = None if classes is None else class_places(classes, self.info.classes)
        if places is None and (classes is not None or not self._raw):
            return None
        with torch.enable_grad():
            tensor = self._tensor(self._numbers(cases)).requires_grad_()
            try:
                # A copy, since a module may change its input in place.
                outputs = self._run(tensor.clone())
                if self._chances and outputs.shape[1] > 1:
                    outputs = outputs.clamp_min(torch.finfo(outputs.dtype).tiny).log()
                weights = self._tensor(contrast(_array(outputs), places))
                (slopes,) = torch.autograd.grad(outputs, tensor, weights)
            except RuntimeError:  # Not every operation has a slope.
                return None
        return by_column(_array(slopes), self.info.inputs or list(cases.columns), cases)


def _array(tensor: Any) -> np.ndarray:
    return np.asarray(tensor.detach().cpu().double().numpy())
