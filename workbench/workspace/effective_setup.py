"""A finished run under the settings of now. What changes no answer applies to it at once, come what may."""

from workbench.domain.run import Run
from workbench.domain.setup import Column, ModelSpec, Setup
from workbench.engine.run import plan


def _same(first: ModelSpec, second: ModelSpec) -> bool:
    return plan.identity(first)[1:] == plan.identity(second)[1:]


def renamed(run: Run, setup: Setup) -> Run:
    """With each model under the name that it has been given since."""
    then, now = ({spec.name for spec in each.models} for each in (run.setup, setup))
    free, names = [spec for spec in setup.models if spec.name not in then], {}
    for old in run.setup.models:
        if old.name not in now and (new := next((spec for spec in free if _same(spec, old)), None)):
            names[old.name] = new.name
            free.remove(new)
    if not names:
        return run
    models = tuple(spec.but(name=names.get(spec.name, spec.name)) for spec in run.setup.models)
    by_model = {
        field: {names.get(key, key): value for key, value in getattr(run, field).items()}
        for field in ("facts", "doubts", "costs", "shuffles", "singly", "unreachable", "score_mixes")
    }
    entries = tuple(entry.but(model=names.get(entry.model, entry.model)) for entry in run.entries)
    return run.but(setup=run.setup.but(models=models), entries=entries, **by_model)


def effective_setup(run: Run, setup: Setup) -> Setup:
    old = run.setup
    if plan.is_current(run, setup):
        return setup.but(cases=old.cases) if run.sampled_from else setup
    shown = old.but(
        title=setup.title,
        question=setup.question,
        review=setup.review,
        judge=setup.judge and old.judge,
        audit=setup.audit,
        impact_limit=setup.impact_limit,
    )
    current = {spec.name for spec in setup.models if spec.current}
    old = old.but(models=tuple(spec.but(current=spec.name in current) for spec in old.models))
    shown = shown.but(models=old.models)
    same_table = (run.sampled_from or old.cases) == setup.cases
    shown = shown.but(origin=setup.origin) if same_table else shown
    other_event = old.traits.censored and old.positive != setup.positive
    if (old.outcome, old.task) != (setup.outcome, setup.task) or other_event:
        return shown
    columns, models = {each.name: each for each in setup.columns}, {spec.name: spec for spec in setup.models}
    attacked = any(each.attacked for each in run.sets)

    def grouped(column: Column) -> Column:
        new = columns.get(column.name)
        return column.grouped_as(new) if new and new.kind == column.kind else column

    def deciding(spec: ModelSpec) -> ModelSpec:
        new = models.get(spec.name)
        # An attack was aimed at the decisions of its time.
        if new is None or not _same(new, spec) or (attacked and not spec.saved):
            return spec.but(score_of=spec.score_of or old.positive) if positive != old.positive else spec
        decides = ("threshold", "reversed", "label_map", "score_of", "tuned", "prices")
        return spec.but(**{field: getattr(new, field) for field in decides})

    # Another table may lack these labels.
    positive, favourable = (
        (setup.positive, setup.favourable) if same_table else (old.positive, old.favourable)
    )
    return shown.but(
        columns=tuple(map(grouped, old.columns)) if same_table else old.columns,
        models=tuple(map(deciding, old.models)) if positive == setup.positive else old.models,
        positive=positive,
        favourable=favourable,
        main_measure=setup.main_measure,
    )
