"""Folders of models that can also see, and local models that think. The weights are random and tiny."""

import pytest

from workbench.sdk import Conversation, Loader

pytestmark = pytest.mark.slow
transformers = pytest.importorskip("transformers")
SMALL = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TEXT = SMALL | {"vocab_size": 40, "num_key_value_heads": 1, "head_dim": 8, "max_position_embeddings": 600}
VISION = SMALL | {"image_size": 28, "patch_size": 14}
ROPE = {"rope_type": "default", "mrope_section": [2, 1, 1], "partial_rotary_factor": 1.0, "rope_theta": 1e4}
KINDS = {
    "Gemma3": (TEXT, VISION),
    "Mistral3": (TEXT | {"model_type": "mistral"}, VISION | {"model_type": "pixtral", "head_dim": 8}),
    "Qwen3_5": (
        TEXT | {"layer_types": ["full_attention"], "rope_parameters": ROPE},
        {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 16},
    ),
}


def saved(folder, kind, opening=""):
    from tokenizers import Tokenizer, models

    text, vision = KINDS[kind]
    config = getattr(transformers, f"{kind}Config")(text_config=dict(text), vision_config=dict(vision))
    network = getattr(transformers, f"{kind}ForConditionalGeneration")(config)
    network.generation_config.eos_token_id = 1_000  # It never ends.
    network.save_pretrained(folder)
    words = Tokenizer(models.BPE({chr(ord("A") + n): n for n in range(40)}, []))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words)
    tokenizer.chat_template = "{% for m in messages %}{{ m.content }}{% endfor %}" + opening
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_a_language_model(kind, registry, tmp_path):
    model = registry.get(Loader, "hugging-face").load(saved(tmp_path, kind), {"max_tokens": 3})
    (reply,) = model.generate([Conversation("ABC")])
    assert (reply.status, reply.input_tokens, len(reply.tokens)) == (
        "cut off",
        3,
        3,
    ) and reply.prompt_loss > 0


@pytest.mark.parametrize(("opening", "longer"), [("", False), ("<think>", True)])
def test_only_a_model_that_thinks_may_write_on(opening, longer, registry, tmp_path):
    model = registry.get(Loader, "hugging-face").load(saved(tmp_path, "Mistral3", opening), {})
    (reply,) = model.generate([Conversation("ABC")])
    assert (reply.output_tokens > 512) == longer and reply.text.startswith(opening)
