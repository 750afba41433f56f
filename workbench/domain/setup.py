"""Everything that the user has decided about a study, as plain data."""

import re
from typing import Any, Literal, Self

from pydantic import Field

from workbench.domain import messages
from workbench.domain.audit import Audit
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.naming import Naming
from workbench.domain.review_settings import ReviewSettings
from workbench.domain.selection import InGroups
from workbench.domain.table import Kind
from workbench.domain.table_ref import TableRef
from workbench.domain.task_traits import BINARY, TaskTraits, traits_of

# `withheld` is an input that seems to give the outcome away; `answers` holds a model's saved answers;
# `context` is shown to a language model beside the prompt, and scenarios leave it alone;
# `weight` says how many cases each row stands for; `follow_up` how long each was followed.
Role = Literal[
    "input", "outcome", "id", "unit", "weight", "follow_up", "answers", "withheld", "ignored", "context"
]
SINGLE_ROLES = ("outcome", "id", "unit", "weight", "follow_up")
SWEEP = (0.0, 0.25, 0.5, 0.75, 1.0)
_VOUCHED_FOR = ("unseen", "version", "neighbours", "throughout", "labels", "units")
"""The topics of open questions whose answers are true of one model file, and say nothing of the next."""


class SetAside(Frozen):
    """A tiny group that the reviewer leaves out of comparisons and criteria. Reports print the reason."""

    group: str
    reason: str


class Column(Frozen):
    """One column of the cases: what it holds, and the role that it plays."""

    name: str
    kind: Kind
    role: Role = "input"
    group: bool = False
    breakdown: bool = False
    """Its groups only split the figures. Otherwise they are protected, and checked for equal treatment."""
    reference: str | None = None
    """The group that impact ratios compare with. None: the best treated."""
    set_aside: tuple[SetAside, ...] = ()
    bands: tuple[float, ...] = ()
    """Where a number column is cut into groups; each cut starts a band."""
    caution: Message = NO_MESSAGE
    chosen: bool = False
    """The user set the role, so no guess may change it."""
    former: Role = "input"
    """What it goes back to if it stops being the outcome."""

    def grouped_as(self, other: "Column") -> Self:
        settings = ("group", "bands", "breakdown", "reference", "set_aside")
        return self.but(**{name: getattr(other, name) for name in settings})


class ModelFacts(Frozen):
    """What was learnt by opening a model."""

    description: str = ""
    inputs: tuple[str, ...] = ()
    names_inputs: bool = True
    labels: dict[str, int] = Field(default_factory=dict)
    """Its classes, with how often it chose each on a trial sample."""
    score_range: tuple[float, float] | None = None
    has_scores: bool = False
    generates: bool = False
    """It is a language model, which writes replies."""
    notes: tuple[Message, ...] = ()


class Prices(Frozen):
    """Per million tokens, in the user's own currency. `cap` is the most that one run may spend."""

    input: float = Field(default=0.0, ge=0)
    output: float = Field(default=0.0, ge=0)
    cap: float | None = Field(default=None, ge=0)

    @property
    def given(self) -> bool:
        return bool(self.input or self.output)

    def of(self, input_tokens: float, output_tokens: float) -> float:
        return (self.input * input_tokens + self.output * output_tokens) / 1e6


class PromptSettings(Frozen):
    """How a case is put to a language model, and how its reply is marked."""

    template: str = ""
    """The prompt, with columns' names in braces. Empty: the main input as it stands."""
    instruction: str | None = None
    """How to answer. None: the usual one for the task."""
    options: tuple[str, ...] = ()
    """A column for each option, or one column of lists."""
    documents: tuple[str, ...] = ()
    turns: str | None = None
    system: str | None = None
    tools: str | None = None
    steps: str | None = None
    """The column of calls made since the prompt, and of their results."""
    confidence: Literal["log-probabilities", "agreement", "stated", "none"] = "log-probabilities"
    scorer: str | None = None
    """The rule for what counts as right. None: the usual one for the task."""
    pattern: str = ""
    """For the rule `pattern`: a regular expression whose group is the answer."""
    first_option: Literal[0, 1] | None = None
    """Where outcomes are the options' numbers. None leaves it to be told from them."""
    run_code: bool = False
    """The scorer runs what the models write, which the user must also allow on each computer."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(
            filter(None, (*self.options, *self.documents, self.turns, self.system, self.tools, self.steps))
        )

    @property
    def request(self) -> Self:
        """Without what only concerns marking, and so changes no reply."""
        return self.but(scorer=None, pattern="", first_option=None, run_code=False)


class OwnPrompt(Frozen):
    """How one language model is asked, where that is not as the study asks the others."""

    template: str = ""
    """With {question} for the study's prompt, and any {document} or column's name."""
    instruction: str | None = None


class ModelSpec(Frozen):
    """Where a model is, how to load it, and how to read its answers."""

    name: str
    loader: str
    source: str = ""
    typed: str = ""
    """A formula that was typed in. `source` is then only a copy in the cache, made anew on any computer."""
    settings: dict[str, Any] = Field(default_factory=dict)
    fingerprint: str | None = None
    saved: bool = False
    """Its answers are columns of the cases, so it cannot react to a scenario."""
    threshold: float | None = None
    reversed: bool = False
    score_of: str | None = None
    """The outcome that its cut-off and direction speak of. None: the study's positive outcome."""
    columns: tuple[str, ...] | None = None
    """What to give it, in order, where its columns cannot be found by name."""
    look: int | None = None
    """Its colour and marker, which stay when other models go. None: by its place."""
    current: bool = False
    """It is the one in use, which a criterion can compare the others with."""
    tuned: bool = False
    """Its cut-off was chosen after results on these cases were seen, which can flatter it."""
    prices: Prices = Prices()
    prompt: OwnPrompt = OwnPrompt()
    label_map: dict[str, str] = Field(default_factory=dict)
    facts: ModelFacts | None = None
    returned: dict[str, TableRef] = Field(default_factory=dict)
    """Saved answers to stressed cases that were sent out for scoring, by the key of their inputs."""

    @property
    def shown_source(self) -> str:
        """A file by its name, a hub model with its owner, and an address without its query or login."""
        if self.typed:
            return "kept in the study"
        if "://" in self.source:
            return self.source.partition("?")[0].rpartition("@")[2]
        return self.source if self.fingerprint is None else self.source.replace("\\", "/").rpartition("/")[2]

    @property
    def public_source(self) -> str:
        """For what leaves the user's hands: a server or a hub model. A file goes by its fingerprint."""
        if "://" in self.source:
            scheme, _, rest = self.source.partition("://")
            return f"{scheme}://{re.split('[/?#]', rest)[0].rpartition('@')[2]}"
        on_hub = self.fingerprint is None and re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", self.source)
        return self.source if on_hub else ""


JudgeAsk = Literal["correct", "grounded", "own", "refused"]


class MarkingJudge(Frozen):
    """A language model that marks written answers, as part of each run."""

    spec: ModelSpec
    asks: tuple[JudgeAsk, ...] = ("correct",)
    """Refusals that the rule is unsure of are put to it in any case."""
    question: str = ""
    """The user's own, to which "yes" is the good answer."""
    everything: bool = False
    """It marks what a rule is sure of too."""

    @property
    def overrides_rules(self) -> bool:
        return self.everything or self.deciding in ("grounded", "own")

    @property
    def deciding(self) -> JudgeAsk | None:
        """The question that makes an answer right or wrong."""
        return next((each for each in self.asks if each != "refused"), None)


class Step(Frozen):
    """One perturbation, shift or attack in a scenario, at its full amount."""

    plugin: str
    amount: float = Field(ge=0)
    locked: tuple[str, ...] = ()
    """Columns that the step must leave alone."""
    columns: tuple[str, ...] | None = None
    """The only columns that it may touch. None: every input that suits it."""
    among: InGroups | None = None
    """The only cases that it applies to."""
    settings: dict[str, Any] = Field(default_factory=dict)


class Scenario(Frozen):
    """A stress test: steps that are applied together, at each of several strengths."""

    name: str
    title: str
    summary: str = ""
    steps: tuple[Step, ...] = ()
    strengths: tuple[float, ...] = SWEEP
    counterfactual: bool = False
    """It changes only what should not matter, so the finding counts the answers that change."""
    cases: TableRef | None = None
    """Other real cases, which take the place of any steps."""


class Join(Frozen):
    """How a file of scores was added to the cases, so that the next one is added in the same way."""

    cases_id: str
    other_id: str
    columns: dict[str, str]
    """The study's name for each of the file's columns."""


class Setup(Frozen):
    """A study's settings. A run keeps the setup that it used."""

    title: str = "Untitled review"
    question: str = ""
    origin: str = ""
    """Where the cases come from, in words."""
    synthetic: bool = False
    cases: TableRef | None = None
    training: TableRef | None = None
    joins: tuple[Join, ...] = ()
    columns: tuple[Column, ...] = ()
    cautions: tuple[Message, ...] = ()
    """In a reduced copy: what was found in the columns that it leaves out."""
    remarks: tuple[Message, ...] = ()
    """What the first release noted of repeated rows, which its reduced copies cannot find again."""
    main_input: str | None = None
    """The column given to text and image models. None leaves it to be guessed."""
    asking: PromptSettings = PromptSettings()
    judge: MarkingJudge | None = None
    task: str = BINARY.name
    task_settings: dict[str, str] = Field(default_factory=dict)
    """What was typed for each `TaskSetting` of the task."""
    other_classes: tuple[str, ...] = ()
    """Outcomes that no case has, but that the training file or a model's columns do."""
    positive: str | None = None
    favourable: str | None = None
    assumptions: dict[str, str] = Field(default_factory=dict)
    """The answers to open questions, by each question's key."""
    main_measure: str | None = None
    """None leaves the choice to the task."""
    impact_limit: float = Field(default=0.8, gt=0, le=1)
    models: tuple[ModelSpec, ...] = ()
    baselines: bool = True
    scenarios: tuple[Scenario, ...] = ()
    resting: tuple[Scenario, ...] = ()
    """Scenarios that the user has taken out of the run."""
    probes: tuple[LanguageScenario, ...] = ()
    """Scenarios for language models."""
    review: ReviewSettings = ReviewSettings()
    audit: Audit = Audit()
    seed: int = Field(default=0, ge=0)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(messages.unknown_column(name, [column.name for column in self.columns]))

    def named(self, *roles: Role) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.role in roles)

    def only(self, role: Role) -> str | None:
        return next((column.name for column in self.columns if column.role == role), None)

    @property
    def outcome(self) -> str | None:
        return self.only("outcome")

    @property
    def naming(self) -> Naming:
        return self.review.naming.of(self.outcome)

    @property
    def traits(self) -> TaskTraits:
        return traits_of(self.task)

    @property
    def has_classes(self) -> bool:
        return self.outcome is not None and self.traits.classes

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns if column.group and column.role != "outcome")

    @property
    def protected(self) -> tuple[str, ...]:
        """The group columns that are checked for equal treatment."""
        return tuple(name for name in self.groups if not self.column(name).breakdown)

    @property
    def names_a_reference(self) -> bool:
        return any(self.column(name).reference is not None for name in self.protected)

    def with_column(self, name: str, **changes: Any) -> Self:
        """A copy with one column changed. A role that only one column can hold is taken from the other."""
        changed = self.column(name).but(**changes)

        def updated(column: Column) -> Column:
            if column.name == name:
                return changed
            if column.role == changed.role and changed.role in SINGLE_ROLES:
                taken = column.former in SINGLE_ROLES and self.only(column.former) not in (None, name)
                role = "ignored" if taken else column.former
                return column.but(role=role, chosen=role == "ignored", former="input")
            return column

        return self.but(columns=tuple(map(updated, self.columns)))

    def model(self, name: str) -> ModelSpec:
        for model in self.models:
            if model.name == name:
                return model
        raise InputError(messages.unknown_model(name, [model.name for model in self.models]))

    def with_task_setting(self, name: str, text: str) -> Self:
        """An empty text takes it away."""
        typed = self.task_settings | {name: text.strip()}
        return self.but(task_settings={name: text for name, text in typed.items() if text})

    def assuming(self, key: str, value: str | None) -> Self:
        """With that answer to an open question. None opens it again."""
        others = {name: each for name, each in self.assumptions.items() if name != key}
        return self.but(assumptions=others if value is None else others | {key: value})

    def with_review(self, **changes: Any) -> Self:
        return self.but(review=self.review.but(**changes))

    def look_of(self, name: str) -> int:
        return next(
            place if m.look is None else m.look for place, m in enumerate(self.models) if m.name == name
        )

    def with_model(self, name: str, changed: ModelSpec) -> Self:
        before = next((model.fingerprint for model in self.models if model.name == name), None)
        replaced = before and changed.fingerprint and before != changed.fingerprint
        setup = self.not_vouching_for(name) if replaced else self
        return setup.but(models=tuple(changed if model.name == name else model for model in self.models))

    def not_vouching_for(self, *models: str) -> Self:
        """Without what the user has said of those models' files, so that it is asked again if need be."""
        ended = {f"{topic}:{name}" for topic in _VOUCHED_FOR for name in models}
        return self.but(assumptions={key: each for key, each in self.assumptions.items() if key not in ended})

    @property
    def tables(self) -> list[TableRef]:
        """Every table that these settings need from the study."""
        returned = (table for model in self.models for table in model.returned.values())
        found = (
            self.cases,
            self.training,
            *(scenario.cases for scenario in (*self.scenarios, *self.resting)),
            *returned,
            *self.audit.tables,
        )
        return [table for table in found if table]

    def scenario(self, name: str) -> Scenario | None:
        return next((scenario for scenario in self.scenarios if scenario.name == name), None)

    def probe(self, name: str) -> LanguageScenario | None:
        return next((probe for probe in self.probes if probe.name == name), None)
