"""What each of several cut-offs would do, in a lender's columns or a clinician's."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals import means
from workbench.domain.assumptions import full_score
from workbench.domain.estimate import Estimate
from workbench.domain.labels import label_text
from workbench.domain.number_format import shown
from workbench.results.credit import messages, portfolio
from workbench.results.evaluation import ScoredSet
from workbench.results.performance.decision_tables import number_to_evaluate, outcomes
from workbench.results.performance.decisions import ThresholdedScores
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.credit_metrics import FEW_UNSEEN
from workbench.tasks.scored import ALL, Rows, within

TITLE = "What would other cut-offs do?"
_MOST = 9
_SHARES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98)
_USUAL_CHANCES = np.array([0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99]) / 100


def _shortened(found: ThresholdedScores, cut: float) -> float:
    """For a score such as 1/9, a number of four decimals that decides every case alike, if there is one."""
    near = (round(cut + step, 4) for step in (0, -1e-4, 1e-4))
    return next((each for each in near if (found.says_yes(each) == found.says_yes(cut)).all()), cut)


def round_cuts(found: ThresholdedScores, full: float) -> list[float]:
    """Numbers worth writing into a policy, on the score's own scale and where its cases lie."""
    scale = found.own_scale
    if len(scale) <= _MOST + 2:
        return [_shortened(found, cut) for cut in scale.tolist()]
    low, *places, high = found.design.quantile(found.scores * found.scored.sign, _SHARES)
    low, high = (low, high) if high > low else (scale[0], scale[-1])
    usual = (full * _USUAL_CHANCES).round(6)
    usual = usual[(usual >= low) & (usual <= high)]
    if scale[0] >= 0 and scale[-1] <= full and len(usual) >= 4:
        return usual[np.unique(np.linspace(0, len(usual) - 1, _MOST).round().astype(int))].tolist()
    # Fine enough to part the middle half of the cases, however long the tails are.
    rough = (places[-3] - places[2] or high - low) / 8
    power = 10.0 ** np.floor(np.log10(rough))
    step = max(power * factor for factor in (1, 2, 5) if power * factor <= rough * (1 + 1e-9))
    return sorted({float(f"{round(each / step) * step:.12g}") for each in places})


@dataclass(frozen=True, eq=False)
class CutOffTable:
    """It keeps the lines that it has worked out, so that a dragged cut-off costs only its own."""

    scored_set: ScoredSet
    found: ThresholdedScores
    decided: Rows
    """The rows with a score, whether or not their outcome is known."""
    credit: bool
    _lines: dict[float | None, dict[str, Cell]]

    @classmethod
    def of(cls, scored_set: ScoredSet, found: ThresholdedScores, rows: Rows = ALL) -> "CutOffTable":
        """`rows` are those that `found` was made for."""
        evaluation = scored_set.evaluation
        decided = within(rows, found.scored.decided)
        table = cls(scored_set, found, decided, portfolio.is_credit(evaluation.setup, evaluation.run), {})
        table._lines.update((cut, table._line(cut)) for cut in round_cuts(found, table._full))
        return table

    @property
    def _full(self) -> float:
        setup = self.scored_set.evaluation.setup
        return full_score(setup, setup.model(self.found.who.name))

    def _rate(self, hits: np.ndarray, among: np.ndarray) -> Estimate:
        return portfolio.rate_among(self.scored_set, hits, among, self.found.design)

    def _line(self, cut: float | None) -> dict[str, Cell]:
        """With no cut-off, of the decisions that the model gave."""
        found = self.found
        yes = found.as_it_decides if cut is None else found.says_yes(cut)
        assert yes is not None
        called = found.scored.design.take(self.decided).average(found.calls(self.decided, cut))
        line = (self._lending if self.credit else self._clinical)(cut, called, yes)
        return line if cut is not None else line | {next(iter(line)): Cell("its own decisions")}

    def _lending(self, cut: float | None, called: float, yes: np.ndarray) -> dict[str, Cell]:
        found, evaluation = self.found, self.scored_set.evaluation
        turned, design = portfolio.yes_is_good(evaluation), found.design
        approved, bad, number = yes == turned, found.positive != turned, label_text(cut)
        upward, inclusive = (found.scored.sign > 0) == turned, turned != found.strict
        rule = (f"below {number}", f"above {number}", f"{number} or less", f"{number} or more")
        approve, decline = portfolio.decision_names(evaluation)
        share = "Approval rate" if approve in portfolio.LENDERS_WORDS else f"Share {approve}"
        bad_rate, declined = self._rate(bad, approved), {f"Bads {decline}": bad, f"Goods {decline}": ~bad}
        if (
            evaluation.selective_labels
        ):  # Those declined at the time were never seen, and are the likely bads.
            taken, declined = found.calls(self.decided, cut) == turned, {}
            if taken.any() and 1 - found.scored.known[self.decided][taken].mean() > FEW_UNSEEN:
                bad_rate = Estimate.undefined(messages.outcomes_unseen())
        line = {
            f"Scores {approve}": Cell(rule[2 * inclusive + upward]),
            share: Cell(shown(called if turned else 1 - called, "share")),
            "Bad rate": cell(bad_rate, "share"),
        } | {title: cell(self._rate(~approved, among), "share") for title, among in declined.items()}
        if (amounts := portfolio.exposures(self.scored_set)) is None:
            return line
        held = amounts[found.rows] * approved
        loss = means.mean(held * bad * evaluation.setup.review.loss_share, design, bounds=(0, np.inf))
        lent, cases = float(design.weigh(held).sum()), design.total(len(held))
        if not (bad_rate.defined and lent and loss.value is not None):
            return line | dict.fromkeys(("Exposure", "Loss", "Loss rate"), Cell(""))
        ends = (portfolio.money(end * cases) for end in (loss.low, loss.high) if end is not None)
        return line | {
            "Exposure": Cell(portfolio.money(lent)),
            "Loss": Cell(portfolio.money(loss.value * cases), " to ".join(ends) if loss.value else ""),
            "Loss rate": Cell(shown(loss.value * cases / lent, "share")),
        }

    def _chance_at(self, cut: float) -> float | None:
        """Where the scores are the chances. Points do not say what a cut-off trades."""
        scored, row = self.found.scored, self.found.rows[:1_000]
        if scored.chance is None or scored.score is None:
            return None
        turned = scored.sign < 0
        same = np.allclose(np.abs(turned - scored.score[row] / self._full), scored.chance[row])
        return abs(turned - cut / self._full) if same else None

    def _clinical(self, cut: float | None, called: float, yes: np.ndarray) -> dict[str, Cell]:
        found, number = self.found, label_text(cut)
        ill, ppv = found.positive, self._rate(found.positive, yes)
        rule = (f"{number} or less", f"{number} or more", f"below {number}", f"above {number}")
        line = {
            "Alert at scores": Cell(rule[2 * found.strict + (found.scored.sign > 0)]),
            "Alerts per 100": Cell(shown(called, "share").removesuffix("%")),
            "Sensitivity": cell(self._rate(yes, ill), "share"),
            "Specificity": cell(self._rate(~yes, ~ill), "share"),
            "PPV": cell(ppv, "share"),
            "NPV": cell(self._rate(~ill, ~yes), "share"),
            "Number to evaluate": number_to_evaluate(ppv),
        }
        if (chance := self._chance_at(cut or 0)) is None:
            return line
        if cut is None or not (0 < chance < 1 and 0 < cut < self._full):
            return line | {"Net benefit": Cell("")}
        odds = chance / (1 - chance)
        benefit = means.mean((yes & ill) - odds * (yes & ~ill), found.design, bounds=(-odds, 1))
        return line | {"Net benefit": cell(benefit, "index")}

    def grid(self, tried: float | None = None) -> tuple[list[float | None], Grid]:
        """Each line's cut-off, and the table, in which the model's own and the one on trial are marked."""
        pairs = ((tried, "trial"), (self.found.own_cut, "as set"))
        marks: dict[float | None, str] = {cut: word for cut, word in pairs if cut is not None}
        if (own := self.found.own_cut) not in self._lines and self.found.scored.answer is not None:
            self._lines[own] = self._line(own)
        cuts = sorted({*self._lines, *marks}, key=lambda cut: -np.inf if cut is None else cut)
        lines = {cut: self._lines.get(cut) or self._line(cut) for cut in cuts}
        rows = (
            (replace(first, detail=marks.get(cut, "")), *rest)
            for cut, (first, *rest) in ((cut, line.values()) for cut, line in lines.items())
        )
        return list(lines), Grid(tuple(next(iter(lines.values()), ())), tuple(rows))

    @property
    def about(self) -> str:
        evaluation = self.scored_set.evaluation
        if not self.credit:
            text = (
                f"The number to evaluate is the alerts for each case of {outcomes(evaluation.task)[0]} found."
            )
        else:
            approve, bad = portfolio.decision_names(evaluation)[0], portfolio.bad_name(evaluation)
            text = f"The bad rate is the share of those {approve} that are {bad}."
            if portfolio.exposures(self.scored_set) is not None:
                review = evaluation.setup.review
                part = "all" if review.loss_share == 1 else f"{review.loss_share * 100:g}%"
                text += f" Loss is {part} of their {review.exposure}, before any income."
        unknown = len(self.found.scored.known[self.decided]) - len(self.found.rows)
        text += f" The {unknown:,} with no outcome count only in the second column." * bool(unknown)
        return f"{text} {self.scored_set.outcome_scope('accuracy', [self.found.who.name])}".strip()
