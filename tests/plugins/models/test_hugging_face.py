import importlib.util
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from plugins.models import messages
from plugins.models.hugging_face import HuggingFace
from tests.messages import refused
from workbench.sdk import ModelError, check_model

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
TEXTS = pd.DataFrame({"text": ["good", "bad bad good", None, "good bad " * 600, "bad"]})


@pytest.fixture
def transformers():
    if not all(map(importlib.util.find_spec, HuggingFace.requires)):
        pytest.skip("needs the huggingface extra")
    import transformers

    transformers.set_seed(0)
    return transformers


@pytest.fixture
def text_folder(tmp_path, transformers):
    def build(kind="BertForSequenceClassification", tokenizer=True, **config):
        folder = tmp_path / "model"
        config = transformers.BertConfig(vocab_size=7, max_position_embeddings=16, **TINY, **config)
        getattr(transformers, kind)(config).bfloat16().save_pretrained(folder)
        if tokenizer:
            (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ngood\nbad\n")
        return folder

    return build


@pytest.mark.parametrize(
    ("source", "accepted"),
    [(SST2, True), ("timm/resnet18.a1_in1k", True), ("models/m.onnx", False), ("/a/b", False), ("", False)],
)
def test_names_are_told_from_paths(source, accepted):
    assert HuggingFace().accepts(source) == accepted


def test_downloads_and_pickled_weights_need_consent(tmp_path):
    loader = HuggingFace()
    assert loader.risk(SST2).has(messages.will_download)
    assert loader.fingerprint(SST2) is None
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "pytorch_model.bin").write_bytes(b"weights")
    assert loader.risk(str(tmp_path)).has(messages.pickled_weights)
    before = loader.fingerprint(str(tmp_path))
    (tmp_path / "pytorch_model.bin").rename(tmp_path / "model.safetensors")
    assert loader.risk(str(tmp_path)) is None
    assert loader.fingerprint(str(tmp_path)) != before


@pytest.mark.slow
def test_a_text_folder_takes_long_texts_and_leaves_blanks_unanswered(load, text_folder):
    model = load(text_folder(id2label={0: "sad", 1: "glad", 2: "sad"}))
    check_model(model, TEXTS)
    answers = model.predict(TEXTS)
    assert answers.classes == ["sad (0)", "glad", "sad (2)"]
    assert np.isnan(answers.probabilities).any(axis=1).tolist() == [False, False, True, False, False]
    assert "first 16 word pieces" in model.info.description


@pytest.mark.slow
def test_a_model_with_one_output_predicts_numbers(load, text_folder):
    model = load(text_folder(num_labels=1) / "model.safetensors")
    check_model(model, TEXTS)
    assert model.predict(TEXTS).numbers.shape == (5,)


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({"kind": "BertForMaskedLM"}, [messages.not_fine_tuned]),
        ({"tokenizer": False}, [messages.tokenizer_missing, messages.transformer_damaged]),
        ({"problem_type": "multi_label_classification"}, [messages.multi_label]),
    ],
)
def test_a_model_that_would_answer_nonsense_is_refused(load, text_folder, options, kinds):
    with pytest.raises(ModelError) as raised:
        load(text_folder(**options))
    assert raised.value.message.has(*kinds)


def test_a_missing_last_layer_is_not_filled_in_at_random(load, text_folder):
    config = text_folder("BertModel") / "config.json"
    config.write_text(config.read_text().replace("BertModel", "BertForSequenceClassification"))
    with refused(messages.weights_missing):
        load(config.parent)


def test_code_that_comes_with_a_model_is_not_run(tmp_path, load, transformers):
    (tmp_path / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.C"}})
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with refused(messages.brings_own_code):
        load(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_an_image_folder_matches_the_network_on_pixels_prepared_by_hand(
    tmp_path, load, transformers, pictures
):
    import torch

    config = transformers.ViTConfig(image_size=8, patch_size=4, num_labels=3, initializer_range=1.0, **TINY)
    network = transformers.ViTForImageClassification(config).eval()
    network.save_pretrained(tmp_path / "vit")
    recipe = {"image_processor_type": "ViTImageProcessor", "size": {"height": 8, "width": 8}}
    (tmp_path / "vit" / "preprocessor_config.json").write_text(json.dumps(recipe))
    model = load(tmp_path / "vit")
    check_model(model, pictures)
    pixels = np.stack([Image.open(path).convert("RGB").resize((8, 8)) for path in pictures.picture])
    logits = network(torch.tensor(pixels / 127.5 - 1).float().permute(0, 3, 1, 2)).logits
    assert model.predict(pictures).probabilities == pytest.approx(
        logits.softmax(1).detach().numpy(), abs=1e-4
    )


@pytest.mark.slow
def test_a_sentiment_model_from_the_hub_matches_the_librarys_pipeline(load, transformers):
    try:
        pipeline = transformers.pipeline("text-classification", SST2, device="cpu")
    except OSError:
        pytest.skip("the model hub cannot be reached")
    texts = pd.DataFrame({"text": ["A wonderful film.", "It broke after two days, sadly.", "It is a phone."]})
    model = load(SST2)
    check_model(model, texts)
    answers, expected = model.predict(texts), pipeline(texts.text.tolist())
    assert [answers.classes[n] for n in answers.probabilities.argmax(axis=1)] == [
        e["label"] for e in expected
    ]
    assert answers.probabilities.max(axis=1) == pytest.approx([e["score"] for e in expected], abs=1e-4)


@pytest.mark.parametrize("name", ["shards/1.safetensors", "additional_chat_templates/tools.jinja"])
def test_the_fingerprint_covers_parts_in_subfolders(tmp_path, registry, name):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    (tmp_path / "model.safetensors.index.json").write_text('{"weight_map": {"w": "shards/1.safetensors"}}')
    (tmp_path / name).parent.mkdir()
    prints = set()
    for content in ("old", "new"):
        (tmp_path / name).write_text(content)
        prints.add(registry.loader_for(str(tmp_path)).fingerprint(str(tmp_path)))
    assert len(prints) == 2
