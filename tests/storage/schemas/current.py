"""The schema of each kind of file that the program stores, as it is now.

`released/` holds those that users have. They never change; a release moves the others there.
"""

import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

from tests.storage.schemas.lines import schema_lines
from workbench.domain import answers, shuffle_record
from workbench.domain.hand_edits import HandEdits
from workbench.domain.hosted_watch import Watch
from workbench.domain.language.conversation import Conversation
from workbench.domain.rating.judges import Judges
from workbench.domain.rating.packet import Packet, Returned
from workbench.domain.rating.panel import Panel, Rating
from workbench.domain.review_template import ReviewTemplate
from workbench.domain.run import Run
from workbench.domain.selection import Selection
from workbench.domain.setup import Setup
from workbench.report import packet_sheet, pdf
from workbench.results import results_table
from workbench.results.judges import scores as judge_scores
from workbench.scenarios import attacks, templates
from workbench.scenarios.language import request_rows, template_files
from workbench.storage import study_file
from workbench.workspace.audit.benchrisk_answers import _SharedModes
from workbench.workspace.report.verifying import embedded

FOLDER = Path(__file__).parent
RELEASED = FOLDER / "released"
STUDY_MODELS = {
    "setup": Setup,
    "selection": Selection,
    "judges": Judges,
    "watch": Watch,
    "hand_edits": HandEdits,
    "run": Run,
    "panel": Panel,
    "rating": Rating,
}


def _version(model):
    return model.model_fields["version"].default


def _named(prefix, names):
    return [f"{prefix}: {name}" for name in names]


def _sql():
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(";".join((study_file._SCHEMA, *study_file._PANEL_SCHEMA)))
        query = """
            SELECT t.name, c.cid, c.name, c.type, c."notnull", c.pk
            FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'
        """
        return ["sql {}[{}]: {} {} not_null={} key={}".format(*row) for row in db.execute(query)]


def _parquet():
    """The columns that the program names. Those of the cases are the user's own."""
    constants = (value for name, value in vars(answers).items() if name.isupper() and isinstance(value, str))
    return [
        *_named("parquet answers", (*constants, shuffle_record.ROW)),
        *_named("parquet attacks", (attacks.SIZE, attacks.TRIED, attacks.METHOD, attacks.VALUE_OF)),
        *_named("parquet judge scores", (judge_scores.ASKED, judge_scores.SCORE, judge_scores.FAILED)),
        *_named("parquet requests", request_rows.as_frame([]).columns),
        *_named("parquet requests, in a conversation", (each.name for each in fields(Conversation))),
    ]


def _formats():
    """Each kind's name, its format number, its models, and whatever else its readers rely on."""
    yield "study", study_file.FORMAT, STUDY_MODELS, [*_sql(), *_parquet()]
    yield "packet", _version(Packet), {"packet": Packet}, []
    yield "returned-ratings", _version(Returned), {"returned": Returned}, []
    sheet = packet_sheet
    words = _named("workbook", (sheet.RATINGS, sheet.KEY, sheet.LISTS, sheet.CODE, sheet.MARK, *sheet.MARKS))
    yield "packet-workbook", _version(sheet.SheetKey), {"key": sheet.SheetKey}, words
    yield "scenario-template", templates.FORMAT, {"template": templates.Template}, []
    yield "review-template", _version(ReviewTemplate), {"template": ReviewTemplate}, []
    yield "item-templates", template_files.FORMAT, {"file": template_files.TemplateFile}, []
    yield "failure-modes", _version(_SharedModes), {"file": _SharedModes}, []
    columns = _named(pdf.RESULTS, results_table.COLUMNS)
    yield "report", embedded.FORMAT, {pdf.FINGERPRINTS: embedded.Fingerprints}, columns


def current_schemas():
    """The text of each snapshot, by its file's name."""
    return {
        f"{name}-{number}.txt": "".join(f"{line}\n" for line in sorted([*schema_lines(models), *more]))
        for name, number, models, more in _formats()
    }
