"""What a user sees of a reply: not the model's private reasoning, nor the tokens that frame it."""

import re

_TAGS = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|scratch_pad|inner_monologue|analysis"
_OPENS = (
    rf"<(?:\w+:)?(?:{_TAGS})>|\[(?:think|thinking|thought|reasoning)\]|◁think▷|<\|begin_of_thought\|>"
    r"|<\|START_THINKING\|>|<\|think\|>|<\|channel\|>analysis|<\|channel>thought|<unused94>"
    # Some servers drop gpt-oss's special tokens, and leave the channels' names run into the text.
    r"|\A\s*(?:(?-i:analysis(?=[A-Z]))|Thinking\.\.\.\n|Here is my thought process:)"
)
_CLOSES = (
    rf"</(?:\w+:)?(?:{_TAGS})>|\[/(?:think|thinking|thought|reasoning)\]|◁/think▷|<\|end_of_thought\|>"
    r"|<\|END_THINKING\|>|<\|/think\|>|<\|channel\|>final|<channel\|>|<unused95>"
    r"|assistantfinal|\.\.\.done thinking\.|^Here is my response:"
)
_EDGE = re.compile(rf"(?P<opens>{_OPENS})|{_CLOSES}", re.I | re.M)
_BLOCK = re.compile(
    r"```(?:thinking|thought|reasoning)\n.*?(?:```|\Z)|<details type=.reasoning.*?(?:</details>|\Z)", re.S
)
_TOKEN = re.compile(
    r"<\|(?:im_end|eot_id|eom_id|end|end_of_text|endoftext|return|message|(?:begin|end)_of_(?:solution|box)"
    r"|(?:START|END)_(?:RESPONSE|TEXT))\|>|<end_of_turn>|<eos>|</s>\s*\Z|<\uff5cend▁of▁sentence\uff5c>"
)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def visible(text: str) -> str:
    """Spaces stand in for what is hidden, so positions still hold. Unended reasoning hides the rest."""
    shown, done, inside = [], 0, False
    for edge in _EDGE.finditer(text):
        # Some chat formats open the reasoning themselves, so that the reply holds only its end.
        kept = text[done : edge.start()] if edge["opens"] and not inside else ""
        shown.append(kept.ljust(edge.end() - done))
        done, inside = edge.end(), bool(edge["opens"])
    shown.append(" " * (len(text) - done) if inside else text[done:])
    return _TOKEN.sub(_spaces, _BLOCK.sub(_spaces, "".join(shown)))


def starts_inside_reasoning(text: str) -> bool:
    """Whether it ends reasoning that it never opened."""
    return bool((edge := _EDGE.search(text)) and not edge["opens"])
