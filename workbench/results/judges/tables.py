"""A judge's figures as tables, for the window and the report alike."""

from dataclasses import replace

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit
from workbench.domain.wording import counted, listed, quoted
from workbench.results import tables
from workbench.results.evaluation import Evaluation
from workbench.results.judges.audit import JudgeAudit
from workbench.results.judges.scores import JudgeResults, judges_of
from workbench.results.ratings.tables import cell
from workbench.results.tables import Cell, Grid
from workbench.tasks.glossary import term

ON_BIASES = (
    "Biases are measured against the panel. One is “found” only if it stands after allowing for the number "
    "looked for; “not shown” does not mean that there is none."
)


def audits(evaluation: Evaluation) -> list[JudgeAudit]:
    """The audit of each judge, worked out once."""
    return evaluation.memo("judges", lambda: [JudgeAudit(each) for each in judges_of(evaluation)])


def unit_of(audit: JudgeAudit) -> Unit:
    """Of the raters' own figures."""
    return "amount" if audit.question is None or audit.question.kind == "scale" else "share"


def simulated(audit: JudgeAudit) -> bool:
    """Whether the judge is checked against simulated raters instead of people."""
    return bool(audit.panel and audit.panel.ratings.record.simulated)


def about(judged: JudgeResults) -> str:
    """A sentence on what the judge is and what it was asked."""
    judge = judged.judge
    if judge.spec is None:
        source = f"A model’s scores, saved in {listed(map(quoted, judge.columns.values()))}"
    else:
        kind = "language model" if judge.kind == "language" else "scoring model"
        where = judge.spec.public_source
        source = f"The {kind} {judge.spec.name}" + f" ({where})" * bool(where)
    if judge.question is None:
        return f"{source}."
    return f"{source}, {'asked' if judge.kind == 'language' else 'for'} {quoted(judge.question.wording)}"


def progress(judged: JudgeResults) -> str:
    """How many scores the judge has given and has yet to give. Empty for saved scores."""
    if judged.judge.kind == "columns":
        return ""
    waiting, scored, unscored = judged.progress
    said = [f"{counted(scored, 'score')} given."]
    said += [f"{counted(unscored, 'reply', 'replies')} failed or gave no readable score."] * bool(unscored)
    return " ".join(said + [f"{len(waiting):,} still to ask."] * bool(waiting))


def estimates_grid(audit: JudgeAudit) -> Grid:
    """Each model's score by the judge alone, by people alone, and by both together."""
    unit, judged = unit_of(audit), audit.judged
    alone = "Judge alone (model-rated" + (")" if audit.judge.on_scale else ", own scale)")
    people = "Simulated raters" if simulated(audit) else "People"
    rows = []
    for each in audit.combined:
        line = [Cell(each.model), (cell if audit.judge.on_scale else tables.cell)(each.judge, judged.unit)]
        if audit.panel and each.assisted:
            saved = Cell(f"about {each.ratings_saved:,}" if each.ratings_saved else "none")
            line += [cell(each.assisted.alone, unit), cell(each.assisted.estimate, unit), saved]
        elif audit.panel:
            line += [Cell("not rated"), Cell("not rated"), Cell("none")]
        rows.append(tuple(line))
    more = (f"{people} alone", f"{people}, helped by the judge", "Ratings saved") if audit.panel else ()
    return Grid(("Model", alone, *more), tuple(rows))


def _verdict(audit: JudgeAudit, bias: Estimate) -> Cell:
    return Cell("Found" if audit.clear(bias) else "Not shown" if bias.defined else "Not tested")


def checks_grid(audit: JudgeAudit) -> Grid:
    """The checks of a judge's agreement and biases."""
    unit, rows = unit_of(audit), []

    def add(name: str, found: Estimate, kind: Unit, *, bias: bool = False, gap: bool = False) -> None:
        words, figure = term(name), cell(found, kind, gap=gap)
        figure = replace(figure, after=f"n = {found.n:,}") if found.defined else figure
        rows.append(
            (Cell(words.full, tip=words.explanation), figure, _verdict(audit, found) if bias else Cell(""))
        )

    if audit.panel:
        add("judge_agreement", audit.agreement, "index")
        add("judge_yardstick", audit.yardstick, "index")
        if audit.missed:
            add("judge_missed", audit.missed, "share")
        for name in ("generosity", "length", "own"):
            if found := getattr(audit, name):
                add(f"judge_{name}", found, unit, bias=True, gap=True)
    if audit.position:
        add("judge_position", audit.position[0], "share", bias=True)
        add("judge_flips", audit.position[1], "share")
    return Grid(("Check", "Figure, with 95% range", "Bias"), tuple(rows))


def groups_grid(audit: JudgeAudit) -> Grid:
    """How well the judge agrees with the panel in each group."""
    header = ("Group", "Rated cases", "Agreement with the panel", "Kinder than elsewhere by", "Bias")
    kept = 3 if audit.judge.side_by_side else len(header)
    rows = (
        (
            Cell(f"{each.column}: {each.group}"),
            Cell(f"{each.agreement.n:,}"),
            cell(each.agreement, "index"),
            cell(each.lean, unit_of(audit), gap=True),
            _verdict(audit, each.lean),
        )[:kept]
        for each in (audit.groups if audit.panel else ())
    )
    return Grid(header[:kept], tuple(rows))
