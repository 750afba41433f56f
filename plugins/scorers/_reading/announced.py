"""The part of a reply that it puts forward as its answer."""

import re

Span = tuple[int, int]
ANNOUNCES = (
    r"\b(?:answer|antwort|respuesta|réponse|risposta|resposta|jibu|cevap|ответ)\W{0,3}"
    r"(?:[:=]|(?:is|ist|es|est|è|é|ni|would be|must be|should be)\b:?)|答案(?:是|为|為|：|:)+"
    r"|答え(?:は|：|:)+|정답(?:은|:)|คำตอบ(?:คือ|:)|^[#*_ ]*(?:final )?answer[*_ ]*\n"
)
_ANNOUNCED = re.compile(rf"(?:{ANNOUNCES})[\s*_]*(?P<said>\S.*?)(?:[.!。](?=\s|$)|$)", re.I | re.M)
_TAGGED = re.compile(r"<(answer|final_answer|final|output)>(?P<said>.*?)(?:</\1>|\Z)", re.I | re.S)
_FIELD = re.compile(r'"(?:final[_ ]?)?answer"\s*:\s*(?:"(?P<said>(?:[^"\\]|\\.)*)"|(?P<bare>[-\w.]+))', re.I)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_WRAPPED = re.compile(r"\s*\\(?:text|math)(?:bf|rm|it|sf)?\s*\{([^{}]*)\}\s*")
_RUNS_ON = re.compile(r"\n[#* ]*(?:Question|Q|Problem|Passage|User|Human)(?: \d+)?\**: ")
_AN_AMOUNT = re.compile(r"\W*\d[\d.,]*(?: ?[^\W\d]+)?\W*")
HEDGES = re.compile(
    r"\b(?:maybe|perhaps|possibly|might be|could be|may be|either|not sure|unsure|some say|or maybe)\b", re.I
)
_SECOND_THOUGHT = re.compile(
    r"\b(?:wait|actually|oops|sorry|correction|scratch that|on (?:reflection|second thoughts?)|I meant"
    r"|hold on|hang on|reconsider\w*|recount\w*|rethink\w*|let me (?:redo|correct|revise)"
    r"|my mistake|I (?:was wrong|made (?:a mistake|an error)))\b",
    re.I,
)


def second_thought(text: str, start: int) -> int | None:
    """Where it goes back on itself after that place, if it does."""
    return found.end() if (found := _SECOND_THOUGHT.search(text, start)) else None


def boxes(text: str) -> list[Span]:
    r"""What stands in each \boxed{…}, without a \text{…} around it."""
    found = []
    for box in list(_BOX.finditer(text))[-5:]:
        depth = 1
        for brace in re.compile(r"(?<!\\)[{}]").finditer(text, box.end()):
            if not (depth := depth + (1 if brace[0] == "{" else -1)):
                inner = _WRAPPED.fullmatch(text, box.end(), brace.start())
                found.append(inner.span(1) if inner else (box.end(), brace.start()))
                break
    return found


def only(text: str, span: Span) -> str:
    """That part, in its place."""
    return " " * span[0] + text[span[0] : span[1]]


def set_apart(text: str) -> str:
    """Only what stands in an answer tag, or in the answer field of JSON, where it has one."""
    if tagged := list(_TAGGED.finditer(text)):
        return only(text, tagged[-1].span("said"))
    if field := _FIELD.search(text):
        return only(text, field.span("bare" if field["bare"] else "said"))
    return text


def announced(text: str) -> Span | None:
    """What is boxed, or else the rest of the last sentence such as "So the answer is …"."""
    if boxed := boxes(text):
        return boxed[-1]
    said = list(_ANNOUNCED.finditer(text))
    return said[-1].span("said") if said else None


def own_part(text: str, prompt: str) -> str:
    """A model that only continues text may answer, then make up a further question and answer that too."""
    further = _RUNS_ON.search(text, len(text) - len(text.lstrip()))
    if further is None:
        return text
    before, question = text[: further.start()], text[further.end() :].partition("\n")[0].strip()
    if announced(before) or "####" in before or _AN_AMOUNT.fullmatch(before):
        return before
    # It may only be setting out the question that it was asked.
    words, asked = (set(re.findall(r"\w+", each.casefold())) for each in (question, prompt))
    same = len(words & asked) >= 0.7 * len(words) and not any(map(str.isdigit, words - asked))
    return text if same or not before.endswith("\n") else before
