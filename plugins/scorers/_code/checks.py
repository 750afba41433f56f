"""A case's tests, made ready for the driver. What is wrong with them is never charged to the model."""

import ast
import contextlib
import json
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from .. import messages

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CALLED_FOR_THEM = ("test", "setup", "teardown")
_PACKAGES = {"pytest", "np", "numpy", "pd", "pandas"}


def fault(kind: str, name: str = "") -> ValueError:
    return ValueError(messages.unusable_tests(kind, name))


def _tree(tests: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        for read in (json.loads, ast.literal_eval) if tests.startswith("[") else ():
            with contextlib.suppress(ValueError, SyntaxError, TypeError):
                tests = "\n".join(read(tests))
                break
        try:
            compile(tests, "tests", "exec", dont_inherit=True)
            return ast.parse(tests)
        except (SyntaxError, ValueError):
            raise fault("invalid") from None


def _asserts(node: ast.AST) -> bool:
    if isinstance(node, ast.With):
        return any("assert" in ast.unparse(each.context_expr) for each in node.items)
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return "assert" in ast.unparse(node.value.func) or _fails(node)
    return isinstance(node, ast.Assert | ast.Raise)


def _fails(node: ast.AST) -> bool:
    """Right code never gets to such a statement, so the branch around it is the assertion."""
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant) and not node.test.value
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func) == "self.fail"
    return isinstance(node, ast.Raise) and "Skip" not in ast.unparse(node)


def _outside(node: ast.AST, *kinds: type) -> Iterator[ast.AST]:
    """All that it holds, apart from statements of these kinds and what they hold."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, kinds):
            yield child
            yield from _outside(child, *kinds)


class _Counting(ast.NodeTransformer):
    """Notes when an assertion is reached, since tests that nothing calls would pass any code."""

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        inside = list(_outside(node, *_FUNCTIONS)) if isinstance(node, ast.stmt) else []
        guards = isinstance(node, ast.If | ast.Try) and any(map(_fails, inside))
        counts = guards or (_asserts(node) and not isinstance(node, ast.Raise)) or _fails(node)
        asserts = any(map(_asserts, inside))
        self.generic_visit(node)
        if isinstance(node, _FUNCTIONS) and (asserts or node.name.startswith("test")):
            name = node.name if node.col_offset == 0 else ""
            watched: Any = ast.parse(f"with _check_watched({name!r}, {asserts}): pass").body[0]
            watched.body, node.body = node.body, [watched]
        return [*ast.parse("_check_reached()").body, node] if counts else node


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in _outside(tree, ast.Try, ast.If):  # Those may provide for a module that is missing.
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (node.module or ".").partition(".")[0]


def plan(tests: str) -> dict[str, Any]:
    """Raises ValueError where the tests can be seen to be unusable."""
    tree = _tree(tests)
    nodes = list(ast.walk(tree))
    if not any(map(_asserts, nodes)):
        raise fault("empty")
    read = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    bound = {each.id for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
    bound |= {each.arg for each in nodes if isinstance(each, ast.arg)}
    bound |= {each.asname or each.name for each in nodes if isinstance(each, ast.alias)}
    dotted = [each for each in nodes if isinstance(each, ast.Attribute)]
    unbound = {each.value.id for each in dotted if isinstance(each.value, ast.Name)} - bound
    for name in (*_imported(tree), *sorted(unbound & _PACKAGES)):
        if name not in (*sys.stdlib_module_names, "solution", "__main__"):
            raise fault("imports", name)
    used = read | {each.attr for each in dotted}
    top = [tree, *_outside(tree, *_FUNCTIONS, ast.ClassDef)]
    defined = [
        each
        for holder in top
        for each in ast.iter_child_nodes(holder)
        if isinstance(each, (*_FUNCTIONS, ast.ClassDef))
    ]
    checks = ""
    for each in defined:
        if isinstance(each, ast.ClassDef) or each.name in read or each.decorator_list:
            continue
        count = len(each.args.posonlyargs + each.args.args)
        if each.name == "check" and count - len(each.args.defaults) < 2:
            checks = "candidate" if count else "alone"
        elif not (count or each.name.lower().startswith(_CALLED_FOR_THEM)) and any(
            map(_asserts, ast.walk(each))
        ):
            raise fault("uncalled", each.name)
    taken = (each for each in nodes if isinstance(each, ast.ImportFrom) and each.module == "solution")
    wanted = (read - bound - {each.name for each in defined}) | {a.name for each in taken for a in each.names}
    wanted |= {each.attr for each in dotted if ast.unparse(each.value) == "solution"}
    return {
        "defined": [each.name for each in defined],
        "used": sorted(used),
        "wanted": sorted(wanted),
        # Some tests count on the code to have imported what they use.
        "modules": sorted(unbound & sys.stdlib_module_names),
        "direct": any(map(_asserts, top)),
        "checks": checks,
        "subject": "",
        "source": ast.unparse(_Counting().generic_visit(tree)),
    }
