"""ONNX models of tables, texts and images."""

from __future__ import annotations

import contextlib
import hashlib
import mmap
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import (
    Loader,
    Model,
    ModelError,
    ModelInfo,
    Prediction,
    Setting,
    as_numbers,
    match_categories,
    open_deep_image,
    open_image,
)

from . import messages

if TYPE_CHECKING:
    import pandas as pd

# What is taken from each 0–255 value, and what the rest is divided by.
_PIXELS: dict[str, tuple[Any, Any]] = {
    "0 to 1": (0, 255),
    "-1 to 1": (127.5, 127.5),
    "0 to 255": (0, 1),
    "ImageNet": ((123.675, 116.28, 103.53), (58.395, 57.12, 57.375)),
}
_GREY = np.array([0.299, 0.587, 0.114])
_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64", "tensor(string)": "object"}
# The key "location" as protobuf writes it, and then the length of its value.
_LOCATION = re.compile(rb"\x0a\x08location\x12([\x80-\xff]?[\x00-\x7f])")
_NORMALISERS = ("Softmax", "Sigmoid", "Exp", "Div", "Normalizer", "Tree")
_PASS_ON = ("Identity", "Cast", "Reshape", "Squeeze", "Unsqueeze", "Flatten")


def _choice(name: str, title: str, *choices: str) -> Setting:
    return Setting(name=name, title=title, kind="choice", default=choices[0], choices=choices)


class Onnx(Loader):
    name = "onnx"
    title = "ONNX model"
    explanation = "A model of tables or images, in a format that most libraries can export."
    suffixes = (".onnx",)
    requires = ("onnxruntime", "onnx")
    extra = "onnx"
    settings = (
        Setting(name="classes", title="Its classes in order, with commas between (optional)", default=""),
        _choice("pixels", "Images: range of pixel values", "not chosen", *_PIXELS),
        _choice("fit", "Images: bringing them to size", "stretch", "crop", "crop with margin"),
        _choice("colours", "Images: order of colours", "RGB", "BGR"),
        Setting(
            name="size", title="Images: side in pixels (optional)", kind="whole", minimum=0, maximum=4096
        ),
    )

    def accepts(self, source: str) -> bool:
        return "://" not in source and super().accepts(source)

    def risk(self, source: str) -> None:
        return None

    def fingerprint(self, source: str) -> str:
        path = Path(source)
        files = [path, *(file for name in _weights_named(path) if (file := path.parent / name).is_file())]
        hashes = [Loader.fingerprint(self, str(file)) for file in files]
        return hashlib.sha256(str(hashes).encode()).hexdigest()

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        import onnx
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        try:
            session = onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
            graph = onnx.load(source, load_external_data=False).graph
        except Exception as error:
            if "StringNormalizer" in str(error):
                raise ModelError(messages.locale_missing()) from error
            raise ModelError(messages.onnx_damaged(Path(source).name, onnxruntime.__version__)) from error
        given = {name: value for name, value in settings.items() if value}
        chosen: dict[str, Any] = {setting.name: setting.default for setting in self.settings} | given
        ports = session.get_inputs()
        feeder = (
            _Images(ports[0], chosen)
            if len(ports) == 1 and len(ports[0].shape) == 4
            else _Table(ports, graph)
        )
        return _Model(session, graph, feeder, [n.strip() for n in chosen["classes"].split(",") if n.strip()])


def _weights_named(path: Path) -> list[str]:
    """The files of its external data. Searching the bytes finds those of any tensor, however deep it lies."""
    names = set()
    with (
        path.open("rb") as file,
        contextlib.suppress(ValueError),  # An empty file cannot be mapped.
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        for found in _LOCATION.finditer(content):
            size = sum((byte & 127) << 7 * place for place, byte in enumerate(found[1]))
            names.add(content[found.end() : found.end() + size].decode(errors="replace"))
    # ONNX Runtime reads nothing outside the model's folder.
    return sorted(name for name in names if "\0" not in name and not PureWindowsPath(name).anchor)


def _dtype(port: Any) -> np.dtype:
    return np.dtype(_TYPES.get(port.type) or port.type.removeprefix("tensor(").rstrip(")"))


def _attributes(graph: Any, *starts: str) -> list[list[Any]]:
    found = (a for node in graph.node for a in node.attribute if a.name.startswith(starts))
    return [[*a.ints, *(word.decode(errors="replace") for word in a.strings)] for a in found]


def _encoded(graph: Any, columns: dict[str, list[int]]) -> dict[int, list[Any]]:
    """The categories of each column that can be followed to an encoder. `columns` holds each input's."""
    from onnx.numpy_helper import to_array

    constants = {tensor.name: tensor for tensor in graph.initializer}
    found: dict[int, list[Any]] = {}
    for node in graph.node:
        kind, given = node.op_type, [columns.get(name, []) for name in node.input]
        if not any(given):
            continue
        if kind in ("OneHotEncoder", "LabelEncoder"):
            lists = _attributes(type(graph)(node=[node]), "cats_", "keys_strings", "keys_int64s")
            for column in given[0]:
                found.setdefault(column, []).extend(value for values in lists for value in values)
        elif kind in _PASS_ON:
            columns[node.output[0]] = given[0]
        elif kind == "Where":  # An imputer.
            columns[node.output[0]] = given[2]
        elif kind == "Concat" and all(given):
            columns[node.output[0]] = [column for part in given for column in part]
        elif kind in ("Gather", "ArrayFeatureExtractor") and node.input[1] in constants:
            places = to_array(constants[node.input[1]]).ravel()
            if all(0 <= place < len(given[0]) for place in places):
                columns[node.output[0]] = [given[0][place] for place in places]
    # A lone word is an imputer's blank, and says nothing of the categories.
    return {column: known for column, known in found.items() if len(set(known)) > 1}


class _Table:
    def __init__(self, ports: list[Any], graph: Any) -> None:
        self._ports = ports
        widths = [port.shape[1] if len(port.shape) == 2 else 1 for port in ports]
        plain = all(len(port.shape) < 3 and port.type.startswith("tensor(") for port in ports)
        if not plain or ports[0].name == "input_ids" or (len(ports) > 1 and set(widths) != {1}):
            raise ModelError(messages.takes_prepared_inputs())
        self._words = [word for words in _attributes(graph, "cats_strings", "keys_strings") for word in words]
        places = {port.name: [place] for place, port in enumerate(ports)}
        if len(ports) == 1:
            places[ports[0].name] = list(range(widths[0] if isinstance(widths[0], int) else 0))
        self.known = _encoded(graph, places)
        if self._words and not any(node.op_type == "TfIdfVectorizer" for node in graph.node):
            words = (place for port in ports if _dtype(port).kind == "O" for place in places[port.name])
            self.known = dict.fromkeys(words, self._words) | self.known
        self.needs: dict[str, Any] = {"input_count": widths[0] if isinstance(widths[0], int) else None}
        if len(ports) > 1:
            self.needs = {"inputs": [port.name for port in ports]}
        elif widths == [1] and any(node.op_type == "TfIdfVectorizer" for node in graph.node):
            self.needs = {"takes": "text"}

    def feed(self, cases: pd.DataFrame) -> dict[str, np.ndarray]:
        feed = {}
        for first, port in enumerate(self._ports):
            table = cases[[port.name]] if len(self._ports) > 1 else cases
            columns = enumerate((column for _, column in table.items()), first)
            values = np.column_stack([self._column(column, place, _dtype(port)) for place, column in columns])
            feed[port.name] = values[:, 0] if len(port.shape) == 1 else values
        return feed

    def _column(self, values: pd.Series, place: int, dtype: np.dtype) -> np.ndarray:
        if dtype.kind == "O":
            # The encoders ignore a spelling that they do not know, and the imputer's blank is "".
            known = self.known.get(place, self._words)
            return match_categories(values, known).fillna("").map(str).to_numpy(dtype=object)
        numbers = as_numbers(values)
        if dtype.kind != "f" and not np.array_equal(numbers, np.trunc(numbers)):
            raise ValueError(messages.takes_whole_numbers(str(values.name)))
        return numbers.astype(dtype)


class _Images:
    def __init__(self, port: Any, settings: Mapping[str, Any]) -> None:
        self._port, self._settings = port, settings
        self._colours_first = port.shape[1] in (1, 3)
        colours, *sides = port.shape[1:] if self._colours_first else (port.shape[3], *port.shape[1:3])
        self._mode = "L" if colours == 1 else "RGB"
        height, width = (side if isinstance(side, int) else settings["size"] for side in sides)
        self._size = (width, height)
        self._pixels = "0 to 255" if _dtype(port) == np.uint8 else settings["pixels"]
        if colours not in (1, 3):
            raise ModelError(messages.unknown_channels())
        # With a wrong guess the model would still answer, only badly.
        if self._pixels not in _PIXELS or (colours == 1 and self._pixels == "ImageNet"):
            raise ModelError(messages.unknown_pixel_range())
        if not width or not height:
            raise ModelError(messages.unknown_image_size())
        how = f"{width} × {height} ({settings['fit']}), {settings['colours']}, pixel values {self._pixels}"
        self.needs = {"takes": "image", "batch_size": 16, "description": f"ONNX model, given images as {how}"}

    def feed(self, cases: pd.DataFrame) -> dict[str, np.ndarray]:
        centre, scale = _PIXELS[self._pixels]
        batch = (np.stack([self._pixels_of(path) for path in cases.iloc[:, 0]]) - np.array(centre)) / scale
        batch = batch[..., ::-1] if self._settings["colours"] == "BGR" else batch
        batch = batch.transpose(0, 3, 1, 2) if self._colours_first else batch
        return {self._port.name: np.ascontiguousarray(batch, dtype=_dtype(self._port))}

    def _pixels_of(self, path: str) -> np.ndarray:
        from PIL import Image

        if (deep := open_deep_image(path)) is None:
            return np.atleast_3d(self._sized(open_image(path).convert(self._mode)))
        if deep.ndim == 3 and self._mode == "L":
            deep = deep @ _GREY
        # One colour at a time, since only then does Pillow keep more than 8 bits.
        layers = np.atleast_3d(deep).astype(np.float32).transpose(2, 0, 1)
        sized = np.dstack([self._sized(Image.fromarray(layer)) for layer in layers])
        sized = sized.round().clip(0, 255) if _dtype(self._port) == np.uint8 else sized
        return np.broadcast_to(sized, (*sized.shape[:2], len(self._mode)))

    def _sized(self, image: Any) -> np.ndarray:
        from PIL import Image, ImageOps

        if (fit := self._settings["fit"]) == "stretch":
            return np.asarray(image.resize(self._size, Image.Resampling.BILINEAR))
        # The margin is that of the usual ImageNet recipe, which keeps 224 of 256 pixels.
        margin = 1 / 16 if fit == "crop with margin" else 0
        return np.asarray(ImageOps.fit(image, self._size, Image.Resampling.BILINEAR, bleed=margin))


class _Model:
    def __init__(self, session: Any, graph: Any, feeder: _Table | _Images, named: list[str]) -> None:
        self._session, self._feeder = session, feeder
        rows = (session.get_inputs()[0].shape or [None])[0]
        self._fixed_rows = rows if isinstance(rows, int) and rows > 0 else None
        self._stored = _stored_classes(graph)
        # A network may also put out inner layers, so names that sound like answers come first.
        names = [port.name for port in session.get_outputs() if port.name != "class_labels"]
        self._outputs = sorted(names, key=lambda name: ("prob" not in name, "logit" not in name))
        self._last_step = _last_step(graph, self._outputs[0])
        self._normalises = any(node.op_type.startswith(_NORMALISERS) for node in graph.node)
        self._named = named
        if named and self._stored and len(named) != len(self._stored):
            raise _miscounted(len(self._stored), named)
        self.info = ModelInfo(
            classes=named or self._stored or None, **{"description": "ONNX model", **feeder.needs}
        )

    def _run(self, feed: dict[str, np.ndarray], count: int) -> list[np.ndarray]:
        size = self._fixed_rows or count
        batches = []
        for start in range(0, count, size):
            # A model exported for one batch size has its last batch filled up with repeats.
            rows = np.minimum(np.arange(start, start + size), count - 1)
            outputs = self._session.run(self._outputs, {name: values[rows] for name, values in feed.items()})
            for place, output in enumerate(outputs):
                if isinstance(output, list) and isinstance(output[0], dict):
                    outputs[place] = [[row[name] for name in self._stored] for row in output]
            batches.append([np.reshape(output, (size, -1)) for output in outputs])
        return [np.concatenate(parts)[:count] for parts in zip(*batches, strict=True)]

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[Any]]:
        known = self._feeder.known if isinstance(self._feeder, _Table) else {}
        return {cases.columns[place]: values for place, values in known.items()}

    def _note_conversion(self, method: str) -> None:
        self.info = replace(self.info, notes=[messages.scores_made_chances(method).with_severity("note")])

    def predict(self, cases: pd.DataFrame) -> Prediction:
        from scipy.special import expit, softmax

        outputs = self._run(self._feeder.feed(cases), len(cases))
        chosen = next((out[:, 0] for out in outputs if out.dtype.kind != "f" and out.shape[1] == 1), None)
        values = next((out.astype(float) for out in outputs if out.dtype.kind == "f"), None)
        classes, labels = self.info.classes, None
        if chosen is not None:
            renamed = dict(zip(self._stored or range(len(self._named)), self._named, strict=False))
            labels = np.array([renamed.get(label, label) for label in chosen.tolist()], dtype=object)
        if values is None:
            return Prediction(labels=labels, classes=classes)
        if labels is not None:
            # Given a blank, a linear model computes NaN and still names a class.
            labels[np.isnan(values).any(axis=1)] = None
        if values.shape[1] == 1:
            if self._last_step == "Sigmoid" or (labels is None and len(self._named) == 2):
                chance = values if self._last_step == "Sigmoid" else expit(values)
                if chance is not values:
                    self._note_conversion("the logistic function")
                both = np.hstack([1 - chance, chance])
                return Prediction(labels=labels, probabilities=both, classes=classes or [0, 1])
            return Prediction(numbers=values[:, 0]) if labels is None else _scored(labels, values, classes)
        classes = classes or list(range(values.shape[1]))
        if len(classes) != values.shape[1] or (labels is not None and not {*labels} <= {*classes, None}):
            if labels is not None:
                return Prediction(labels=labels)
            raise _miscounted(values.shape[1], self._named)
        answered = values[~np.isnan(values).any(axis=1)]
        add_up = (answered > -1e-5).all() and np.allclose(answered.sum(axis=1), 1, atol=2e-3)
        if add_up and (labels is not None or self._normalises):
            return Prediction(labels=labels, probabilities=values.clip(0, 1), classes=classes)
        if labels is not None:
            return _scored(labels, values, classes)
        if self._last_step == "Sigmoid" or self._last_step.endswith("Regressor"):
            raise ModelError(messages.several_outcomes())
        self._note_conversion("softmax")
        return Prediction(probabilities=softmax(values, axis=1), classes=classes)


def _scored(labels: np.ndarray, values: np.ndarray, classes: Any) -> Prediction:
    """Distances from the boundary, whose sign differs between converters. The labels show which it is."""
    if classes and len(classes) == 2:
        for scores in (values[:, -1], -values[:, -1]):
            if not (np.where(labels == classes[-1], scores, -scores) < -1e-4).any():
                return Prediction(labels=labels, scores=scores, classes=classes)
    return Prediction(labels=labels, classes=classes)


def _miscounted(count: int, named: list[str]) -> ModelError:
    return ModelError(messages.classes_miscounted(count, len(named)))


def _stored_classes(graph: Any) -> list[Any]:
    from onnx.numpy_helper import to_array

    # The converters keep them in a constant where the last step has no place for them.
    constants = [to_array(t).ravel().tolist() for t in graph.initializer if t.name == "classes"]
    mapped = [node for node in graph.node if node.op_type == "ZipMap"]
    labelled = _attributes(type(graph)(node=mapped), "classlabels_") or constants
    return (labelled or _attributes(graph, "classlabels_") or [[]])[-1]


def _last_step(graph: Any, output: str) -> str:
    makers = {name: node for node in graph.node for name in node.output}
    node = makers.get(output)
    while node is not None and node.op_type in _PASS_ON:
        node = makers.get(node.input[0])
    return node.op_type if node is not None else ""
