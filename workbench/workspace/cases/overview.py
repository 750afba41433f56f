"""What the Cases page shows, worked out away from the window's thread."""

from dataclasses import dataclass, field

import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError, Question
from workbench.domain.finding import Finding
from workbench.domain.language.prompts import columns_read, prompt_columns
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import Setup
from workbench.domain.wording import amount, listed, quoted, shortened
from workbench.findings.limitations import about_cases
from workbench.intake.row_matches import find_matches
from workbench.storage.tables import load_thumbnails
from workbench.tasks import task_for
from workbench.tasks.messages import open_answers
from workbench.workspace.cases import messages
from workbench.workspace.study import Study

_MOST_OFFERED = 500


@dataclass(frozen=True, eq=False)
class Overview:
    """The cases, their outcomes, and what is wrong with them. `problem` says why they cannot be scored."""

    setup: Setup
    frame: pd.DataFrame
    blanks: dict[str, int]
    thumbnails: dict[str, bytes]
    classes: tuple[str, ...] = ()
    positive: str | None = None
    favourable: str | None = None
    outcomes: str = ""
    problem: Message = NO_MESSAGE
    findings: list[Finding] = field(default_factory=list)


def overview(study: Study, setup: Setup) -> Overview:
    """The overview under these settings. It reads the study's file."""
    cases = study.cases(setup)
    assert setup.cases
    basics = setup, cases.frame, cases.frame.isna().sum().to_dict(), load_thumbnails(study.file, setup.cases)
    if not setup.review.reduced_from:
        training = setup.training and cases.in_table(setup.training, study.frame(setup.training)).frame
        cases = cases.with_matches(find_matches(cases, training))
    try:
        task = task_for(cases)
    except InputError as error:
        asks = isinstance(error, Question) and error.option == "first_option"
        problem = messages.answer_under_marking(error.message) if asks else error.message
        # The labels stay on offer, since choosing another may be the remedy.
        names = cases.classes.names if setup.has_classes else ()
        positive, favourable = (
            each if each in names else None for each in (setup.positive, setup.favourable)
        )
        return Overview(*basics, names[:_MOST_OFFERED], positive, favourable, problem=problem)
    findings = list(about_cases(task))
    if task.language:
        parts = {
            "prompt": prompt_columns(cases),
            "options": setup.asking.options,
            "documents": setup.asking.documents,
        }
        found = (f"{part}: {listed(map(quoted, names), most=4)}" for part, names in parts.items() if names)
        text = f"Models are shown the {'; '.join(found)}." if parts["prompt"] else "No column holds a prompt."
        if unseen := [name for name in setup.named("input") if name not in columns_read(cases)]:
            text += f" They are not shown {listed(map(quoted, unseen), last='or', most=4)}."
        text += f" {open_answers()}" * task.open_ended
        return Overview(*basics, outcomes=text, findings=findings)
    if task.numeric:
        known = as_floats(cases.frame[setup.outcome].dropna())
        text = (
            f"The outcome runs from {amount(known.min())} to {amount(known.max())}, "
            f"and averages {amount(task.design(task.known).average(known))}."
        )
        return Overview(*basics, outcomes=text, findings=findings)
    labels = cases.classes
    counts = (
        f"{quoted(shortened(setup.naming.outcome(name), 24))} {count:,}"
        for name, count in zip(labels.names, labels.counts, strict=True)
    )

    def spelt(label: str | None) -> str | None:
        code = None if label is None else labels.find(label)
        return label if code is None else labels.names[code]

    return Overview(
        *basics,
        classes=task.classes[:_MOST_OFFERED],
        positive=spelt(setup.positive),
        favourable=spelt(setup.favourable),
        outcomes=f"Cases per outcome: {listed(counts, most=8)}.",
        findings=findings,
    )
