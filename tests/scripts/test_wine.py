from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_test_that_is_listed_for_wine_exists():
    lines = (ROOT / "tests" / "windows" / "under-wine.txt").read_text("utf-8").splitlines()
    listed = [line.partition("::") for line in lines if line.startswith("tests/")]
    assert listed
    for file, _, name in listed:
        assert (ROOT / file).exists(), file
        assert not name or f"def {name}(" in (ROOT / file).read_text("utf-8"), name
