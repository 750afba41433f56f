"""Saving a review's set-up as a template, and applying one to new cases.

A template is made by naming what goes in, so that a field added later stays out until someone has thought
about it. One that is read is sifted in the same way, since templates arrive by mail.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from workbench.domain.dated_title import undated
from workbench.domain.errors import InputError
from workbench.domain.frozen import Frozen
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.review_settings import ReviewSettings
from workbench.domain.review_template import SUFFIX, ReviewTemplate
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.table import ReadOptions, Table
from workbench.storage.writing import write_bytes
from workbench.workspace.cases import edit_cases, next_file
from workbench.workspace.criteria.edit_criteria import with_criterion
from workbench.workspace.models import edit_models
from workbench.workspace.rating import edit_panel
from workbench.workspace.start import template_messages as messages
from workbench.workspace.study import Study

F = TypeVar("F", bound=Frozen)
_LARGEST = 32 << 20
_HOW_READ = "threshold reversed score_of current"
_SAVED_LOADERS = ("saved-scores", "saved-predictions", "saved-probabilities")


def _only(original: F, fields: str, **changed: object) -> F:
    return type(original)(**{name: getattr(original, name) for name in fields.split()} | changed)


def _model(spec: ModelSpec, setup: Setup) -> ModelSpec:
    if not (spec.saved and spec.loader in _SAVED_LOADERS):
        # One that was never given a name goes by its address.
        served = "://" in spec.source and spec.name.partition("/")[0] in spec.source.split("/")[2]
        return _only(spec, _HOW_READ, name="a served model" if served else spec.name, loader="")
    # A language model's labels are its replies, which may quote the cases.
    labels = {} if setup.traits.language else spec.label_map
    return _only(spec, f"name loader settings saved look {_HOW_READ}", label_map=labels)


def _language_scenario(each: LanguageScenario) -> LanguageScenario:
    """Translations are the cases' own text, and a model drafts traps from the cases."""
    return _only(
        each,
        "kind name title included items templates resting languages difficulty distraction source original "
        "redrawn writer shuffle repeats columns",
        traps=tuple(trap for trap in each.traps if trap.status == "built-in" or not trap.written_by),
    )


def _review(setup: Setup) -> ReviewSettings:
    review = setup.review
    pins = tuple(_only(each, "chart title choices") for each in review.layout.pins)
    return _only(
        review,
        "kind rules stakes exposure loss_share cut_off_table stability_against intended_use excluded_use "
        "monitoring time_limit naming",
        criteria=tuple(each.demand for each in review.standing),
        slices=tuple(
            each
            for each in review.slices
            if all(getattr(clause, "column", None) in setup.groups for clause in each.selection.clauses)
        ),
        layout=_only(review.layout, "full paper left_out appendices logo", pins=pins),
    )


def _sifted(setup: Setup) -> Setup:
    # Labels may quote the cases, and a template holds no judge.
    dropped = ("judge:", *("label:",) * setup.traits.language)
    setup = setup.not_vouching_for(*(spec.name for spec in setup.models if not spec.saved))
    by_file = setup.cases and setup.title == Path(setup.cases.name).stem.replace("_", " ").strip()
    return _only(
        setup,
        "question main_input task task_settings positive favourable main_measure impact_limit baselines "
        "seed joins",
        title=("" if by_file else undated(setup.title)) or Setup().title,
        columns=tuple(
            _only(each, "name kind role group breakdown reference bands chosen former")
            for each in setup.columns
        ),
        asking=setup.asking.but(run_code=False),
        assumptions={key: value for key, value in setup.assumptions.items() if not key.startswith(dropped)},
        models=tuple(_model(spec, setup) for spec in setup.models),
        scenarios=tuple(each for each in setup.scenarios if each.cases is None),
        probes=tuple(map(_language_scenario, setup.probes)),
        review=_review(setup),
    )


def check_name(path: Path) -> None:
    """So that a slip of the hand replaces no file of cases."""
    if path.suffix.lower() != SUFFIX:
        raise InputError(messages.template_suffix(path.name))


def save_template(study: Study, path: Path) -> None:
    """Writes the study's set-up, with the rubric of its rating panel."""
    check_name(path)
    template = ReviewTemplate(
        setup=_sifted(study.setup),
        judged=study.setup.judge is not None,
        rubric=study.ratings.panel.rubric if study.ratings else None,
        reading=study.setup.cases.options if study.setup.cases else ReadOptions(),
    )
    write_bytes(path, template.model_dump_json(indent=1).encode())


def read_template(path: Path) -> ReviewTemplate:
    """Raises InputError, naming the file."""
    try:
        with path.open("rb") as file:
            found = json.loads(file.read(_LARGEST))
        known = ReviewTemplate(setup=Setup())
        if found["format"] == known.format and found["version"] > known.version:
            raise InputError(messages.template_newer(path.name))
        template = ReviewTemplate.model_validate(found)
        if not template.setup.columns:
            raise InputError(messages.template_damaged(path.name))
        return template.but(setup=_sifted(template.setup))
    except InputError as error:
        if error.message.has(messages.template_newer):
            raise
        raise InputError(messages.template_damaged(path.name)) from None
    except OSError as error:
        raise InputError(messages.template_unreadable(path.name, error.strerror)) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(messages.template_damaged(path.name)) from None


def applied(
    study: Study,
    template: ReviewTemplate,
    table: Table,
    joined: Sequence[Table] = (),
    renamed: next_file.Renamed | None = None,
) -> Setup:
    """The template's set-up on these cases. Raises MissingColumns for what no longer fits."""
    given = template.setup
    setup = given.but(models=tuple(spec for spec in given.models if spec.saved)).with_review(criteria=())
    setup = setup.but(probes=tuple(each.begun_anywhere() for each in setup.probes))
    setup = next_file.with_next_files(study, setup, table, joined, renamed)
    for criterion in given.review.criteria:
        setup = with_criterion(study, setup, criterion)
    return setup


def with_models_read_alike(template: ReviewTemplate, setup: Setup) -> Setup:
    """A model of the same name gets the cut-off that it had, unless it has been given one."""
    for known in (each for each in template.setup.models if not each.saved):
        for spec in (each for each in setup.models if each.name == known.name):
            if spec.threshold is None and not spec.reversed:
                spec = spec.but(threshold=known.threshold, reversed=known.reversed, score_of=known.score_of)
            none_in_use = not any(each.current for each in setup.models)
            setup = setup.with_model(spec.name, spec.but(current=known.current) if none_in_use else spec)
    return setup


def models_not_given(template: ReviewTemplate, setup: Setup) -> list[str]:
    """Those of the template's review that were files or servers, and that this study lacks."""
    names = {spec.name for spec in setup.models}
    absent = [each.name for each in template.setup.models if not (each.saved or each.name in names)]
    return absent + ["judge"] * (template.judged and not setup.judge)


def draft_panel(study: Study, template: ReviewTemplate) -> None:
    """A panel with the template's rubric, ready for its raters. One that the study has is left alone."""
    if template.rubric and not (study.ratings or study.setup.only("weight")):
        edit_panel.draft(study, template.rubric)


def onto(study: Study, setup: Setup, template: ReviewTemplate, renamed: next_file.Renamed) -> Setup:
    """On the cases that the study has. Its model files, and what its reviewer has written, stay."""
    new = applied(study, template, edit_cases.as_table(study.cases(setup)), renamed=renamed)
    for spec in (each for each in setup.models if not each.saved):
        new = edit_models.with_model(study, new, spec.but(name=edit_models.free_name(new, spec.name)))
    written = ("answers", "responses", "summary", "decision", "decided_on", "conditions", "reduced_from")
    kept = ("origin", "synthetic", "training", "judge", "audit", "resting")
    new = new.but(**{name: getattr(setup, name) for name in kept}, joins=setup.joins or new.joins)
    new = new.with_review(**{name: getattr(setup.review, name) for name in written})
    return with_models_read_alike(template, new)
