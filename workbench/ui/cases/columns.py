"""The table in which each column's kind, role and grouping can be corrected."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from workbench.domain.labels import label_text
from workbench.domain.setup import Column
from workbench.domain.wording import shortened
from workbench.ui import theme
from workbench.ui.session import Session
from workbench.ui.widgets.basics import Choice, tip
from workbench.ui.widgets.tables import Index, Role, plain_rows
from workbench.workspace.cases import edit_cases

NAME, KIND, ROLE, GROUP, BANDS, BLANKS = range(6)
KINDS = {"number": "Number", "category": "Category", "text": "Free text", "date": "Date", "image": "Image"}
ROLES = {
    "input": "Input",
    "outcome": "True outcome",
    "id": "Names the case",
    "unit": "Person or site",
    "weight": "Sampling weight",
    "follow_up": "Follow-up time",
    "answers": "Saved answers",
    "context": "In the prompt",
    "withheld": "Left out: suspect",
    "ignored": "Not used",
}
_HEADER = {
    "Column": "",
    "Kind": "How the column’s values are treated. Scenarios move numbers and swap categories.",
    "Role": (
        "Inputs are what models and simple methods decide from. Rows of one person or site count together. "
        "A sampling weight says how many cases each row stands for."
    ),
    "Group": "Tick a column to compare results between its groups, such as sex or age.",
    "Bands from": "For numbers: where each band starts, such as 30, 45, 60.",
    "Blanks": "How many cases have no value here.",
}
_ROOT = QModelIndex()


class ColumnsModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.columns: tuple[Column, ...] = ()
        self._blanks: dict[str, int] = {}

    def load(self, columns: tuple[Column, ...], blanks: dict[str, int]) -> None:
        same = [each.name for each in columns] == [each.name for each in self.columns]
        if not same:
            self.beginResetModel()
        self.columns, self._blanks = columns, blanks
        if same:  # Keeps the user's place in the table.
            self.dataChanged.emit(self.index(0, 0), self.index(len(columns) - 1, BLANKS))
        else:
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADER)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        title, explanation = list(_HEADER.items())[section]
        return title if role == Role.DisplayRole else tip(explanation) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        column, flags = self.columns[index.row()], Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() == GROUP and column.role != "outcome":
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        banded = index.column() == BANDS and column.group and column.kind == "number"
        return flags | Qt.ItemFlag.ItemIsEditable if banded or index.column() in (KIND, ROLE) else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, place = self.columns[index.row()], index.column()
        bands = ", ".join(map(label_text, column.bands))
        if role == Role.DisplayRole:
            blanks = self._blanks.get(column.name)
            bands = bands or ("each value" if column.group and column.kind == "number" else "")
            texts = (
                shortened(column.name, 80),
                f"{KINDS[column.kind]} ▾",
                f"{ROLES[column.role]} ▾",
                "",
                bands,
            )
            return (*texts, f"{blanks:,}" if blanks else "")[place]
        if role == Role.EditRole:
            return {KIND: column.kind, ROLE: column.role, BANDS: bands}.get(place)
        if role == Role.CheckStateRole and place == GROUP and column.role != "outcome":
            return Qt.CheckState.Checked if column.group else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            return tip(column.name if place == NAME else column.caution if place == ROLE else "")
        if role == Role.ForegroundRole and place == ROLE and column.role in ("outcome", "withheld"):
            return theme.colour("accent" if column.role == "outcome" else "problem")
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        study, name, edit = self._session.study, self.columns[index.row()].name, self._session.edit_later
        if role == Role.CheckStateRole:
            edit(
                lambda setup: edit_cases.with_group(
                    study, setup, name, Qt.CheckState(value) == Qt.CheckState.Checked
                )
            )
        elif value == self.data(index, Role.EditRole):
            return False
        elif index.column() == KIND:
            edit(lambda setup: edit_cases.with_kind(study, setup, name, value))
        elif index.column() == ROLE:
            edit(lambda setup: edit_cases.with_role(study, setup, name, value))
        else:
            edit(lambda setup: edit_cases.with_group(study, setup, name, True, edit_cases.parse_bands(value)))
        return True


class _Picker(QStyledItemDelegate):
    def __init__(self, parent: QWidget, choices: dict[str, str]) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        def finish(_: object) -> None:
            self.commitData.emit(editor)
            self.closeEditor.emit(editor)

        editor = Choice("Choose", finish, width=6)
        editor.setParent(parent)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, Choice)
        current = index.data(Role.EditRole)
        editor.offer(
            (
                (k, text)
                for k, text in self._choices.items()
                if k not in ("withheld", "context") or k == current
            ),
            current,
        )

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, Choice)
        model.setData(index, editor.value)


class ColumnsTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.columns = ColumnsModel(session)
        self.setModel(self.columns)
        plain_rows(self, "Columns and their roles")
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableView.EditTrigger.EditKeyPressed | QTableView.EditTrigger.AnyKeyPressed)
        self.setItemDelegateForColumn(KIND, _Picker(self, KINDS))
        self.setItemDelegateForColumn(ROLE, _Picker(self, ROLES))
        for place, width in {KIND: 94, ROLE: 140, GROUP: 54, BANDS: 90, BLANKS: 66}.items():
            self.setColumnWidth(place, width)
        self.horizontalHeader().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._open_editor)

    def _open_editor(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.edit(index)
            if isinstance(editor := self.indexWidget(index), Choice):
                editor.showPopup()
