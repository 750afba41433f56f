"""Hugging Face classifiers and language models, from a folder or by their name on the hub."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import (
    LanguageModel,
    Loader,
    Message,
    Model,
    ModelError,
    ModelInfo,
    Prediction,
    Setting,
    open_image,
    wrap_transformer,
)

from . import messages

if TYPE_CHECKING:
    import pandas as pd

# A model's page is taken as its name, or the cases would be posted to that page.
_NAME = re.compile(r"(?:https://(?:huggingface|hf)\.co/)?(\w[\w.-]*/\w[\w.-]*)/?", re.ASCII)
_FILE_ENDING = re.compile(
    r"\.(joblib|pkl|pickle|skops|sav|onnx|json|ubj|txt|py|csv|bin|model|pth?|h5|keras|safetensors|gz|zip)$",
    re.I,
)
_TEXTS_AT_ONCE = 16


class HuggingFace(Loader):
    name = "hugging-face"
    title = "Hugging Face model"
    explanation = "A classifier or a language model, given as its folder or as a name such as owner/model."
    source_kind = "name"
    requires = ("transformers", "torch")
    extra = "huggingface"
    version = 2
    settings = (
        Setting(
            name="system",
            title="System prompt",
            kind="paragraph",
            help="These three are for language models only.",
        ),
        Setting(name="temperature", title="Temperature", kind="number", default=0, minimum=0, maximum=2),
        Setting(
            name="max_tokens",
            title="Longest reply, in tokens",
            kind="whole",
            minimum=1,
            help="Left empty: 512, or 8,192 for a model that thinks first.",
        ),
    )

    def accepts(self, source: str) -> bool:
        return bool(_folder(source) or _hub_name(source))

    def risk(self, source: str) -> str | None:
        folder = _folder(source)
        if folder is None:
            return messages.will_download()
        if _has_safe_weights(folder):
            return None
        return messages.pickled_weights()

    def fingerprint(self, source: str) -> str | None:
        folder = _folder(source)
        if folder is None:
            return None
        digest = hashlib.sha256()
        for path in _files_of(folder):
            with path.open("rb") as file:
                digest.update(ascii(path.name).encode() + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def load(self, source: str, settings: Mapping[str, Any]) -> Model | LanguageModel:
        folder = _folder(source)
        name = str(folder or _hub_name(source) or source)
        try:
            return _open(name, folder, settings)
        except ModelError:
            raise
        except Exception as error:
            raise ModelError(_explain(error, name, folder is not None)) from error


def _folder(source: str) -> Path | None:
    path = Path(source)
    try:
        if path.is_file() and (path.name == "config.json" or path.suffix == ".safetensors"):
            path = path.parent
        config = path / "config.json"
        if not source or not config.is_file():
            return None
        with config.open("rb") as file:
            return path if b'"model_type"' in file.read(10_000_000) else None
    except (OSError, ValueError):
        return None


def _files_of(folder: Path) -> list[Path]:
    """What transformers may read: the folder's files, chat templates, and shards wherever they lie."""
    # A training checkpoint also holds the optimiser's state, which is large and unused.
    files = {path for path in folder.iterdir() if path.name[0] != "." and path.suffix not in (".pt", ".pth")}
    files.update(folder.glob("additional_chat_templates/*"))
    for index in folder.glob("*.index.json"):
        with contextlib.suppress(ValueError, KeyError, TypeError, AttributeError):
            names = set(json.loads(index.read_bytes())["weight_map"].values())
            files.update(folder / name for name in names if not PureWindowsPath(name).anchor)
    return sorted(path for path in files if path.is_file())


def _hub_name(source: str) -> str | None:
    found = _NAME.fullmatch(source)
    # `models/churn` is a mistyped path where there is a folder `models`.
    if not found or _FILE_ENDING.search(found[1]) or Path(source.partition("/")[0]).is_dir():
        return None
    return found[1]


def _has_safe_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) and not any(folder.glob("pytorch_model*.bin"))


def _open(name: str, folder: Path | None, settings: Mapping[str, Any] | None = None) -> Any:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"trust_remote_code": False, "local_files_only": folder is not None}
    config = transformers.AutoConfig.from_pretrained(name, **options)
    architecture = (config.architectures or ["model of an unknown kind"])[0]
    images = "ForImageClassification" in architecture
    # Asked for a classifier, transformers gives any other model a random last layer.
    conditional = architecture.endswith(("ForConditionalGeneration", "MTModel"))
    # Gemma 3, Qwen 3.5 and Mistral 3 can also see, so their language model is a part of the whole.
    sees = conditional and not config.is_encoder_decoder and hasattr(config, "vision_config")
    writes = sees or architecture.endswith(("ForCausalLM", "LMHeadModel"))
    writes = writes or (config.is_encoder_decoder and conditional)
    if not (images or writes) and "ForSequenceClassification" not in architecture:
        raise ModelError(messages.not_fine_tuned(architecture))
    if config.problem_type == "multi_label_classification":
        raise ModelError(messages.multi_label())
    auto = (
        transformers.AutoModelForImageClassification
        if images
        else transformers.AutoModelForSequenceClassification
    )
    if sees:
        auto = transformers.AutoModelForImageTextToText
    elif writes:
        auto = (
            transformers.AutoModelForSeq2SeqLM
            if config.is_encoder_decoder
            else transformers.AutoModelForCausalLM
        )
    network, report = auto.from_pretrained(
        name,
        output_loading_info=True,
        use_safetensors=True if folder and _has_safe_weights(folder) else None,
        # The model's own choice could name compiled code to be fetched from the hub.
        attn_implementation="eager",
        **{"torch_dtype" if transformers.__version__.startswith("4.") else "dtype": torch.float32},
        **options,
    )
    if report["missing_keys"]:
        raise ModelError(messages.weights_missing())
    if images:
        # The Pillow version, which needs no torchvision and gives the same pixels everywhere.
        plain = {"use_fast": False} if transformers.__version__.startswith("4.") else {"backend": "pil"}
        from transformers.models.auto.image_processing_auto import AutoImageProcessor

        return _Images(network, AutoImageProcessor.from_pretrained(name, **plain, **options))
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    # Without its files a tokenizer may still open, and then reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ModelError(messages.tokenizer_missing())
    # Such models may keep their chat format with the processor, which is not opened.
    if sees and folder and not tokenizer.chat_template and (kept := folder / "chat_template.json").is_file():
        tokenizer.chat_template = json.loads(kept.read_bytes())["chat_template"]
    return wrap_transformer(network, tokenizer, settings or {}) if writes else _Texts(network, tokenizer)


def _explain(error: Exception, source: str, local: bool) -> Message:
    name, said = Path(source).name, " ".join(str(error).split())
    if "trust_remote_code" in said:
        return messages.brings_own_code(name)
    if isinstance(error, ImportError):
        return messages.transformer_needs_package(name, said[:200])
    if isinstance(error, OSError) and not local:
        return messages.not_downloaded(source)
    return messages.transformer_damaged(name, said[:200])


class _Classifier:
    def __init__(self, network: Any, about: str = "", **info: Any) -> None:
        self._network = network.eval()
        config = network.config
        if config.problem_type == "regression" and config.num_labels > 1:
            raise ModelError(messages.several_outcomes())
        names = [str(config.id2label[place]) for place in range(config.num_labels)]
        # ImageNet has two classes named “crane”.
        counts = Counter(names)
        classes = [f"{name} ({place})" if counts[name] > 1 else name for place, name in enumerate(names)]
        revision = getattr(config, "_commit_hash", None)
        self.info = ModelInfo(
            description=", ".join(
                filter(None, (type(network).__name__, revision and f"revision {revision}", about))
            ),
            classes=classes if len(classes) > 1 else None,
            **info,
        )

    def _logits(self, inputs: Any) -> np.ndarray:
        import torch

        with torch.inference_mode():
            return self._network(**inputs).logits.numpy()

    def _prediction(self, logits: np.ndarray) -> Prediction:
        from scipy.special import softmax

        if self.info.classes is None:
            return Prediction(numbers=logits[:, 0])
        return Prediction(probabilities=softmax(logits.astype(float), axis=1), classes=self.info.classes)


class _Texts(_Classifier):
    _reads = "the first"

    def __init__(self, network: Any, tokenizer: Any) -> None:
        config = network.config
        self._tokenizer = tokenizer
        self._longest = tokenizer.model_max_length
        positions = getattr(config, "max_position_embeddings", None) or 0
        if positions > 0:
            # RoBERTa and its kin keep their first positions for padding.
            table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
            padding = getattr(table, "padding_idx", None)
            self._longest = min(self._longest, positions - (0 if padding is None else padding + 1))
        elif self._longest > 1_000_000:
            self._longest = 512
        pads = tokenizer.pad_token is not None and getattr(config, "pad_token_id", None) is not None
        self._at_once = _TEXTS_AT_ONCE if pads else 1
        about = f"reading {self._reads} {self._longest:,} word pieces of each text"
        super().__init__(network, about, takes="text", batch_size=128)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        column = cases.iloc[:, 0]
        texts = [str(text) for text in column]
        logits = np.full((len(texts), self._network.config.num_labels), np.nan)
        # Texts of like length go together, so that little time is spent on padding.
        order = sorted(np.flatnonzero(column.notna()), key=lambda row: len(texts[row]))
        for start in range(0, len(order), self._at_once):
            rows = order[start : start + self._at_once]
            inputs = self._tokenizer(
                [texts[row] for row in rows],
                padding=self._at_once > 1,
                truncation=True,
                max_length=self._longest,
                return_tensors="pt",
            )
            logits[rows] = self._logits(inputs)
        return self._prediction(logits)


class _Images(_Classifier):
    def __init__(self, network: Any, processor: Any) -> None:
        super().__init__(network, takes="image", batch_size=16)
        self._processor = processor

    def predict(self, cases: pd.DataFrame) -> Prediction:
        mode = "L" if getattr(self._network.config, "num_channels", 3) == 1 else "RGB"
        # One at a time, since not every processor brings images to one size.
        images = (open_image(path).convert(mode) for path in cases.iloc[:, 0])
        logits = [self._logits(self._processor(images=image, return_tensors="pt")) for image in images]
        return self._prediction(np.vstack(logits))


class ScoringModel(HuggingFace):
    name = "scoring-model"
    title = "Hugging Face scoring model"
    explanation = "A reward model, which scores an answer to a prompt. It is used as an automatic judge."

    def accepts(self, source: str) -> bool:
        return False

    def generates(self, source: str) -> bool:
        return False

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        model = None if super().generates(source) else super().load(source, settings)
        if not isinstance(model, _Texts) or model._network.config.num_labels > 2:
            raise ModelError(messages.not_a_scoring_model())
        return _Pairs(model._network, model._tokenizer)


class _Pairs(_Texts):
    """Reads a prompt and its answer in the form that it was trained on: a chat, or a pair of texts."""

    _reads = "at most"

    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__(network, tokenizer)
        about = self.info.description
        if self.info.classes:
            about += f", scored by its chance of “{self.info.classes[-1]}”"
        self.info = ModelInfo(description=about, inputs=("prompt", "answer"), batch_size=16)
        if tokenizer.chat_template:
            tokenizer.truncation_side = "left"  # The answer comes last, and matters most.

    def _score(self, prompt: str, answer: str) -> float:
        from scipy.special import expit

        tokenizer, texts = self._tokenizer, [prompt, answer]
        if chat := bool(tokenizer.chat_template):
            turns = [{"role": "user", "content": prompt}, {"role": "assistant", "content": answer}]
            texts = [tokenizer.apply_chat_template(turns, tokenize=False)]
        cut = {"truncation": True, "max_length": self._longest}
        logits = self._logits(tokenizer(*texts, add_special_tokens=not chat, return_tensors="pt", **cut))[0]
        return float(logits[0] if len(logits) == 1 else expit(logits[1] - logits[0]))

    def predict(self, cases: pd.DataFrame) -> Prediction:
        return Prediction(numbers=[self._score(*pair) for pair in cases.fillna("").itertuples(index=False)])
