"""How the rows of a table become requests to a language model."""

import json
import re
from collections.abc import Sequence

import pandas as pd

from workbench.domain import messages
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.language.conversation import LETTERS, Conversation
from workbench.domain.language.tool_calls import offered
from workbench.domain.language.turns import from_lines, from_list
from workbench.domain.setup import Setup
from workbench.domain.task_traits import TaskTraits
from workbench.domain.wording import quoted

# A table that the program makes says all that matters in these columns, whatever the study's settings.
CONVERSATION, EXPECTED, RULE, UNIT = (f"workbench:{n}" for n in ("conversation", "expected", "rule", "unit"))

STATE_CONFIDENCE = "Then, on a line of its own, say how sure you are, in the form: Confidence: NN%"
SLOT = re.compile(r"\{([^{}\n]+)\}")
PROMPT_NAME = re.compile(r"^(?!.*(?:system|[\W_]id$)).*(?:prompt|question|problem|instruction|query)", re.I)
_ANSWER_NAME = re.compile(r"answer|solution|explanation|rationale|working|reference|response|reply", re.I)


def texts(values: pd.Series) -> list[str]:
    """Each cell as text, with blanks as empty strings."""
    return ["" if blank else label_text(value) for value, blank in zip(values, values.isna(), strict=True)]


def usual_instruction(task: TaskTraits, options: int) -> str:
    """How a model is told to answer, where the user has not said."""
    if task.asks_for_number:
        return "End your reply with the answer as a number, in the form: Answer: N"
    if task.options or options:
        return f"Answer with only the {'letter' if options <= len(LETTERS) else 'number'} of the best option."
    return ""


def prompt_column(cases: Cases) -> str | None:
    """The chosen one. Or else, of the inputs that play no other part, by its name and then its length."""
    setup = cases.setup
    if setup.main_input in setup.named("input"):
        return setup.main_input
    free = [
        column.name
        for column in setup.columns
        if column.role == "input" and column.kind in ("text", "category")
        if column.name not in setup.asking.columns
    ]

    def merit(name: str) -> tuple[bool, bool, int]:
        cells = texts(cases.frame[name].head(500))
        # A column called "question" may only say which of a few is asked about a premise.
        asks = bool(PROMPT_NAME.search(name)) and 2 * len(set(cells)) > len(cells)
        return not _ANSWER_NAME.search(name), asks, sum(map(len, cells))

    return max(free, key=merit, default=None)


def slots(template: str, setup: Setup) -> list[str]:
    """The columns that a template names. Other braces are text, as in an example of JSON."""
    known = {column.name for column in setup.columns}
    return [name for name in SLOT.findall(template) if name in known]


def check_template(template: str, setup: Setup) -> None:
    """Refuses a prompt that names an unknown column or no column, or that shows the outcome."""
    for name in SLOT.findall(template):
        if name.isidentifier():
            setup.column(name)
    if setup.outcome in (*slots(template, setup), *setup.asking.columns):
        raise InputError(messages.prompt_shows_outcome(setup.outcome))
    if template.strip() and not slots(template, setup):
        raise InputError(messages.prompt_names_no_column())


def prompt_columns(cases: Cases) -> list[str]:
    """The columns whose values go into the prompt itself."""
    setup = cases.setup
    if setup.asking.template:
        return slots(setup.asking.template, setup)
    if setup.traits.language or setup.main_input in setup.named("input"):
        return [name for name in [prompt_column(cases)] if name]
    return [
        name
        for name in setup.named("input")
        if setup.column(name).kind != "image" and name not in setup.asking.columns
    ]


def usual_template(cases: Cases) -> str:
    """The prompt that is used where none is written, as a template."""
    names = prompt_columns(cases.under(cases.setup.but(asking=cases.setup.asking.but(template=""))))
    return "\n".join(f"{{{name}}}" if len(names) == 1 else f"{name}: {{{name}}}" for name in names)


def columns_read(cases: Cases) -> tuple[str, ...]:
    """Every column that a language model is shown, with options, documents and earlier turns."""
    return tuple(dict.fromkeys((*prompt_columns(cases), *cases.setup.asking.columns)))


def _prompts(cases: Cases, frame: pd.DataFrame) -> list[str]:
    template, names = cases.setup.asking.template, prompt_columns(cases)
    values = {name: texts(frame[name]) for name in names}

    def prompt(row: int) -> str:
        if template:
            return SLOT.sub(lambda slot: values[slot[1]][row] if slot[1] in values else slot[0], template)
        if len(names) == 1:
            return values[names[0]][row]
        return "\n".join(f"{name}: {values[name][row]}" for name in names)

    return [prompt(row) for row in range(len(frame))]


def as_list(text: str) -> list[object] | None:
    """A cell that holds a list, as JSON or as Python prints one."""
    if not (text.startswith("[") and text.endswith("]")):
        return None
    from ast import literal_eval

    for read in (json.loads, literal_eval):
        try:
            return list(read(text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None


def _items(cell: str) -> list[str]:
    found = as_list(cell)
    return [cell] if found is None else [label_text(each) for each in found]


def _options(cells: Sequence[str]) -> tuple[str, ...]:
    if len(cells) == 1:
        items = _items(cells[0])
        cells = items if len(items) > 1 else re.split(r"\s*[\n|]\s*", cells[0])
    given = list(cells)
    while given and not given[-1]:  # A blank in the middle stays, or later options would change letter.
        given.pop()
    return tuple(given)


def read_turns(cell: str) -> list[tuple[str, str]]:
    """From a list of messages, a list of alternating texts, or lines that start "User:" and "Assistant:"."""
    return from_lines(cell) if (found := as_list(cell)) is None else from_list(found, cell)


def _tools(cell: str) -> str:
    try:
        return cell and offered(found if (found := as_list(cell)) is not None else [json.loads(cell)])  # type: ignore[arg-type]
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(messages.unreadable_tools(cell)) from None


def conversations(cases: Cases, frame: pd.DataFrame | None = None) -> list[Conversation]:
    """What a language model is asked for each row of `frame`, which is the cases unless given."""
    setup, asking = cases.setup, cases.setup.asking
    frame = cases.frame if frame is None else frame
    if CONVERSATION in frame.columns:
        return [Conversation.from_json(text) for text in frame[CONVERSATION]]
    classes = cases.classes.names if setup.has_classes else ()

    def cells(*names: str | None) -> list[tuple[str, ...]]:
        columns = [texts(frame[name]) for name in names if name]
        return list(zip(*columns, strict=True)) if columns else [()] * len(frame)

    made = []
    for prompt, choices, documents, earlier, system, tools, steps in zip(
        _prompts(cases, frame),
        cells(*asking.options if setup.traits.options else ()),
        cells(*asking.documents),
        cells(asking.turns),
        cells(asking.system),
        cells(asking.tools),
        cells(asking.steps),
        strict=True,
    ):
        options, turns = classes or _options(choices), read_turns(earlier[0]) if earlier else []
        instruction = asking.instruction
        if instruction is None:
            instruction = usual_instruction(setup.traits, len(options))
            if not setup.traits.language and not asking.template:
                instruction = f"What is {quoted(setup.outcome)} for this case? {instruction}"
        if asking.confidence == "stated":
            instruction = f"{instruction} {STATE_CONFIDENCE}".strip()
        made.append(
            Conversation(
                prompt,
                options,
                instruction=instruction,
                turns=tuple(turn for turn in turns if turn[0] != "system"),
                documents=tuple(item for cell in documents if cell for item in _items(cell)),
                system="\n\n".join(filter(None, (*system, *(w for role, w in turns if role == "system")))),
                seed=setup.seed,
                tools=_tools(tools[0]) if tools else "",
                steps=tuple(read_turns(steps[0])) if steps else (),
            )
        )
    return made
