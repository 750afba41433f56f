"""Why a judge left a mark unsure, and how far the marks can be trusted."""

from workbench.domain.message import Message, Private, caution, note
from workbench.domain.wording import counted, quoted


@note
def judge_not_asked() -> str:
    return "The judge has not marked it. Run again to ask."


@note
def judge_failed(error: Message) -> str:
    return f"The judge failed on it. {error}".strip()


@note
def judge_undecided(words: Private[str]) -> str:
    return f"The judge gave no verdict. {words or ''}".strip()


@note
def too_few_judged() -> str:
    return "The judge has marked fewer than half of the answers."


@note
def nothing_to_judge() -> str:
    return "There was nothing for the judge to read."


@note
def who_marked(rule: int, judge: int, person: int, unsure: int) -> str:
    parts = [(rule, "by rule"), (judge, "by the judge"), (person, "by hand")]
    marked = ", ".join(f"{count:,} {words}" for count, words in parts if count)
    left = f"{counted(unsure, 'answer')} {'is' if unsure == 1 else 'are'} unsure." * bool(unsure)
    return f"Marked: {marked}. {left}".strip() if marked else left


@caution
def not_checked() -> str:
    return "Nobody has checked the judge, so the figures take its word."


@caution
def met_on_judges_word() -> str:
    return "What is met rests on a judge that nobody has checked. The reviewer chose to accept its word."


@caution
def accept_judge(name: str) -> str:
    return f"Do you accept the word of the judge, {name}, without a check?"


@caution
def accept_grader() -> str:
    return "A model gave the log’s scores. Do you accept the word of that judge, without a check?"


@note
def met_only_if_judge_is_right() -> str:
    return "A criterion is met only if its marks are right, and a judge is a model that can be wrong."


@note
def criteria_wait_for_checks() -> str:
    return "The criterion waits until you press “Check 10 at random” under Answers, and mark those."


@note
def report_tells_of_acceptance() -> str:
    return "The criterion is met, and the report says on whose word."


@caution
def check_the_judge() -> str:
    return "It rests on a judge that nobody has checked. Press “Check 10 at random” under Answers."


@caution
def raters_dispute_judge() -> str:
    return (
        "It rests on a judge, and raters said no to many answers that it passed. "
        "Press “Check 10 at random” under Answers."
    )


@caution
def checks_do_not_cover() -> str:
    return "No random check covers the judge’s marks for this. Mark them under Answers, or accept its word."


@note
def checks_so_far(checked: int, compared: int, agreed: int, needed: int, you: bool = False) -> str:
    """`needed` is how many of each model's must be checked before they count, or 0 once they are."""
    who = "You" if you else "The reviewer"
    among = f" of the {compared:,} that had a mark" * (compared != checked)
    agreement = f", and agreed with {agreed:,}{among}" * bool(compared)
    effect = (
        f"The figures allow for that from {needed} for each model."
        if needed
        else "The figures allow for that."
    )
    return f"{who} checked {checked:,} drawn at random{agreement}. {effect}"


@caution
def judge_left_unsure(count: int, reason: Message) -> str:
    return f"The judge left {counted(count, 'answer')} unsure. {reason}".strip()


@caution
def judges_itself(model: str) -> str:
    return f"The judge is the same model as {model}, and models tend to favour their own answers."


@note
def judge_asked(name: str, everything: bool, question: str) -> str:
    what = "every answer" if everything else "what the rules were unsure of"
    return f"A language model ({name}) was the judge, and marked {what}. {question}".strip()


@note
def marked_by_judge(deciding: str, question: str) -> str:
    test = {"correct": "the reply is correct", "grounded": "the reply keeps to the document"}
    says = test.get(deciding, f"yes to {quoted(question)}")
    return f"What counts as right: a judge, which is a model, says {says}."
