"""Gathering the licence of all that is installed, as files in the folder Licences and as pages of the manual.

docs/reference/licences.md has the notices, and says how each copyleft licence is met.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.metadata import Distribution
from pathlib import Path

from launching import Problem
from windows import runtime

_NSIS = Path("/usr/share/doc/nsis-common/copyright")
_STANDARD_TEXTS = "spdx==2.5.1"
# Typst's wheel has only its own licence. This package of the same engine has those of its parts.
_TYPST = "typst=0.15.1"
_FILE_NAME = re.compile(r"(?i)licen[cs]e|copying|notice|^authors")
_COPYLEFT = re.compile(
    r"\b([AL]?GPL|MPL|EPL|EUPL|CDDL)(\b|v\d)|(?i:(General|Mozilla|Eclipse)\s+Public\s+Licen)"
)
_SPDX_MARKUP = re.compile(r"<<var;[^>]*?original=(.*?);match=.*?>>|<<\w+Optional.*?>>")
_QT = ("LGPL-3.0", "GPL-3.0")
_WITHIN_QT = ("MIT", "BSD-2-Clause", "BSD-3-Clause", "Apache-2.0", "CC0-1.0", "MPL-2.0", "Zlib", "Libpng")
# Texts that a package names, but does not bring.
_ADDED = {
    "antlr4-python3-runtime": ("BSD-3-Clause",),
    "lightgbm": ("MPL-2.0",),
    "lxml": ("LGPL-2.1", "Zlib"),
    "onnx": ("BSD-3-Clause", "MIT"),
    "pydantic-core": ("Apache-2.0", "Zlib"),
    "pyside6-essentials": (*_QT, *_WITHIN_QT, "FTL", "IJG", "libtiff"),
    "python-calamine": ("Apache-2.0", "BSD-3-Clause", "Zlib"),
    "shiboken6": _QT,
    "typst": ("OFL-1.1", "LPPL-1.3c", "GPL-3.0"),
    "xgboost-cpu": ("Apache-2.0",),
}
_STATED = {
    "antlr4-python3-runtime": "Copyright (c) 2012-2017 The ANTLR Project. All rights reserved.",
    "libsqlite": "SQLite's authors have dedicated it to the public domain.",
}
# Those whose mention of a copyleft licence has been looked into. A package that is not here stops the build.
MET = {
    *("pyside6-essentials", "shiboken6", "lxml", "numpy", "scipy", "certifi"),
    *("lightgbm", "ml-dtypes", "onnxruntime", "typst"),
}
_ONLY_MENTIONED = {
    # The history of Python's licence says that it is compatible with the GPL.
    *("python", "pandas", "typing-extensions"),
    # FreeType offers a choice, and the wheel holds neither libimagequant nor FriBiDi.
    "pillow",
    # LLVM's exception to the Apache licence names the GPL.
    "pyarrow",
    # A choice that includes MIT.
    "pydantic-core",
    # Parts of theirs that are not installed.
    *("liblzma", "nsis"),
}
_LONGEST_PAGE = 500_000


@dataclass
class Package:
    name: str
    version: str
    licence: str
    texts: dict[str, str] = field(default_factory=dict)
    """By the name of the file that each gets."""
    parts: list[str] = field(default_factory=list)
    """What was compiled into it, by its own bill of materials."""


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _texts(files: list[Path], below: Path) -> dict[str, str]:
    named = {"-".join(path.relative_to(below).parts)[-80:]: path for path in sorted(files)}
    return {name.removeprefix("licenses-"): _read(path) for name, path in named.items()}


def _parts(record: Path) -> Iterator[str]:
    for bill in sorted(record.glob("sboms/*.json")):
        # Qt's also list its tools and modules that are left out.
        for part in [] if bill.name.startswith("pyside6") else json.loads(_read(bill)).get("components", []):
            terms = [each.get("expression") or each["license"].get("id") for each in part.get("licenses", [])]
            if named := ", ".join(filter(None, terms)):
                by = f", by {part['author']}" if part.get("author") else ""
                yield f"{part['name']} {part.get('version', '')}{by}: {named}"


def wheels(packages: Path) -> Iterator[Package]:
    for record in sorted(packages.glob("*.dist-info")):
        metadata = Distribution.at(record).metadata
        name = re.sub(r"[-_.]+", "-", metadata["Name"]).lower()
        classed = [c.rpartition(" :: ")[2] for c in metadata.get_all("Classifier", []) if "License ::" in c]
        declared = [*metadata.get_all("License-Expression", []), *metadata.get_all("License", []), *classed]
        own = [p for p in record.rglob("*") if p.is_file() and _FILE_NAME.search(str(p.relative_to(record)))]
        # We do not use Qt under these terms.
        own = [path for path in own if "Qt-Commercial" not in path.name]
        code = (packages / name.replace("-", "_")).rglob("*")
        within = [p for p in code if p.is_file() and p.suffix != ".py" and _FILE_NAME.search(p.name)]
        yield Package(
            name,
            metadata["Version"],
            next(
                (each for each in declared if 0 < len(each) < 70 and "Copyright" not in each), "See the text"
            ),
            _texts(own, record) | _texts(within, packages),
            list(_parts(record)),
        )


def conda_packages(folder: Path) -> Iterator[Package]:
    for path in sorted(folder.glob("conda-meta/*.json")):
        record = json.loads(_read(path))
        below = Path(record["extracted_package_dir"], "info", "licenses")
        files = [each for each in below.rglob("*") if each.is_file() and each.suffix not in (".RTF", ".DOCX")]
        yield Package(record["name"], record["version"], record["license"], _texts(files, below))


def _standard_texts() -> Path:
    folder = runtime.WORK / _STANDARD_TEXTS.replace("==", "-")
    install = ("pip", "install", "--quiet", "--python", runtime.tool("python"), "--target", folder)
    runtime.run(runtime.tool("uv"), *install, _STANDARD_TEXTS)
    return folder / "spdx" / "data"


def gather(packages: Path) -> list[Package]:
    # conda's pip and Windows' own C runtime are not installed.
    of_python = [
        each for each in conda_packages(runtime.windows_python()) if each.name not in ("pip", "ucrt")
    ]
    nsis = Package("nsis", "3", "Zlib", {"copyright": _read(_NSIS)} if _NSIS.exists() else {})
    found, standard = {each.name: each for each in (*wheels(packages), *of_python, nsis)}, _standard_texts()
    [engine] = conda_packages(runtime.conda_folder([_TYPST], "--no-deps"))
    found["typst"].texts |= {f"engine-{name}": text for name, text in engine.texts.items()}
    for name, package in found.items():
        if name in _STATED:
            package.texts["NOTICE"] = _STATED[name]
        for added in _ADDED.get(name, ()):
            template = _read(standard / f"{added}.txt")
            package.texts[added] = _SPDX_MARKUP.sub(r"\1", template)
    return sorted(found.values(), key=lambda each: each.name)


def require_all(packages: list[Package]) -> None:
    if lacking := [each.name for each in packages if not any(map(str.strip, each.texts.values()))]:
        raise Problem(f"No licence text was found for {', '.join(lacking)}. Add it in {__file__}.")
    unknown = [
        each.name
        for each in packages
        if each.name not in MET | _ONLY_MENTIONED
        and any(map(_COPYLEFT.search, (each.licence, *each.parts, *each.texts.values())))
    ]
    if unknown:
        raise Problem(
            f"A copyleft licence is named by {', '.join(unknown)}. Find out what it asks, say in "
            f"docs/reference/licences.md how that is met, and list the package in {__file__}."
        )


def write(packages: list[Package], folder: Path, manual: Path) -> None:
    notices, rows = manual / "reference" / "licences.md", []
    (manual / "licences").mkdir()
    for package in packages:
        (folder / package.name).mkdir(parents=True)
        page = [f"# {package.name} {package.version}"]
        parts = {"Parts": "\n".join(package.parts)} if package.parts else {}
        for name, text in (package.texts | parts).items():
            file = folder / package.name / (name if name.lower().endswith(".txt") else f"{name}.txt")
            file.write_text(text, encoding="utf-8", newline="\r\n")
            where = f"This is too long to show here. It is in the program's folder, under `{folder.name}`."
            indented = "\n".join(f"    {line}" for line in text.splitlines())
            page += [f"## `{name}`", indented if len(text) < _LONGEST_PAGE else where]
        target = f"licences/licence-of-{package.name}.md"
        (manual / target).write_text("\n\n".join(page) + "\n", encoding="utf-8")
        rows.append(f"| [{package.name}](../{target}) | {package.version} | {package.licence} |\n")
    table = "\n## In this installation\n\n| Package | Version | Licence |\n|---|---|---|\n" + "".join(rows)
    notices.write_text(_read(notices) + table, encoding="utf-8")
    without_links = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", _read(notices))
    (folder / "README.txt").write_text(without_links, encoding="utf-8", newline="\r\n")
