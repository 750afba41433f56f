"""What an audit of the evaluation itself found."""

from collections.abc import Sequence

from workbench.domain.message import Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted
from workbench.results.audit.benchrisk import points
from workbench.tasks.glossary import term


@problem
def versions_disagree(
    version: str, reference: str, column: str, items: int, compared: int, others: Sequence[str]
) -> str:
    more = f" There are differences in {listed(map(quoted, others), most=4)} too." if others else ""
    return (
        f"Versions of the same items disagree: in {quoted(version)}, {quoted(column)} differs "
        f"from {quoted(reference)} on {items:,} of {counted(compared, 'item')}."
        f"{more} A gap between versions may be the test's fault rather than a model's."
    )


@note
def example_items(names: Private[Sequence[str]]) -> str:
    return f"For example: {'; '.join(names)}." if names else ""


@note
def safeguards(mean: float, weakest: str, lowest: float, answered: int, asked: int) -> str:
    least = "at least " * (answered < asked)
    return (
        f"By its authors' own answers, this test's safeguards score {least}{points(mean)} of 100 on average "
        f"(BenchRisk). The weakest is {weakest} ({quoted(term(weakest).title.lower())}), at {points(lowest)}."
    ) + f" {answered} of {asked} questions are answered." * (answered < asked)


@note
def same_order(weighting: str) -> str:
    return f"Under {weighting.lower()}, the models stand in the same order as under equal weights."


@note
def order_changes(weighting: str, leaders: Sequence[str]) -> str:
    return f"Under {weighting.lower()}, the order changes in part. First place: {listed(leaders)}."


@caution
def leader_changes(weighting: str, leaders: Sequence[str], former: Sequence[str], clear: bool) -> str:
    return (
        f"Under {weighting.lower()}, first place goes to {listed(leaders)} instead of {listed(former)}. "
        f"The lead is {'beyond chance' if clear else 'small enough to be chance'}."
    )
