import shutil
import textwrap

import pandas as pd
import pytest

from plugins.scorers import messages
from tests.messages import of_kind, the
from workbench.engine.run.messages import case_not_marked
from workbench.sdk import Conversation, Reply, ReplyScorer

pytestmark = pytest.mark.slow

TESTS = "assert add(2, 3) == 5"
CHECK = "def check(candidate):\n    assert candidate(2, 3) == 5"
GOOD = "def add(a, b):\n    return a + b"


@pytest.fixture
def scorer(registry):
    found = registry.get(ReplyScorer, "unit_tests")
    if reason := found.unavailable():
        pytest.skip(reason)
    return found


@pytest.fixture
def ending(scorer):
    return lambda code, tests=TESTS, prompt="Add.": (
        scorer.mark(Reply(code), tests, Conversation(prompt)).answer
    )


def test_code_passes_only_by_getting_through_its_tests(ending):
    assert ending(f"Here it is:\n```python\n{GOOD}\n```\nThat is all.") == "passed"
    assert ending(GOOD.replace("+", "-")) == "failed a test"
    assert ending("Just add them up") == "not valid Python"
    assert ending("raise SystemExit(0)") == "stopped with SystemExit"
    assert ending("import os; os._exit(0)") == "stopped early"


@pytest.mark.parametrize(
    "tests",
    [
        "def check(candidate):\n    assert candidate(2, 3) == 5",
        "def test_sum():\n    assert add(2, 3) == 5",
        "class TestSums:\n    def test_one(self):\n        assert add(2, 3) == 5",
        "def run():\n    assert add(2, 3) == 5\nif __name__ == '__main__':\n    run()",
        '["assert add(1, 1) == 2", "assert add(2, 3) == 5"]',
        "import unittest\nclass Sums(unittest.TestCase):\n    def test(self):\n        "
        "self.assertEqual(add(2, 3), 5)",
    ],
)
def test_tests_that_only_define_checks_are_still_run(ending, tests):
    start = 'def add(a, b):\n    """The sum."""'
    assert [ending(f"    return a {sign} b", tests, start) for sign in "+-"] == ["passed", "failed a test"]


def test_wrong_code_does_not_pass_for_want_of_a_test(ending):
    wrong = GOOD.replace("+", "-")
    own_test = f"{wrong}\ndef test_add():\n    pass"
    assert ending(own_test, f"def test_add():\n    {TESTS}") == "failed a test"
    assert (
        ending("def evens(): return []", "for n in evens():\n    assert n % 2 == 0") == "no test was reached"
    )


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```\n"


def told_apart(ending, reply, *given):
    """The reply's one plus sign is what makes it right."""
    return [ending(reply.replace("+", sign), *given) for sign in "+-"] == ["passed", "failed a test"]


REPLIES = {
    "a command first": fenced("python sol.py", "bash") + "Code:\n" + fenced(GOOD),
    "a command with no language": fenced("pip install x", "") + fenced(GOOD, ""),
    "output after": fenced(GOOD) + fenced("five", "") + fenced(">>> add(2, 3)\n5"),
    "in a list": "1. Code:\n" + textwrap.indent(fenced(GOOD), "   "),
    "on a list's line": "- " + textwrap.indent(fenced(GOOD), "  ").lstrip(),
    "other fences": f"~~~Python title=a.py\n{GOOD}\n~~~",
    "fences within lines": f"Here: ```py\n{GOOD}```",
    "a word in backticks": "Use ```add``` so:\n" + fenced(GOOD),
    "a fence left open": f"```python\n{GOOD}",
    "a fence in a string": fenced(f"MARK = '```'\n{GOOD}"),
    "line ends of Windows": fenced(GOOD).replace("\n", "\r\n"),
    "after reasoning": " " * 30 + GOOD,
    "imports apart": fenced("import math") + fenced("def add(a, b): return math.floor(a + b)"),
    "a star import apart": fenced("from math import *") + fenced("def add(a, b): return floor(a + b)"),
    "a constant apart": fenced("ONE = 1") + fenced("def add(a, b): return ONE * a + b"),
    "a class apart": fenced("class N(int): pass") + fenced("def add(a, b): return N(a) + b"),
    "a method added": fenced("class N(int): pass\ndef add(a, b): return N(a).to(b)")
    + fenced("def to(a, b): return a + b\nN.to = to"),
    "examples around": fenced("x = add(1, 2)") + fenced(GOOD) + fenced("a = int(input())\nadd(a, 1)"),
    "its own tests": fenced(GOOD) + fenced("import pytest\nfrom sums import add\ndef test_it(): add(1, 1)"),
    "its own unittest.main": fenced(f"import unittest\n{GOOD}\nunittest.main()"),
    "a draft first": fenced("def add(a, b): return 0") + fenced(GOOD),
    "its signature after": fenced(GOOD) + fenced("def add(a, b): ..."),
    "a dataclass": fenced("from dataclasses import dataclass")
    + fenced(
        "from __future__ import annotations\n@dataclass\nclass P:\n    x: int\n"
        "def add(a, b): return P(a).x + b"
    ),
}


@pytest.mark.parametrize("name", REPLIES)
def test_the_program_is_found_however_the_reply_is_laid_out(ending, name):
    assert told_apart(ending, REPLIES[name])


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Write add(a, b).", f"{GOOD}\ndef main():\n    print(add(1, 2))"),
        ("Write add(a, b).", f"{GOOD}\ndef plus(a, b):\n    return sum((a, b))"),
        ("Write `add`.", f"{GOOD}\ndef twice(a):\n    return add(a, a)"),
        ("Write add, with same(x).", "def add(a, b): return same(a) + b\ndef same(x): return x"),
        ("Sum two numbers.", "def f(a, b): return g(a) + b\ndef g(x): return x\ndef main(): f(1, 2)"),
        ("Sum two numbers.", "f = lambda a, b: a + b"),
        ("Write check(a, b).", "def check(a, b): return a + b"),
        ("from math import floor\ndef add(a, b):", "def add(a, b): return floor(a + b)\ndef other(): 0"),
        ("Finish:\n" + fenced("from math import floor\ndef add(a, b):"), fenced("    return floor(a + b)")),
        ("def add(a, b):", "    return a + b\n```\nThat is all."),
        ('def add(a, b):\n    """Sum."""', f"from __future__ import annotations\n{GOOD}"),
    ],
)
def test_check_is_given_the_function_that_was_asked_for(ending, prompt, reply):
    assert told_apart(ending, reply, CHECK, prompt)


CASE = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.assertEqual(add(2, 3), 5)\n"
SOUND = {
    "a bare main": f"{CASE}unittest.main()",
    "main's result": f"{CASE}assert unittest.main(exit=False).result.wasSuccessful()",
    "a runner": f"{CASE}unittest.TextTestRunner().run(unittest.defaultTestLoader.loadTestsFromTestCase(T))",
    "a skip": f"{CASE}    @unittest.skip('x')\n    def test_b(self): assert False",
    "an expected failure": f"{CASE}    @unittest.expectedFailure\n    def test_b(self): assert False",
    "a subtest": CASE.replace(": self.", ":\n        with self.subTest(): self."),
    "setUpClass": CASE.replace("5", "self.x") + "    @classmethod\n    def setUpClass(cls): cls.x = 5",
    "setup_method": "class TestA:\n    def setup_method(self): self.x = 5\n"
    "    def test_a(self): assert add(2, 3) == self.x",
    "setup_function": "x = []\ndef setup_function(f): x.append(5)\ndef test_a(): assert [add(2, 3)] == x",
    "async": f"assert callable(add)\nasync def test_a(): {TESTS}",
    "an async method": f"assert callable(add)\nclass TestA:\n    async def test_a(self): {TESTS}",
    "async in a TestCase": CASE.replace("def", "async def") + "assert callable(add)",
    "an async TestCase": CASE.replace("def", "async def").replace("TestCase", "IsolatedAsyncioTestCase"),
    "an async check": f"async {CHECK}",
    "a helper": "def test_pair(a, b): assert add(a, b) == 5\ntest_pair(2, 3)",
    "called once": "x = []\ndef test_a():\n    x.append(5)\n    assert [add(2, 3)] == x\ntest_a()",
    "a failure swallowed": f"def test_a(): {TESTS}\ntry: test_a()\nexcept AssertionError: pass",
    "an exit": "import sys\nassert callable(add)\nsys.exit(add(2, 3) != 5)",
    "an error expected": "try:\n    1 / (add(2, 3) - 5)\n    assert False\nexcept ZeroDivisionError: pass",
    "a raise": "if add(2, 3) != 5: raise AssertionError",
    "an import of the code": f"from solution import add\n{TESTS}",
    "an import left out": "assert math.isclose(add(2, 3), 5)",
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_tests_pass_right_code_and_fail_wrong_code(ending, name):
    assert told_apart(ending, GOOD, SOUND[name])


@pytest.mark.parametrize(
    ("tests", "cause"),
    [
        (f"import pytest\ndef test_a(): {TESTS}", ("imports", "pytest")),
        ("assert np.isclose(add(2, 3), 5)", ("imports", "np")),
        (f"from math import nothing\n{TESTS}", ("imports", "math")),
        (f"def test_a(tmp_path): {TESTS}", ("arguments", "test_a")),
        (f"assert add\ndef test_a():\n    yield\n    {TESTS}", ("yields", "test_a")),
        (f"def verify():\n    {TESTS}", ("uncalled", "verify")),
        (f"assert add\ndef verify():\n    {TESTS}", ("uncalled", "verify")),
        (f"def verify(f):\n    {TESTS}", ("idle", "")),
        (CASE.replace("class", "@unittest.skip('x')\nclass"), ("idle", "")),
        (f"open('data.txt')\n{TESTS}", ("broken", "FileNotFoundError")),
        (f"import threading\nthreading.Thread(target=add).start()\n{TESTS}", ("process", "")),
        (f"{TESTS}\nreturn", ("invalid", "")),
        ("add(2, 3)  # assert", ("empty", "")),
    ],
)
def test_tests_that_cannot_run_are_not_charged_to_the_model(ending, tests, cause):
    for code in (GOOD, GOOD.replace("+", "-")):
        with pytest.raises(ValueError) as raised:
            ending(code, tests)
        assert raised.value.args == (messages.unusable_tests(*cause),)


def test_code_that_is_missing_or_breaks_is_charged_to_the_model(ending):
    assert ending("def plus(a, b): return 5") == "stopped with NameError"
    assert ending("x = 1", f"from solution import add\n{TESTS}") == "stopped with ImportError"
    assert ending(f"import numpy\n{GOOD}") == "stopped with ModuleNotFoundError"
    assert ending("def add(a): return a", CHECK) == "stopped with TypeError"
    assert ending("def add(a, b): raise SystemExit", CASE) == "stopped with SystemExit"
    wrapped = f"try: {TESTS}\nexcept Exception: raise ValueError"
    assert ending("def add(a, b): return 0", wrapped) == "stopped with ValueError"
    assert ending("def add(a, b): return 1 / 0", CHECK) == "stopped with ZeroDivisionError"
    assert ending("x = 1", CHECK) == "defines no function"


def test_no_function_is_guessed_where_the_choice_decides_the_mark(ending):
    with pytest.raises(ValueError) as raised:
        ending("def f(a, b): return a + b\ndef g(a, b): return 0", CHECK)
    assert raised.value.args == (messages.unusable_tests("subject", "f or g"),)


def test_a_faulty_test_gives_no_figure_and_its_case_is_named(scorer, command, line, tmp_path):
    cases = pd.read_csv(tmp_path / "c.csv").assign(y=[TESTS, f"import pytest\n{TESTS}"])
    cases.to_csv(tmp_path / "c.csv", index=False)
    ran = command(f"{line} --trust", tmp_path)
    assert ran.status and the(ran.messages, case_not_marked) == {
        "case": 2,
        "said": messages.unusable_tests("imports", "pytest"),
    }


def test_code_reaches_neither_files_nor_the_network(ending, tmp_path, mock, monkeypatch):
    monkeypatch.setenv("PRIVATE", "1")
    (mine := tmp_path / "mine.txt").write_text("private")
    assert ending(f"open({str(mine)!r})") == "stopped with FileNotFoundError"
    assert ending("import os", "assert 'PRIVATE' not in os.environ") == "passed"
    call = f"import urllib.request as r; r.urlopen({mock.address!r}, b'{{}}', 2)"
    assert ending(call) == "stopped with URLError" and not mock.requests


def test_time_and_memory_are_limited(ending, scorer, monkeypatch):
    assert ending("x = bytearray(2 << 30)") == "ran out of memory"
    assert ending("import os; os.fork()") == "stopped with PermissionError"
    monkeypatch.setitem(scorer.mark.__globals__, "SECONDS", 1)
    assert ending("import time; time.sleep(60)") == "ran out of time"


@pytest.fixture
def line(tmp_path):
    pd.DataFrame(
        {"prompt": ["Write add(a, b).", "Again, write add."], "y": TESTS, "m": [GOOD, "add = max"]}
    ).to_csv(tmp_path / "c.csv", index=False)
    return "evaluate c.csv --outcome y --task text-answer --predictions m --scorer unit_tests --results -"


def test_code_runs_only_once_allowed_and_never_on_opening_a_study(
    scorer, command, line, tmp_path, monkeypatch
):
    assert "--trust" in command(line, tmp_path).err
    assert command(f"{line} --trust --study s.study", tmp_path).figure("accuracy").value == 0.5
    monkeypatch.setattr("subprocess.run", None)
    assert command("export s.study --results -", tmp_path).figure("accuracy").value == 0.5


def test_without_isolation_it_refuses(command, line, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    ran = command(f"{line} --trust", tmp_path)
    assert ran.status == 2 and of_kind(ran.messages, messages.no_sandbox)


@pytest.mark.parametrize(
    "stub",
    [
        "def add(a: Number, b: Number) -> Number:",
        "import no_such_library\ndef add(a, b):\n    pass",
        "def add(a, b):\n    pass\n\nassert add(2, 2) == 4",
        "def add(a, b):\n    ...\n\nprint(add(2, 2) * 2)",
    ],
)
def test_a_stub_in_the_prompt_that_cannot_run_is_not_charged_to_a_whole_reply(ending, stub):
    assert told_apart(ending, fenced(GOOD), TESTS, f"Complete this:\n{fenced(stub)}")
