import pandas as pd
import pytest

FILES = {
    "t.csv": "y,p,m,word,amount,blank\n1,0.9,1,a,1.5,\n0,0.2,0,b,2.5,\n1,0.6,0,c,4.5,\n",
    "empty.csv": "",
    "header.csv": "y,p\n",
    "other.csv": "a,b\n1,2\n3,4\n",
    "notes.doc": "words",
    "model.py": "raise SystemExit('ran')\n",
}
SCORES = "evaluate t.csv --outcome y --scores p"
REFUSALS = {
    "evaluate absent.csv --outcome y": "absent.csv",
    "evaluate empty.csv --outcome y": "empty",
    "evaluate header.csv --outcome y": "header.csv",
    "evaluate": "CASES",
    "evalute t.csv": "“evalute” is not a command",
    "absent.study": "neither a file nor one of the commands",
    "evaluate t.csv": "Name the column that holds the true outcome",
    "evaluate t.csv --outcome Y": "no column named “Y”. The columns are “y”",
    "evaluate t.csv --outcome blank": "“blank” is empty",
    "evaluate t.csv --outcome word --task regression": "case 1 has “a”",
    "evaluate t.csv --outcome word --scores p": "needs two outcomes",
    "evaluate t.csv --outcome y --no-baselines": "nothing to run",
    "evaluate t.csv --outcome y --scores word": "holds words such as “a”",
    "evaluate t.csv --outcome y --scores blank": "“blank” is empty",
    "evaluate t.csv --outcome y --scores y": "is the true outcome",
    "evaluate t.csv --outcome y --predictions p": "as scores instead",
    "evaluate t.csv --outcome y --predictions m --match 0=maybe": "cannot mean “maybe”",
    "evaluate t.csv --outcome y --predictions m --match 0": "LABEL=OUTCOME",
    "evaluate t.csv --outcome y --predictions m --range p p": "outcomes that are numbers",
    "evaluate t.csv --outcome y --predictions m --threshold 1": "needs a yes/no outcome and a score",
    "evaluate t.csv --outcome amount --predictions word": "words such as “a”",
    "evaluate t.csv --outcome amount --predictions p --favourable 1": "classes, not numbers",
    "evaluate t.csv --outcome y --model absent.joblib": "“absent.joblib” was not found",
    "evaluate t.csv --outcome y --model notes.doc": "is not a model",
    "evaluate t.csv --outcome y --model model.py": "--trust",
    f"{SCORES} --scores p": "Two models are named “p”",
    f"{SCORES} --task sorting": "must be binary, multiclass, ordinal",
    f"{SCORES} --positive maybe": "“maybe” is not in the column “y”",
    f"{SCORES} --favourable maybe": "“maybe” is not in the column “y”",
    f"{SCORES} --group nope": "no column named “nope”",
    f"{SCORES} --group y": "cannot also be a group",
    f"{SCORES} --id y": "cannot have another role",
    f"{SCORES} --bands word=1,2": "cannot be cut into bands",
    f"{SCORES} --bands amount=3,2": "not a rising list",
    f"{SCORES} --threshold 1 --threshold 2": "You gave 2 for 1 score",
    f"{SCORES} --threshold nan": "ordinary number",
    f"{SCORES} --threshold half": "--threshold",
    f"{SCORES} --reversed m": "not among the scores",
    f"{SCORES} --confidence p": "once for each column of predictions",
    f"{SCORES} --main-measure luck": "main measure must be",
    f"{SCORES} --scenario storm": "no scenario named “storm”",
    f"{SCORES} --scenario entry-errors=2": "from 0 to 1",
    f"{SCORES} --seed -1": "negative",
    f"{SCORES} --train other.csv": "lacks the columns",
    f"{SCORES} --join other.csv": "share no column of ids",
    f"{SCORES} --colour red": "--colour",
    f"{SCORES} --report absent/r.pdf": "does not exist",
    f"{SCORES} --report .": "is a folder",
    f"{SCORES} --results t.csv": "already an input",
    f"{SCORES} --results a --report a": "another output",
    "demo nope": "no sample named “nope”",
    "run absent.study": "was not found",
    "export t.csv": "is not a study file",
    "export empty.csv": "is not a study file",
}


@pytest.mark.parametrize(("line", "cause"), REFUSALS.items())
@pytest.mark.slow
def test_bad_input_gets_status_2_and_one_message_naming_the_cause(command, tmp_path, line, cause):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    ran = command(line, tmp_path)
    (message,) = [each for each in ran.err.splitlines() if not each.startswith("note: ")]
    assert (ran.status, ran.out) == (2, "")
    assert message.startswith("error: ") and cause in message
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


@pytest.mark.slow
def test_a_file_that_only_has_a_models_name_is_bad_input(command, tmp_path):
    (tmp_path / "t.csv").write_text(FILES["t.csv"])
    (tmp_path / "m.joblib").write_text("not a pickle")
    ran = command("evaluate t.csv --outcome y --model m.joblib --trust", tmp_path)
    assert ran.status == 2 and ran.err.splitlines()[-1].startswith("error: m: ")


def test_an_unforeseen_error_is_plain_and_logged_without_data(saved, home, monkeypatch):
    monkeypatch.setattr("workbench.workspace.running.run_now", lambda *_, **__: {}["a patient"])
    ran = saved({"y": [1, 0], "p": [0.9, 0.1]}, "--scores p")
    log = (home / "cache" / "errors.log").read_text()
    assert ran.status == 70 and "fault of its own" in ran.err
    assert "KeyError" in log and "patient" not in log + ran.err


def test_a_second_workbook_with_several_sheets_gets_advice_that_works(command, tmp_path):
    frame = pd.DataFrame({"id": range(40), "y": [0, 1] * 20})
    frame.to_csv(tmp_path / "cases.csv", index=False)
    with pd.ExcelWriter(tmp_path / "scores.xlsx") as book:
        for sheet in ("Old", "New"):
            frame[["id"]].assign(p=0.5).to_excel(book, sheet_name=sheet, index=False)
    ran = command("evaluate cases.csv --outcome y --join scores.xlsx --scores p", tmp_path)
    assert ran.status == 2 and "as a file of its own" in ran.err and "--sheet" not in ran.err
