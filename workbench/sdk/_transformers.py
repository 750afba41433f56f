"""A causal or sequence-to-sequence model of transformers, as a language model."""

import time
import zlib
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.wording import shortened
from workbench.sdk import messages
from workbench.sdk.loaders import ModelInfo


class TransformerModel:
    """One case at a time, so that padding never makes a reply depend on the cases beside it."""

    def __init__(self, network: Any, tokenizer: Any, settings: Mapping[str, Any]) -> None:
        self._network, self._tokenizer, config = network.eval(), tokenizer, network.config
        self._system, self._longest = (
            str(settings.get("system") or ""),
            int(settings.get("max_tokens") or 256),
        )
        self._temperature, self._causal = (
            float(settings.get("temperature") or 0),
            not config.is_encoder_decoder,
        )
        self._room = getattr(config, "max_position_embeddings", None) or tokenizer.model_max_length
        revision = getattr(config, "_commit_hash", None)
        about = [
            type(network).__name__,
            revision and f"revision {revision}",
            f"at temperature {self._temperature:g}, writing up to {self._longest:,} tokens",
            self._system and f"with the system prompt “{self._system}”",
        ]
        untrained = messages.no_chat_format()
        self.info = ModelInfo(
            description=", ".join(filter(None, about)),
            takes="conversation",
            batch_size=2,
            longest_reply=self._longest,
            notes=[untrained] * (self._causal and not tokenizer.chat_template),
        )

    def generate(self, conversations: Sequence[Conversation]) -> list[Reply]:
        import torch
        from jinja2 import TemplateError

        replies = []
        for each in conversations:
            try:
                with torch.inference_mode():
                    replies.append(self._reply(each))
            except TemplateError as error:
                replies.append(
                    Reply(status="failed", error=messages.chat_format_refuses(shortened(str(error), 200)))
                )
        return replies

    def _encoded(self, asked: Conversation) -> Any:
        messages, tokenizer = asked.messages(self._system), self._tokenizer
        if tokenizer.chat_template:
            text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True)
        else:
            text = "\n\n".join(each["content"] for each in messages)
        return tokenizer(text, add_special_tokens=not tokenizer.chat_template, return_tensors="pt").input_ids

    def _reply(self, asked: Conversation) -> Reply:
        import torch

        began, given = time.perf_counter(), self._encoded(asked)
        size = given.shape[1]
        if not 0 < size < self._room:
            return Reply(status="failed", error=messages.case_too_long(size, self._room))
        temperature = self._temperature if asked.temperature is None else asked.temperature
        sampling = {"temperature": temperature, "top_k": 0, "top_p": 1.0} if temperature else {}
        # With the prompt, or every case would get the same random draws.
        torch.manual_seed(zlib.crc32(asked.to_json().encode(errors="replace")))
        made = self._network.generate(
            given,
            attention_mask=torch.ones_like(given),
            max_new_tokens=min(self._longest, self._room - size) if self._causal else self._longest,
            do_sample=bool(temperature),
            num_beams=1,
            output_logits=True,
            return_dict_in_generate=True,
            **sampling,
        )
        seconds, written = time.perf_counter() - began, made.sequences[0, -len(made.logits) :].tolist()
        chances = [
            float(step[0].log_softmax(-1)[token]) for step, token in zip(made.logits, written, strict=True)
        ]
        ends = self._network.generation_config.eos_token_id
        ended = written[-1] in (ends if isinstance(ends, list) else [ends])
        text, pieces = self._pieces(written)
        return Reply(
            text,
            "complete" if ended else "cut off",
            tokens=tuple(zip(pieces, chances, strict=True)),
            input_tokens=size,
            output_tokens=len(written),
            seconds=seconds,
            prompt_loss=self._loss(asked.prompt),
        )

    def _pieces(self, written: list[int]) -> tuple[str, list[str]]:
        """What each token adds to the text. Decoded alone, one can lose its space or be half a character."""
        starts = self._tokenizer.batch_decode(
            [written[: n + 1] for n in range(len(written))], skip_special_tokens=True
        )
        ends = accumulate((len(each) * starts[-1].startswith(each) for each in starts), max, initial=0)
        return starts[-1], [starts[-1][start:end] for start, end in pairwise(ends)]

    def _loss(self, text: str) -> float | None:
        """Of the case's own words, without the chat format. The first token has nothing to follow from."""
        tokens = self._tokenizer(text, return_tensors="pt").input_ids
        return (
            float(self._network(tokens, labels=tokens).loss) if self._causal and tokens.shape[1] > 1 else None
        )
