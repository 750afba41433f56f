"""A large file is read while the program starts, with the same results and the same refusals."""

import pytest

from workbench.cli import main, read_ahead

ROWS = "".join(f"{n % 2};0,{n * 7 % 9 + n % 2}\n" for n in range(60))


@pytest.mark.parametrize(("text", "status"), [(f"y;p\n{ROWS}", 0), ("", 2)], ids=["good", "empty"])
def test_reading_ahead_changes_nothing(text, status, tmp_path, monkeypatch, capsys):
    (cases := tmp_path / "cases.csv").write_text(text)
    command = ["evaluate", str(cases), "--outcome", "y", "--scores", "p", "--no-baselines", "--results", "-"]
    assert main(command) == status
    expected, begun, pool = capsys.readouterr(), [], read_ahead.ThreadPoolExecutor
    monkeypatch.setattr(read_ahead, "FEWEST_BYTES", 0)
    monkeypatch.setattr(read_ahead, "ThreadPoolExecutor", lambda size: begun.append(size) or pool(size))
    assert main(command) == status
    assert begun and capsys.readouterr() == expected
