import pandas as pd
import pytest

from tests.messages import the
from workbench.domain.errors import InputError, Question
from workbench.domain.table import ReadOptions
from workbench.intake.reading import read_table
from workbench.intake.reading.messages.refusals import unreadable


@pytest.fixture
def read(tmp_path):
    def read(content, name="cases.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture
def cells(read):
    """The columns as lists, with None for blanks."""

    def cells(*arguments, **options):
        frame = read(*arguments, **options).frame
        return {name: [None if pd.isna(value) else value for value in frame[name]] for name in frame}

    return cells


@pytest.fixture
def asked(read):
    def asked(*arguments, **options):
        with pytest.raises(Question) as caught:
            read(*arguments, **options)
        return caught.value

    return asked


@pytest.fixture
def refused(read):
    """The cause that is given for refusing the file."""

    def refused(content, name="cases.csv", **options):
        with pytest.raises(InputError) as caught:
            read(content, name, **options)
        assert not isinstance(caught.value, Question)
        fields = the([caught.value], unreadable)
        assert fields["file"] == name
        return fields["cause"]

    return refused
