"""Runs inside the sandbox, perhaps on the system's older Python, and writes one word on what came of it.

That word is a secret where the tests passed, which shows that they were not skipped by exit().
"""

from __future__ import annotations

import ast
import contextlib
import inspect
import os
import resource
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from typing import Any


class Fault(BaseException):
    """The tests are to blame: a key of `checks.FAULTS`, and a name."""


def finish(result: Any) -> Any:
    if inspect.isgenerator(result) or inspect.isasyncgen(result):
        raise Fault("yields", result.__name__)
    if inspect.iscoroutine(result):
        import asyncio

        return asyncio.run(result)
    return result


def takes(function: Callable[..., Any], *given: object) -> bool:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*given)
    except TypeError:
        return False
    return True


def hook(owner: object, names: str, subject: object) -> None:
    """As in pytest, a function that sets up or tears down may leave out its argument."""
    for found in (getattr(owner, name, None) for name in names.split()):
        if callable(found):
            finish(found(subject) if takes(found, subject) else found())
            return


def skipping() -> Any:
    return getattr(sys.modules.get("unittest"), "SkipTest", ())


class Tests:
    def __init__(self, module: types.ModuleType, plan: dict[str, Any]) -> None:
        self.module, self.plan = module, plan
        self.reached = self.entered = False
        self.done: set[object] = set()

    def reach(self) -> None:
        self.reached = True

    @contextlib.contextmanager
    def watch(self, name: str, asserts: bool) -> Iterator[None]:
        """A test that has already passed is not run again, since the code may keep state."""
        yield
        self.entered |= asserts
        self.done.add(name)

    def own(self) -> dict[str, Any]:
        """Not the reply's, which may share a name with a test."""
        names = vars(self.module)
        return {name: names[name] for name in self.plan["defined"] if name in names}

    def call(self, owner: object, name: str, level: str) -> None:
        test = getattr(owner, name)
        if not takes(test):
            if name in self.plan["used"]:  # A helper, which the tests call themselves.
                return
            raise Fault("arguments", name)
        plain = level == "method"
        with contextlib.suppress(skipping()):
            hook(owner, f"setup_{level}" + " setup setUp" * plain, test)
            finish(test())
            hook(owner, f"teardown_{level}" + " teardown tearDown" * plain, test)

    def run_class(self, found: Any) -> None:
        methods = dict.fromkeys(name for each in reversed(found.__mro__) for name in vars(each))
        tests = [name for name in methods if name.startswith("test") and callable(getattr(found, name))]
        if not tests or getattr(found, "__unittest_skip__", False):
            return
        if not takes(found):
            raise Fault("arguments", found.__name__)
        hook(found, "setup_class", found)
        for name in tests:
            self.call(found(), name, "method")
        hook(found, "teardown_class", found)

    def run_unittest(self, *_: object, **__: object) -> object:
        """It stands in for unittest.main, which would end the process."""
        import unittest

        errors = []

        class Result(unittest.TestResult):
            def addError(self, test: Any, err: Any) -> None:
                errors.append(err[1])

            addFailure = addError

            def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
                errors.extend(err[1:2] if err else ())

        suite, result = unittest.TestSuite(), Result()
        for found in self.own().values():
            if isinstance(found, type) and issubclass(found, unittest.TestCase) and found not in self.done:
                self.done.add(found)
                for case in unittest.defaultTestLoader.loadTestsFromTestCase(found):
                    suite.addTest(case)
                    self.prepare(case, isinstance(case, unittest.IsolatedAsyncioTestCase))
        suite.run(result)
        if errors or result.unexpectedSuccesses:
            raise errors[0] if errors else AssertionError()
        return types.SimpleNamespace(result=result)

    @staticmethod
    def prepare(case: Any, awaits: bool) -> None:
        name = case._testMethodName
        test = getattr(case, name)
        if not takes(test):
            raise Fault("arguments", name)
        if inspect.isgeneratorfunction(test) or inspect.isasyncgenfunction(test):
            raise Fault("yields", name)
        if not awaits:  # A plain TestCase would pass an async test without running it.

            def awaited() -> None:
                finish(test())

            vars(awaited).update(getattr(test, "__dict__", {}))
            setattr(case, name, awaited)

    def run(self, code: str) -> None:
        module, plan, names = self.module, self.plan, vars(self.module)
        unittest: Any = __import__("unittest") if "unittest" in code + plan["source"] else None
        if unittest:
            unittest.main = lambda *_, **__: None  # The reply's own tests decide nothing.
        exec(compile(code, "reply", "exec", dont_inherit=True), names)
        candidate = names.get(plan["subject"])
        for name in plan["modules"]:
            if name not in names:
                names[name] = __import__(name)
        names.update(__name__="__main__", _check_reached=self.reach, _check_watched=self.watch)
        if unittest:
            unittest.main = self.run_unittest
        try:
            exec(compile(plan["source"], "tests", "exec", dont_inherit=True), names)
        except SystemExit as error:
            if "reply" in files(error):
                raise
            if error.code:
                raise AssertionError from None
        if unittest:
            self.run_unittest()
        hook(types.SimpleNamespace(**self.own()), "setup_module", module)
        for name, found in self.own().items():
            if isinstance(found, type):
                if name.startswith("Test") and not any(self.inherited(found)):
                    self.run_class(found)
            elif name == "check" and plan["checks"]:
                finish(found() if plan["checks"] == "alone" else found(candidate))
            elif name.startswith("test") and callable(found) and name not in self.done:
                self.call(types.SimpleNamespace(**self.own()), name, "function")

    def inherited(self, found: type) -> Iterator[bool]:
        """Whether unittest has run the class, or one that mixes it in."""
        return (isinstance(each, type) and issubclass(each, found) for each in self.done)


def files(error: BaseException) -> list[str]:
    return [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]


def blame(error: BaseException) -> tuple[str, ...]:
    """The fault, where the tests themselves asked for what the sandbox lacks."""
    if isinstance(error, Fault):
        return error.args
    if "reply" in files(error):
        return ()
    if isinstance(error, skipping()):
        return "idle", ""
    if isinstance(error, ImportError) and error.name not in ("solution", "__main__"):
        return "imports", str(error.name)
    no_thread = isinstance(error, RuntimeError) and "start new thread" in str(error)
    return ("process", "") if no_thread or (isinstance(error, OSError) and error.errno == 1) else ()


def main() -> None:
    word, limits, code, plan = ast.literal_eval(sys.stdin.read())
    for limit, most in limits:
        resource.setrlimit(getattr(resource, "RLIMIT_" + limit), (most, most))
    report, null = os.dup(1), os.open("/dev/null", os.O_WRONLY)
    os.dup2(null, 1)
    # Dataclasses, pickle and mock look a module up by its name.
    sys.modules["_driver"] = sys.modules["__main__"]
    sys.modules["solution"] = sys.modules["__main__"] = module = types.ModuleType("solution")
    tests = Tests(module, plan)
    os.write(report, b"started ")
    try:
        tests.run(code)
        if not tests.reached:
            word = "unreached" if tests.entered or plan["direct"] else f"{word} idle "
    except BaseException as error:
        word = " ".join((word, *fault)) if (fault := blame(error)) else type(error).__name__
    os.write(report, word.encode())
    os._exit(0)


if __name__ == "__main__":
    main()
