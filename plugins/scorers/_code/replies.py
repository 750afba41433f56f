"""Finding the program in a reply, among its prose, commands and examples. Nothing here runs it."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Collection, Iterator

_FENCED = re.compile(
    r"```[^\n`]+```|"  # A word set off within a line opens no block.
    r"(?:^(?P<indent>[ \t]*))?(?P<fence>`{3,}|~{3,})[ \t]*(?P<language>[\w+#-]*)[^\n`]*\n"
    r"(?P<code>.*?)(?:^[ \t]*(?P=fence)|(?P=fence)[ \t]*$|\Z)",
    re.S | re.M,
)
_PYTHON = re.compile(r"(?:i?python|py)\d*|", re.I)
_SHOWS_USE = re.compile(r"main$|_|(?:run_)?(?:tests?|demo|examples?|usage)(?:_|\d|$)")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)


def _parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "reply", "exec", dont_inherit=True)
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _is_stub(node: ast.stmt) -> bool:
    return isinstance(node, _FUNCTIONS) and all(
        isinstance(each, ast.Pass) or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in node.body
    )


def _read(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


class _Block:
    def __init__(self, code: str, tree: ast.Module) -> None:
        self.tree = tree
        self.defines = {e.name for e in tree.body if isinstance(e, _DEFINITIONS) and not _is_stub(e)}
        with warnings.catch_warnings(action="ignore"):
            scopes = [symtable.symtable(code, "reply", "exec")]
        self.binds = {e.get_name() for e in scopes[0].get_symbols() if e.is_assigned() or e.is_imported()}
        for scope in scopes:
            scopes += scope.get_children()
        symbols = (each for scope in scopes for each in scope.get_symbols())
        self.reads = {each.get_name() for each in symbols if each.is_referenced() and each.is_global()}
        self.opens_all = any(isinstance(each, ast.alias) and each.name == "*" for each in ast.walk(tree))

    def extends(self) -> set[str]:
        """What it adds its functions to, as `Stack.pop = pop` and `@show.register` do."""
        parts = (p for e in self.tree.body for p in getattr(e, "targets", getattr(e, "decorator_list", ())))
        dotted = (each for part in parts for each in ast.walk(part) if isinstance(each, ast.Attribute))
        return set().union(*map(_read, dotted)) if self.defines else set()


def _fenced(text: str) -> Iterator[str]:
    for found in _FENCED.finditer(text):
        if found["fence"] and _PYTHON.fullmatch(found["language"]):
            code, indent = found["code"], found["indent"] or ""
            within = all(line.startswith(indent) for line in code.splitlines() if line.strip())
            yield re.sub(f"(?m)^{indent}", "", code) if within else code


def _opening(prompt: str) -> tuple[str, str]:
    """The start of a program that the prompt is or holds, and the function that it leaves to be written."""
    for code in (prompt, *reversed(list(_fenced(prompt)))):
        tree = _parsed(code) or _parsed(f"{code}\n    pass")
        functions = [each for each in tree.body if isinstance(each, _FUNCTIONS)] if tree else []
        if functions and (code is prompt or _is_stub(functions[-1])):
            return code, functions[-1].name
    return "", ""


def _is_future(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.module == "__future__"


def _provided(start: str) -> Iterator[ast.stmt]:
    """The prompt's imports and helpers. One that cannot run is no fault of a reply that does without it."""
    tree = _parsed(start) or _parsed(f"{start}\n    pass")
    for node in tree.body if tree else ():
        if _is_future(node):
            yield node
        elif isinstance(node, (*_DEFINITIONS, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)):
            ignoring = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
            yield ast.Try([node], [ignoring], [], [])


class Program:
    def __init__(self, reply: str, prompt: str) -> None:
        self._prompt = prompt = prompt.replace("\r\n", "\n")
        self._start, self._asked = _opening(prompt)
        reply = reply.replace("\r\n", "\n")
        # Bare code may hold a fence in a string, or end with the one that its prompt opened.
        for texts in ([reply], _fenced(reply), [reply.partition("```")[0]] * bool(self._start)):
            if blocks := [block for text in texts if (block := self._block(text))]:
                break
        self._blocks = blocks

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def _block(self, text: str) -> _Block | None:
        ways = [textwrap.dedent(text), text.strip()]
        if self._start and not re.search(rf"\bdef {self._asked}\b", text):
            # It may only finish the prompt's function.
            ways.insert(0 if re.match(r"\s*?^[ \t]+\S", text, re.M) else 2, f"{self._start}\n{text}")
        return next((_Block(code, tree) for code in ways if (tree := _parsed(code)) and tree.body), None)

    def subjects(self) -> list[str]:
        """What check(candidate) may be meant for: one name, unless the prompt leaves it open."""
        if self._asked:
            return [self._asked]
        calls: dict[str, set[str]] = {}
        for node in (each for block in self._blocks for each in block.tree.body):
            if isinstance(node, _DEFINITIONS):
                calls[node.name] = _read(node) - {node.name}
            elif isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
                called = isinstance(node.value, ast.Lambda) or self._names(target.id, r"\b{}\(")
                calls |= {target.id: _read(node.value)} if called else {}

        def outermost(names: Collection[str]) -> list[str]:
            return [name for name in names if not any(name in calls[each] for each in names)] or list(names)

        own = outermost([name for name in calls if not _SHOWS_USE.match(name)] or calls)
        mentioned = [name for name in own if self._names(name, r"\b{}\b")]
        as_code = r"\b{0}\(|[`'\"]{0}[`'\"]|\b(?:function|class|def|called|named) {0}\b"
        if named := [name for name in calls if self._names(name, as_code)]:
            above = (name for name in mentioned if calls[name].intersection(named))
            return outermost(dict.fromkeys((*named, *above)))
        return mentioned or own

    def _names(self, name: str, pattern: str) -> bool:
        return bool(re.search(pattern.format(name), self._prompt))

    def code(self, wanted: Collection[str]) -> str:
        """The blocks that provide the wanted names, and those that they need. A later definition wins."""
        needed, kept = set(wanted), set[_Block]()
        while True:
            bound = set().union(*(each.binds for each in kept))
            rest = [each for each in self._blocks if each not in kept]
            more = [each for each in rest if (each.defines | each.extends()) & needed]
            more = more or [each for each in rest if each.binds & (needed - bound)][:1]
            if not more:
                break
            kept.update(more)
            needed.update(*(each.reads for each in more))
        kept = kept or {next((each for each in self._blocks if each.defines), self._blocks[0])}
        kept.update(each for each in self._blocks if each.opens_all and not each.reads)
        own = (node for each in self._blocks if each in kept for node in each.tree.body)
        body = sorted((*_provided(self._start), *own), key=lambda node: not _is_future(node))
        return ast.unparse(ast.Module(body, []))
