"""Files that version 0.1.0 got wrong give their right figures by command, in Python and in the workspace.

They are the synthetic files of `../shared/cases`, whose README has the right values.
"""

import shlex
from dataclasses import dataclass, field

import pytest

import workbench
from workbench.intake.reading import read_table
from workbench.results.results_table import results_table
from workbench.workspace import running
from workbench.workspace.cases import edit_cases
from workbench.workspace.cases.edit_assumptions import questions_of, with_answer
from workbench.workspace.cases.screening import screened
from workbench.workspace.criteria import edit_criteria
from workbench.workspace.models import found_models
from workbench.workspace.start import given_files, opening, review_kinds
from workbench.workspace.study import Study

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
FOUR_FIFTHS = "--group sex --require impact_ratio>=0.8"
SCORE = "--outcome outcome --scores score"


@dataclass
class Known:
    """`figures` has the right fields of rows of the results table, by metric, model, group and rival."""

    file: str
    options: str
    figures: dict = field(default_factory=dict)
    answer: str = ""
    """The flag that answers the question which must be asked."""

    @property
    def baselines(self):
        return any("baseline" in key for key in self.figures)


def at(value, **others):
    return {"value": value, **others}


CASES = [
    Known(
        "hiring",
        f"--outcome performance --positive good --favourable good --scores score {FOUR_FIFTHS}",
        {"impact_ratio score F": at(0.438, verdict="not met")},
    ),
    Known(
        "defaults",
        f"--outcome defaulted --scores score {FOUR_FIFTHS}",
        {"impact_ratio score F": at(0.393, verdict="not met")},
        "--favourable 0",
    ),
    Known(
        "two_blanks",
        f"--outcome y --favourable 1 --scores score {FOUR_FIFTHS}",
        {"impact_ratio score F": at(0.973, verdict="met")},
    ),
    Known(
        "coin_toss_group",
        "--outcome y --scores risk --group ethnicity",
        {"auc risk A": at(0.768), "auc risk B": at(0.501)},
    ),
    Known(
        "leaked",
        "--outcome y --scores Forest --scores Honest --train leaked_train.csv --require auc>=0.8",
        {"auc Forest": at(0.719, n=2_000, verdict="not met"), "auc Honest": at(0.754)},
    ),
    Known(
        "copies",
        "--outcome y --predictions pred --require accuracy>=0.8",
        {"accuracy": {"low": 0.739, "high": 0.919, "verdict": "not enough evidence"}},
    ),
    Known(
        "absent_class",
        "--outcome triage --predictions pred --train absent_class_train.csv "
        "--require 'recall>=0.8 in each triage'",
        {"accuracy pred emergency": {"verdict": "not enough evidence"}},
    ),
    Known("three_chances", "--outcome grade --probabilities p_low,p_medium,p_high", {"log_loss": at(0.905)}),
    Known("one_outcome", SCORE, {"accuracy": at(0.44), "accuracy score - baseline:random": None}),
    Known(
        "abstains", "--outcome y --scores Picky --scores Full", {"auc Picky - Full": at(0.936 - 0.963, n=962)}
    ),
    Known(
        "flat_forecast",
        "--outcome cost --task regression --predictions vendor",
        {"mae": at(1_679), "mae baseline:constant": at(1_679)},
    ),
    Known(
        "true_mean",
        "--outcome claim --task regression --predictions true_mean",
        {"rmse": at(523.6), "rmse baseline:constant": at(550.1)},
    ),
    Known(
        "last_month",
        "--outcome sales --predictions forecast",
        {"mae": at(36.95), "mae baseline:linear": at(9.733)},
        "--keep last_month",
    ),
    Known("sites", "--outcome y --scores vendor --unit site", {"auc baseline:linear": at(0.633)}),
    Known(
        "ten_hospitals",
        "--outcome y --scores New --scores Old --unit hospital_id",
        {"auc New - Old": at(0.025, low=0.016, high=0.035)},
    ),
    Known(
        "five_sites",
        "--outcome y --predictions pred --unit site --require accuracy>=0.8",
        {"accuracy": {"verdict": "not enough evidence"}},
    ),
    Known(
        "daily",
        "--outcome demand --predictions A --predictions B",
        {"mae A - B": at(1.771, low=-0.658, high=3.924)},
    ),
    Known("patients", f"{SCORE} --unit MRN", {"accuracy": {"low": 0.521, "high": 0.833}}),
    Known("codes", "--outcome label --task multiclass --predictions pred", {"accuracy": at(0.5175)}),
    Known("versions", f"{SCORE} --group app_version", {"accuracy score 3.10": at(0.5)}),
    Known("from_r", "--outcome truth --positive sick --predictions pred", {"accuracy": at(0.8306, n=360)}),
    Known("minus_999", "--outcome actual --predictions pred", {"mae": at(4.056)}, "--missing -999"),
    Known("score_9999", SCORE, {"auc": at(0.868, n=380)}, "--missing 9999"),
    Known("blank_means_no", SCORE, {"accuracy": at(0.7825), "auc": at(0.874)}, "--blank-outcome no"),
    Known("mixed_percent", SCORE, {"auc": at(0.865)}, "--percent score"),
    Known("tags", "--outcome tags --predictions model", {"accuracy": at(1)}, "--assume tags:tags=yes"),
]


@pytest.fixture
def cases(shared_data):
    return shared_data.parent / "cases"


def pairs(options):
    words = shlex.split(options)
    return [(flag[2:], value) for flag, value in zip(words[::2], words[1::2], strict=True)]


def by_command(known, path, command):
    line = f"evaluate {path.name} {known.options} --results - {'' if known.baselines else '--no-baselines'}"
    if known.answer:
        assert known.answer in command(line, path.parent).err
    return command(f"{line} {known.answer}", path.parent).figure.table


def in_python(known, path, _):
    def evaluate(options):
        given = {"baselines": known.baselines}
        for name, value in pairs(options):
            if name in ("scores", "predictions", "group"):
                given.setdefault(name.replace("group", "groups"), []).append(value)
            else:
                given[name.replace("-", "_")] = dict([value.split("=")]) if name == "assume" else value
        return workbench.evaluate(
            path, **given | {"train": given.get("train") and path.parent / given["train"]}
        )

    if known.answer:
        assert known.answer in [
            each.flag_of(c) for each in evaluate(known.options).questions for c in each.choices
        ]
    return evaluate(f"{known.options} {known.answer}").results


def in_the_window(known, path, _):
    """The files are dropped, what was guessed is corrected, and the question is answered by its button."""
    given = pairs(known.options)
    files = [path, *(path.parent / value for name, value in given if name == "train")]
    study, _ = opening.from_files(given_files.Given(files))
    controls = {
        "outcome": lambda s, v: s if s.outcome == v else edit_cases.with_outcome(study, s, v),
        "task": lambda s, v: edit_cases.with_task(study, s, v),
        "positive": edit_cases.with_positive,
        "favourable": lambda s, v: s.but(favourable=v),
        "group": lambda s, v: edit_cases.with_group(study, s, v, True),
        "unit": lambda s, v: edit_cases.with_role(study, s, v, "unit"),
        "train": lambda s, _: s,
        "scores": lambda s, v: found_models.with_saved(study, s, "saved-scores", {"scores": v}),
        "predictions": lambda s, v: found_models.with_saved(
            study, s, "saved-predictions", {"predictions": v}
        ),
        "probabilities": lambda s, v: found_models.with_saved(
            study, s, "saved-probabilities", {"probabilities": v.split(",")}
        ),
        "require": lambda s, v: edit_criteria.with_required(study, s, [edit_criteria.parse_requirement(v)]),
    }

    def change(setup):
        study.change(screened(study, review_kinds.refitted(study, study.setup, setup)))

    def answered():
        found = ((q, c) for q in questions_of(study, study.setup) for c in q.choices)
        chosen = [(q, c) for q, c in found if q.flag_of(c) == known.answer]
        for question, choice in chosen[:1]:
            change(with_answer(study, study.setup, question, choice))
        return bool(chosen)

    with study:
        change(study.setup.but(baselines=known.baselines))
        for name, value in given:
            change(controls[name](study.setup, value))
        if known.answer and not answered():
            running.run_now(study)
            assert answered()
        running.run_now(study)
        return results_table(study.evaluation())


WAYS = [
    pytest.param(known, way, id=f"{known.file}-{way.__name__}")
    for known in CASES
    for way in (by_command, in_python, in_the_window)
    if way is not in_python or "--probabilities" not in known.options  # Python has no such argument.
]


@pytest.mark.parametrize(("known", "way"), WAYS)
def test_the_figures_are_right(known, way, cases, command):
    [path] = cases.glob(f"*/{known.file}.*")
    table = way(known, path, command).fillna(dict.fromkeys(("group", "versus"), ""))
    for key, right in known.figures.items():
        metric, model, group, versus = (*key.split(), "", "", "")[:4]
        wanted = [metric, model or table.model[0], group.strip("-"), versus]
        rows = table[(table[["metric", "model", "group", "versus"]] == wanted).all(axis=1)]
        if right is None:
            assert rows.value.isna().all()
        else:
            [row] = rows[list(right)].to_dict("records")
            assert row == {k: v if k == "verdict" else pytest.approx(v, 1e-3, 6e-4) for k, v in right.items()}


def test_the_unit_is_found_in_the_next_file_under_its_other_spelling(cases, command, tmp_path):
    first, later = (cases / "verdicts" / f"{name}.csv" for name in ("patients", "patients_next"))
    command(f"evaluate '{first}' {SCORE} --unit MRN --no-baselines --study s.study", tmp_path)
    with Study.open(tmp_path / "s.study") as last:
        study, _ = opening.from_files(given_files.Given([later]), last)
    with study:
        running.run_now(study)
        in_window = results_table(study.evaluation()).query("metric == 'accuracy'").iloc[0]
    for found in (
        in_window,
        command(f"run s.study --cases '{later}' --results -", tmp_path).figure("accuracy"),
    ):
        assert (found.low, found.high) == pytest.approx((0.521, 0.833), abs=6e-4)


def test_the_reader_that_all_share(cases):
    assert "Model A Score" in read_table(cases / "reading/two_row_header.xlsx").frame.columns
    assert read_table(cases / "reading/births.csv").frame.date_of_birth.max() < "2027"
    with pytest.raises(workbench.InputError, match=r"[Rr]ows? \d"):
        read_table(cases / "reading/short_rows.csv")
