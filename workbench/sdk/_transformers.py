"""A causal or sequence-to-sequence model of transformers, as a language model."""

import json
import re
import time
import zlib
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.wording import shortened
from workbench.sdk import messages
from workbench.sdk.loaders import ModelInfo

_USUAL_ROOM, _ROOM_TO_THINK = 512, 8_192
_OPEN_THOUGHT = re.compile(r"(?:<think>|\[THINK\])\s*$")
_CALL = re.compile(r"<tool_call>\s*(\{.*?\})\s*</tool_call>", re.S)
_THOUGHT_MARKS = ("<think>", "</think>", "[THINK]", "[/THINK]")


def _with_calls(text: str) -> str:
    """Calls written in the commonest chat format, as a server would give them."""
    try:
        return Reply.calls_in({"tool_calls": list(map(json.loads, _CALL.findall(text)))}) or text
    except (ValueError, LookupError):
        return text


class TransformerModel:
    """One case at a time, so that padding never makes a reply depend on the cases beside it."""

    def __init__(self, network: Any, tokenizer: Any, settings: Mapping[str, Any]) -> None:
        self._network, self._tokenizer, config = network.eval(), tokenizer, network.config
        self._system, chosen = str(settings.get("system") or ""), int(settings.get("max_tokens") or 0)
        self._longest, self._thinking = chosen or _USUAL_ROOM, chosen or _ROOM_TO_THINK
        # Left out with the other special tokens, they would make the thinking look like the answer.
        special = {n for n, token in tokenizer.added_tokens_decoder.items() if token.special}
        self._unwritten = {
            n
            for n in special | set(tokenizer.all_special_ids)
            if tokenizer.convert_ids_to_tokens(n) not in _THOUGHT_MARKS
        }
        self._temperature, self._causal = (
            float(settings.get("temperature") or 0),
            not config.is_encoder_decoder,
        )
        positions = getattr(config.get_text_config(), "max_position_embeddings", None)
        self._room = positions or tokenizer.model_max_length
        revision = getattr(config, "_commit_hash", None)
        about = [
            type(network).__name__,
            revision and f"revision {revision}",
            f"at temperature {self._temperature:g}",
            f"writing up to {chosen:,} tokens" * bool(chosen),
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

    def _encoded(self, asked: Conversation) -> tuple[Any, str]:
        """The tokens, and any thought that the chat format opens for the model."""
        messages, tokenizer = asked.messages(self._system), self._tokenizer
        if tokenizer.chat_template:
            for call in (call for each in messages for call in each.get("tool_calls", ())):
                call["function"]["arguments"] = json.loads(call["function"]["arguments"])
            text = tokenizer.apply_chat_template(
                messages, tools=json.loads(asked.tools or "null"), tokenize=False, add_generation_prompt=True
            )
        else:
            text = "\n\n".join(each["content"] for each in messages)
        tokens = tokenizer(text, add_special_tokens=not tokenizer.chat_template, return_tensors="pt")
        return tokens.input_ids, opened[0] if (opened := _OPEN_THOUGHT.search(text)) else ""

    def _reply(self, asked: Conversation) -> Reply:
        import torch

        began, (given, opened) = time.perf_counter(), self._encoded(asked)
        size = given.shape[1]
        if not 0 < size < self._room:
            return Reply(status="failed", error=messages.case_too_long(size, self._room))
        temperature = self._temperature if asked.temperature is None else asked.temperature
        sampling = {"temperature": temperature, "top_k": 0, "top_p": 1.0} if temperature else {}
        # With the prompt, or every case would get the same random draws.
        torch.manual_seed(zlib.crc32(asked.to_json().encode(errors="replace")))
        written: list[int] = []
        chances: list[float] = []
        last: dict[str, Any] = {}

        def step(tokens: Any, *_: Any, **__: Any) -> Any:
            """Keeps one chance a token: every step's logits would take gigabytes for a long thought."""
            written.append(int(tokens[0, -1]))
            chances.append(float(last["logits"].log_softmax(-1)[written[-1]]))
            full = len(written) == self._longest
            return torch.tensor([full and not Reply(opened + self._text(written)).shows_thinking])

        with self._network.register_forward_hook(lambda _, __, out: last.update(logits=out.logits[0, -1])):
            self._network.generate(
                given,
                attention_mask=torch.ones_like(given),
                max_new_tokens=min(self._thinking, self._room - (size if self._causal else 1)),
                do_sample=bool(temperature),
                num_beams=1,
                stopping_criteria=[step],
                **sampling,
            )
        seconds, ends = time.perf_counter() - began, self._network.generation_config.eos_token_id
        ended = written[-1] in (ends if isinstance(ends, list) else [ends])
        text, pieces = self._pieces(written)
        said = _with_calls(opened + text) if asked.tools else opened + text
        tokens = (*[(opened, 0.0)] * bool(opened), *zip(pieces, chances, strict=True))
        return Reply(
            said,
            "complete" if ended else "cut off",
            tokens=tokens if said == opened + text else (),
            input_tokens=size,
            output_tokens=len(written),
            seconds=seconds,
            prompt_loss=self._loss(asked.prompt),
        )

    def _text(self, written: list[int]) -> str:
        return str(self._tokenizer.decode([each for each in written if each not in self._unwritten]))

    def _pieces(self, written: list[int]) -> tuple[str, list[str]]:
        """What each token adds to the text. Decoded alone, one can lose its space or be half a character."""
        text = self._text(written)
        starts = (self._text(written[: n + 1]) for n in range(len(written)))
        ends = accumulate((len(each) * text.startswith(each) for each in starts), max, initial=0)
        return text, [text[start:end] for start, end in pairwise(ends)]

    def _loss(self, text: str) -> float | None:
        """Of the case's own words, without the chat format. The first token has nothing to follow from."""
        tokens = self._tokenizer(text, return_tensors="pt").input_ids
        return (
            float(self._network(input_ids=tokens, labels=tokens).loss)
            if self._causal and tokens.shape[1] > 1
            else None
        )
