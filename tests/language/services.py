"""A perfect model behind services that misbehave as their own docs and source say."""

import re
from collections import Counter

from tests.chat_mock import Raw, completion


def answer(prompt):
    return str(sum(map(int, re.search(r"(\d+) \+ (\d+)", prompt).groups())))


def error(code, message, **more):
    return {"error": {"code": code, "message": message, **more}}


def counted(raw, **usage):
    raw.body["usage"] = usage
    return raw


def at_first(raw):
    """Every question fails twice before it is answered."""

    def service(clock):
        seen = Counter()

        def script(prompt, _):
            seen[prompt] += 1
            return raw if seen[prompt] <= 2 else answer(prompt)

        return script

    return service


def for_a_minute(raw):
    return lambda clock: lambda prompt, _: raw if clock.latest < 60 else answer(prompt)


def no_log_probabilities(clock):
    refusal = Raw(403, error(None, "You are not allowed to request logprobs from this model"))
    return lambda prompt, request: refusal if "logprobs" in request else answer(prompt)


def thinker(cut_off, most=10**6):
    """It needs 3,000 tokens. `cut_off` is what it returns with fewer."""

    def script(prompt, request):
        if request["max_tokens"] > most:
            return Raw(400, error(None, f"max_tokens is too large. This model supports at most {most}"))
        if request["max_tokens"] < 3_000:
            return cut_off
        return counted(completion(answer(prompt)), prompt_tokens=10, completion_tokens=1, total_tokens=3_010)

    return lambda clock: script


def ollama(context=2_048, halves=False):
    """Whole early turns are dropped first, and then tokens. Here a token is a word."""

    def script(prompt, request):
        sizes = [len(each["content"].split()) for each in request["messages"]]
        while len(sizes) > 1 and sum(sizes) > context:
            sizes.pop(0)
        read = sum(sizes) if sum(sizes) <= context else context // 2 + 2 if halves else context
        whole = read == sum(len(each["content"].split()) for each in request["messages"])
        raw = counted(completion(answer(prompt) if whole else "0"), prompt_tokens=read, completion_tokens=1)
        raw.body["system_fingerprint"] = "fp_ollama"
        return raw

    return lambda clock: script


_BROKEN_CHOICE = {
    "message": {"content": "0"},
    "finish_reason": "error",
    **error(502, "Provider disconnected"),
}
MISBEHAVING = {
    "error inside a 200": at_first(Raw(200, error(502, "Provider returned error"))),
    "error inside the choice": at_first(Raw(200, {"choices": [_BROKEN_CHOICE]})),
    "no choice": at_first(Raw(200, {"choices": []})),
    "504": at_first(Raw(504, "<html>Gateway Time-out</html>")),
    "error in a list": at_first(Raw(500, [error(500, "Internal error", status="INTERNAL")])),
    "error in a list inside a 200": at_first(Raw(200, [error(503, "Overloaded")])),
    "403 for log-probabilities": no_log_probabilities,
    "a minute's quota": for_a_minute(Raw(429, [error(429, "Exhausted", status="RESOURCE_EXHAUSTED")])),
    "a minute's quota inside a 200": for_a_minute(Raw(200, error(429, "Rate limit exceeded"))),
    "a minute's quota with short hints": for_a_minute(Raw(429, "", {"retry-after-ms": "20"})),
    "hidden thinking": thinker(completion("", "length")),
    "thinking with no message": thinker(Raw(200, {"choices": [{"finish_reason": "length"}]})),
    "thinking that ends in a 400": thinker(
        Raw(400, error(None, "max_tokens or model output limit was reached"))
    ),
    "thinking in tags": thinker(completion("<think>First, 1 and", "length")),
    "thinking in a field": thinker(completion("It is", "length", reasoning_content="First"), most=8_192),
    "Ollama": ollama(),
    "Ollama that keeps half": ollama(3_000, halves=True),
}
