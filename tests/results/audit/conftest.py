import pandas as pd
import pytest

from workbench.intake.reading import from_frame
from workbench.workspace.audit.benchrisk_answers import with_audit
from workbench.workspace.study import Study


@pytest.fixture
def audited(command, tmp_path):
    """A finished study of saved answers against the column `y`, with the audit's settings."""
    opened = []

    def audited(columns, options, **audit):
        name = f"{len(opened)}.study"
        pd.DataFrame(columns).to_csv(tmp_path / "cases.csv", index=False)
        ran = command(f"evaluate cases.csv --outcome y {options} --no-baselines --study {name}", tmp_path)
        assert ran.status == 0, ran.err
        opened.append(study := Study.open(tmp_path / name))
        study.change(with_audit(study.setup, **audit))
        return study

    yield audited
    for study in opened:
        study.close()


@pytest.fixture
def table():
    return lambda **columns: from_frame(pd.DataFrame(columns), "figures.csv")
