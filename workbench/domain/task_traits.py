"""What each kind of task declares about itself, in the manner of scikit-learn's estimator tags.

Other code asks for a trait, never for a task's name or class. The declarations live here, apart from the
scoring in `workbench.tasks`, so that every layer can read them without loading pandas.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TaskSetting:
    """What a task must be told. It becomes a flag, a field in the window and a row in the report.

    The study keeps the text as it was typed, and the task reads it with `Task.setting`.
    """

    name: str
    title: str
    explanation: str
    example: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class TaskTraits:
    """What a kind of task can do. `Setup.traits` gives a study's, and `Task.traits` a task's."""

    name: str
    """As it is stored, and as `--task` and plugins give it."""
    title: str
    classes: bool = False
    """Outcomes are classes. A model may give its confidence, and one class may be the favourable decision."""
    positive_class: bool = False
    """One class counts as "yes", so a model may give a single score, which a cut-off makes a decision."""
    censored: bool = False
    """The outcome is how a follow-up ended, which may be before the horizon that risks speak of."""
    numeric: bool = False
    """Outcomes are quantities, and a model may give a range around its answer."""
    language: bool = False
    """Cases are prompts and answers are written, so no baseline is fitted and no training file is used."""
    options: bool = False
    """Each case brings its own options to choose from."""
    outcome_optional: bool = False
    """Ratings or a judge can take the place of true outcomes."""
    one_right_answer: bool = False
    """An answer is plainly right or wrong, however it is worded."""
    asks_for_number: bool = False
    """A language model is told to end its reply with a number."""
    reply_scorer: str = "choice"
    """The plugin that reads a language model's reply, unless the user chooses another."""
    plugins_of: str | None = None
    """Another task, whose scorers and scenario steps suit this one too."""
    settings: tuple[TaskSetting, ...] = ()
    about_baselines: str = (
        "A random guess, the most common answer, a three-question rule and a linear model (baselines)."
    )

    @property
    def fixed_answers(self) -> bool:
        """Each answer is one of a known set."""
        return self.classes or self.options

    def takes_plugin(self, tasks: Collection[str]) -> bool:
        """Whether a plugin that names those tasks applies."""
        return self.name in tasks or self.plugins_of in tasks


_ABOUT_WRITTEN_BASELINES = (
    "The answer to another case at random, and the most common answer (baselines). "
    "They do not apply to open answers or code."
)

BINARY = TaskTraits(
    name="binary", title="Yes or no", classes=True, positive_class=True, one_right_answer=True
)
MULTICLASS = TaskTraits(
    name="multiclass", title="One of several classes", classes=True, one_right_answer=True
)
ORDER = TaskSetting(
    name="order",
    title="Order of the classes",
    explanation="Every level, lowest first, with commas between them.",
    example="A,B,C",
)
ORDINAL = TaskTraits(
    name="ordinal",
    title="Ordered classes",
    classes=True,
    one_right_answer=True,
    plugins_of=MULTICLASS.name,
    settings=(ORDER,),
)
HORIZON = TaskSetting(
    name="horizon",
    title="Horizon",
    explanation="The time by which the models’ risks are meant, in the unit of the follow-up.",
    example="5",
)
SURVIVAL = TaskTraits(
    name="survival",
    title="Time to an event",
    classes=True,
    positive_class=True,
    censored=True,
    settings=(HORIZON,),
    about_baselines="A random guess, one risk for everyone, a three-question rule and a linear model "
    "(baselines), all allowing for censoring.",
)
REGRESSION = TaskTraits(
    name="regression",
    title="A number",
    numeric=True,
    asks_for_number=True,
    reply_scorer="number",
    about_baselines="A random guess, the average, a three-question rule and a linear model (baselines). "
    "Forecasts must also beat repeating an earlier outcome.",
)
CHOICE = TaskTraits(
    name="choice",
    title="A choice among options",
    language=True,
    options=True,
    one_right_answer=True,
    about_baselines="A random option, the letter most often right, the longest option, and the option that "
    "shares the most words with the question (baselines). None of them understands the question.",
)
NUMBER_ANSWER = TaskTraits(
    name="number-answer",
    title="A written answer: a number",
    language=True,
    one_right_answer=True,
    asks_for_number=True,
    reply_scorer="number",
    about_baselines=_ABOUT_WRITTEN_BASELINES,
)
TEXT_ANSWER = TaskTraits(
    name="text-answer",
    title="A written answer: text",
    language=True,
    outcome_optional=True,
    reply_scorer="short_answer",
    about_baselines=_ABOUT_WRITTEN_BASELINES,
)

TASK_TRAITS = {
    each.name: each
    for each in (BINARY, MULTICLASS, ORDINAL, SURVIVAL, REGRESSION, CHOICE, NUMBER_ANSWER, TEXT_ANSWER)
}
"""In the order of menus and of `--help`."""


def task_names(having: Callable[[TaskTraits], bool]) -> tuple[str, ...]:
    """The tasks with some trait, by the names that a plugin gives them."""
    return tuple(name for name, traits in TASK_TRAITS.items() if having(traits))


def task_settings() -> dict[str, TaskSetting]:
    """Those of every task, by name."""
    return {each.name: each for traits in TASK_TRAITS.values() for each in traits.settings}


def traits_of(name: str) -> TaskTraits:
    """A task that this version does not know can do nothing, so its study opens but is not scored."""
    return TASK_TRAITS.get(name) or TaskTraits(name=name, title=name)
