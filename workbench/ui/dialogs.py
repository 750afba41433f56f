"""The dialogs of the File and Help menus."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

import workbench
from workbench import paths
from workbench.domain.message import in_full
from workbench.registry import Registry, discover
from workbench.tasks import glossary
from workbench.ui.widgets.basics import button, column, label, row, scrolling
from workbench.ui.widgets.cards import finding_row
from workbench.ui.widgets.forms import Dialog

_STATES = {
    "Ready": ("good", "Ready"),
    "Needs an extra": ("caution", "No extra"),
    "Broken": ("problem", "Broken"),
}


def _open_plugin_folder() -> None:
    paths.plugin_folder().mkdir(parents=True, exist_ok=True)
    QDesktopServices.openUrl(QUrl.fromLocalFile(paths.plugin_folder()))


def show_plugins(window: QWidget, in_use: Registry | None) -> None:
    registry = in_use or discover()
    lines = column(spacing=4)
    for entry in sorted(
        registry.listings, key=lambda entry: (entry.state == "Ready", entry.origin == "Built in", entry.kind)
    ):
        about = in_full(entry.problem) or (entry.plugin.explanation if entry.plugin else "")
        level, word = _STATES[entry.state]
        lines.addWidget(
            finding_row(level, f"{entry.title} · {entry.kind} · {entry.origin}\n{about}".strip(), word=word)
        )
    lines.addStretch(1)
    intro = f"Plugins are found when a study is opened. Your own go in {paths.plugin_folder()}"
    dialog = Dialog(
        window,
        "Plugins",
        intro,
        scrolling(lines),
        row(button("Open plugin folder", _open_plugin_folder), None),
    )
    dialog.resize(780, 600)
    dialog.open()


def show_terms(window: QWidget) -> None:
    lines = column(spacing=3)
    terms = {
        glossary.term(name, positive="“yes”", favourable="approval", reference="the best-treated group")
        for name in glossary.entries()
    }
    for term in sorted(terms, key=lambda term: term.full.casefold()):
        lines.addWidget(label(term.full, "strong"))
        lines.addWidget(label(term.explanation))
        lines.addSpacing(7)
    dialog = Dialog(
        window,
        "Terms explained",
        "The same explanations appear when you point at a chart’s caption.",
        scrolling(lines),
    )
    dialog.resize(680, 600)
    dialog.open()


def show_about(window: QWidget) -> None:
    text = (
        "It supports a review of a model. It does not certify one. "
        "It sends no data about you or your use of it.\n\n"
        "It uses Qt and Qt for Python, © The Qt Company Ltd. and other contributors, under the GNU LGPL "
        "version 3. Help > Licences has the terms of these and of its other parts."
    )
    Dialog(window, f"Evaluation Workbench {workbench.__version__}", text).open()
