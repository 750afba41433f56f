"""What was understood of the cases, in sentences whose parts can be changed."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from workbench.domain.exposure import with_exposure
from workbench.domain.naming import one_and_several
from workbench.domain.setup import Setup
from workbench.domain.task_traits import TASK_TRAITS, task_settings
from workbench.domain.wording import quoted, shortened
from workbench.ui.cases.groups import GroupsDialog
from workbench.ui.cases.naming import NamingDialog
from workbench.ui.cases.prompt import PromptDialog
from workbench.ui.models.marking_judge import MarkingJudgeDialog
from workbench.ui.session import Session
from workbench.ui.widgets.basics import add_item, button, column, label, menu_button
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.sentence import Pick, Sentence, Word
from workbench.workspace.cases import edit_cases
from workbench.workspace.cases.edit_groups import group_entries
from workbench.workspace.cases.edit_naming import with_naming
from workbench.workspace.cases.overview import Overview

Parts = list[str | QWidget]
_APART = "\N{EM SPACE}"
_UNSET: list[tuple[object, str]] = [(None, "Choose a column")]


class Understood(Card):
    def __init__(self, session: Session) -> None:
        self._session, self._reader = session, session.job_runner()
        self._found: Overview | None = None
        self._prompt = button("Prompt and marking…", lambda: PromptDialog(session, self).open())
        self._judge = button("Judge…", lambda: MarkingJudgeDialog(session, self).open())
        super().__init__("This is what the program understood", "", self._prompt, self._judge)
        self._case = Word(
            "Word for a case", self._name_case, "For an irregular plural, type both: mouse/mice."
        )
        self._exposure = Pick("Exposure", self._expose, "The amount at stake. It weights no statistic.")
        self.outcome = Pick("True outcome", self._choose_outcome)
        self.task = Pick("Kind of outcome", partial(self._later, edit_cases.with_task))
        self.follow_up = Pick("Follow-up", self._choose_follow_up, "To the event, or until last seen.")
        self._settings = {
            each: Word(each.title, partial(self._set, each.name), each.explanation)
            for each in task_settings().values()
        }
        self._positive = Pick(
            "Outcome to look for",
            lambda name: session.edit_later(lambda s: edit_cases.with_positive(s, name)),
        )
        self._words = {
            (part, place): Word(part, partial(self._name, part, place))
            for part in ("Outcome", "Decision")
            for place in (0, 1)
        }
        self._naming = button("Your words…", self._name_classes, "link")
        self._favourable = Pick(
            "Decision that benefits the person",
            lambda name: session.edit_later(lambda s: s.but(favourable=name)),
            "Groups are compared on how often they get this decision.",
        )
        self._limit = Pick(
            "Flag impact ratios under",
            lambda limit: session.edit(lambda s: s.but(impact_limit=limit)),
            "A group is flagged if it gets that decision less often than this, against the reference "
            "group. 0.8 is a convention.",
        )
        self._groups: dict[str, Pick] = {}
        self._add = [menu_button("+", partial(self._fill_groups, each), "link") for each in (False, True)]
        for each, name in zip(self._add, ("Add a protected group", "Add a breakdown"), strict=True):
            each.setAccessibleName(name)
            each.setToolTip(name)
        self._compare = button("Compare groups…", self._ask_about_groups, "link")
        self._lines = [Sentence() for _ in range(5)]
        self._counts, self.problem = label(role="quiet"), Notice()
        self.body.addLayout(column(*self._lines, self._counts, self.problem, spacing=6))

    def show_overview(self, found: Overview) -> None:
        self._found, setup = found, found.setup
        written = setup.traits.language
        self._judge.setVisible(written)
        self._prompt.setVisible(written or any(map(self._session.study.opener.generates, setup.models)))
        sayers = (self._rows, self._truth, self._meanings, self._decisions, self._grouping)
        for line, parts in zip(self._lines, sayers, strict=True):
            line.say(*parts(found))
        for first, second in pairwise(each for line in self._lines for each in line.controls):
            QWidget.setTabOrder(first, second)
        self._counts.setText(found.outcomes)
        self.problem.say("problem", found.problem)

    def _rows(self, found: Overview) -> Parts:
        setup, naming = found.setup, found.setup.naming
        if setup.traits.language:
            return [f"Each of the {len(found.frame):,} rows is put to the models."]
        regular = one_and_several(naming.case) == (naming.case, naming.cases)
        word = self._case.of(naming.case if regular else f"{naming.case}/{naming.cases}", "case")
        parts: Parts = [f"Each of the {len(found.frame):,} rows is one", word]
        if setup.traits.positive_class and not setup.traits.censored and setup.review.kind != "clinical":
            amounts = [(None, "no amount"), *_numbers(setup, "weight", "answers", "id")]
            parts += ["with", self._exposure.of(amounts, setup.review.exposure), "at stake."]
        if weight := setup.only("weight"):
            parts.append(f"{quoted(shortened(weight, 30))} says how many it stands for.")
        return parts

    def _truth(self, found: Overview) -> Parts:
        setup, traits = found.setup, found.setup.traits
        unset = [] if setup.outcome else _UNSET
        if traits.outcome_optional:
            unset = [(None, "None: people or a judge will rate")]
        parts: Parts = [
            self.outcome.of([*unset, *((each.name, each.name) for each in setup.columns)], setup.outcome),
            "holds the right answer, which is" if traits.language else "says what happened, which is",
            self.task.of(((kind.name, kind.title) for kind in TASK_TRAITS.values()), setup.task),
        ]
        if traits.censored:
            timed = setup.only("follow_up")
            times = dict([*_UNSET * (not timed), *_numbers(setup), *[(timed, str(timed))] * bool(timed)])
            parts += ["followed for", self.follow_up.of(times.items(), timed)]
        for setting in traits.settings:
            typed = setup.task_settings.get(setting.name, "")
            parts += [f"{setting.title}:", self._settings[setting].of(typed, f"such as {setting.example}")]
        return parts

    def _pair(self) -> tuple[str, ...]:
        """ "Yes" and then "no", where there are just those."""
        found = self._found
        if not (found and found.setup.traits.positive_class and len(found.classes) == 2):
            return ()
        return tuple(sorted(found.classes, key=lambda name: name != found.positive))

    def _word(self, part: str, place: int, names: dict[str, str], example: str) -> Word:
        word, value = self._words[part, place], self._pair()[place]
        word.setAccessibleName(f"{part} for {value}")
        return word.of(names.get(value, ""), example)

    def _meanings(self, found: Overview) -> Parts:
        setup = found.setup
        if not found.classes or setup.traits.language:
            return []
        parts: Parts = []
        if setup.traits.positive_class:
            unset = [(None, "Choose")] * (found.positive is None)
            classes = [*unset, *((name, name) for name in found.classes)]
            parts += ["The models look for", self._positive.of(classes, found.positive)]
        if not (pair := self._pair()):
            return [*parts, self._naming] if parts else []
        yes, no = (self._word("Outcome", place, setup.naming.outcomes, "your word") for place in (0, 1))
        return [*parts, "which means", yes, f"while {quoted(shortened(pair[1], 24))} means", no]

    def _decisions(self, found: Overview) -> Parts:
        setup, naming = found.setup, found.setup.naming
        if not found.classes or setup.traits.language:
            return []
        parts: Parts = []
        if self._pair():
            yes, no = (self._word("Decision", place, naming.decisions, "your word") for place in (0, 1))
            parts += ["Those that a model picks out are", yes, "and the others", no]
        decisions = [(None, "Not set"), *((name, naming.choice(name)) for name in found.classes)]
        parts += [
            f"{_APART * bool(parts)}Good for the person:",
            self._favourable.of(decisions, found.favourable),
        ]
        return parts if setup.traits.positive_class else [*parts, self._naming]

    def _grouping(self, found: Overview) -> Parts:
        setup = found.setup
        uses = ((False, "Check equal treatment"), (True, "Only break results down"), (None, "Remove"))

        def group(name: str) -> Pick:
            if name not in self._groups:
                self._groups[name] = Pick(f"Group {name}", partial(self._use_group, name))
            return self._groups[name].of([(name, name), *uses], name)

        parts: Parts = ["Check equal treatment by", *map(group, setup.protected), self._add[0]]
        if setup.protected and setup.favourable:
            limits = sorted({setup.impact_limit, *(step / 20 for step in range(10, 20))})
            parts += [
                "flagging ratios under",
                self._limit.of(((n, f"{n:g}") for n in limits), setup.impact_limit),
            ]
        others = (group(name) for name in setup.groups if name not in setup.protected)
        parts += [f"{_APART}Also break results down by", *others, self._add[1]]
        return [*parts, self._compare] if setup.groups else parts

    def _later(self, edit: Callable[..., Setup], *values: Any) -> None:
        self._session.edit_later(lambda setup: edit(self._session.study, setup, *values))

    def _set(self, name: str, text: str) -> None:
        self._session.edit_later(lambda setup: setup.with_task_setting(name, text))

    def _choose_outcome(self, name: str | None) -> None:
        if name is None and self._session.setup.outcome:
            self._later(edit_cases.without_outcome)
        elif name not in (None, self._session.setup.outcome):
            self._later(edit_cases.with_outcome, name)

    def _choose_follow_up(self, name: str | None) -> None:
        if name not in (None, self._session.setup.only("follow_up")):
            self._later(edit_cases.with_role, name, "follow_up")

    def _expose(self, name: str | None) -> None:
        self._later(lambda study, s: with_exposure(study.cases(s).frame, s, name, s.review.loss_share))

    def _rename(self, part: str, changed: dict[str, str], case: str | None = None) -> None:
        classes = self._found.classes if self._found else ()

        def edit(setup: Setup) -> Setup:
            naming = setup.naming
            names = {"Outcome": naming.outcomes, "Decision": naming.decisions}
            outcomes, decisions = (
                {value: name for value, name in each.items() if value in classes}
                | (changed if key == part else {})
                for key, each in names.items()
            )
            word = f"{naming.case}/{naming.cases}" if case is None else case
            return with_naming(setup, classes, outcomes, decisions, word)

        self._session.edit(edit)

    def _name(self, part: str, place: int, text: str) -> None:
        if pair := self._pair():
            self._rename(part, {pair[place]: text})

    def _name_case(self, text: str) -> None:
        self._rename("", {}, text)

    def _name_classes(self) -> None:
        if self._found:
            NamingDialog(self._session, self, self._found.classes).open()

    def _fill_groups(self, breakdown: bool, menu: QMenu) -> None:
        for each in self._session.setup.columns:
            if not each.group and each.role not in ("outcome", "id") and each.kind in ("number", "category"):
                add_item(menu, each.name, partial(self._use_group, each.name, breakdown))

    def _use_group(self, name: str, breakdown: object) -> None:
        def edit(setup: Setup) -> Setup:
            setup = edit_cases.with_group(self._session.study, setup, name, breakdown is not None)
            return setup.with_column(name, breakdown=bool(breakdown))

        if breakdown != name:
            self._session.edit_later(edit)

    def _ask_about_groups(self) -> None:
        study, setup = self._session.study, self._session.setup
        self._reader.start(
            lambda *_: {name: group_entries(study.cases(setup), name) for name in setup.groups},
            lambda entries: GroupsDialog(self._session, self, entries).open(),
        )


def _numbers(setup: Setup, *not_roles: str) -> list[tuple[object, str]]:
    return [
        (each.name, each.name)
        for each in setup.columns
        if each.kind == "number"
        and (each.role not in ("outcome", *not_roles) or each.name == setup.review.exposure)
    ]
