"""Questions about one model."""

from workbench.domain.labels import label_text
from workbench.domain.message import Message, note
from workbench.domain.number_format import Unit, shown
from workbench.domain.wording import amount, counted, quoted


@note
def about(model: str, asked: Message) -> str:
    return f"{model}: {asked}"


@note
def run_again(model: str) -> str:
    return f"{model} has yet to be asked in the way that you chose. Run the study again."


@note
def which_direction(model: str, positive: str) -> str:
    return f"{model}: does a high or a low score mean {quoted(positive)}?"


@note
def worse_than_a_coin() -> str:
    return "Read the usual way, it ranks the cases much worse than a coin toss."


@note
def auc_would_be(auc: float) -> str:
    return f"AUC {auc:.3f}"


@note
def confidence_in_what(model: str) -> str:
    return f"{model}: what is its confidence the chance of?"


@note
def confidence_often_low() -> str:
    return "It is often under 50%, which is odd for a model’s own answer where there are two outcomes."


@note
def is_cut_off_meant(model: str, cut: float) -> str:
    return f"{model}: is its cut-off really {label_text(cut)}?"


@note
def cut_off_outside_scores(lowest: float, highest: float) -> str:
    return f"Its scores run from {amount(lowest)} to {amount(highest)}, so every case gets the same decision."


@note
def what_label_means(model: str, label: str) -> str:
    return f"{model}: what does its answer {quoted(label)} mean?"


@note
def label_is_no_outcome(cases: int) -> str:
    return f"It gives that answer for {counted(cases, 'case')}, and no outcome has that name."


@note
def answers_alike_here(model: str) -> str:
    return f"{model}: has its team confirmed that it answers alike under this version?"


@note
def version_may_change_answers(versions: Message) -> str:
    return f"{versions} If not, ask for its saved answers, or for a file saved with this version."


@note
def are_outputs_logits(model: str) -> str:
    return f"{model}: are its raw outputs logits, which stand for chances?"


@note
def converted_chances_are_off() -> str:
    return "Read that way, its chances do not match what happens. Ask its team."


@note
def calibration_is_judged() -> str:
    return "Its calibration then counts against it."


@note
def were_outcomes_unseen(model: str) -> str:
    return f"{model}: were its answers and these outcomes made independently of each other?"


@note
def nearly_flawless(measure: str, value: float, unit: Unit) -> str:
    return (
        f"Its {measure} is {shown(value, unit)}, as for a model that was trained on these very cases, or "
        "that reads something recorded after the outcome. Ask its team."
    )


@note
def flawless_replies(in_prompt: bool) -> str:
    how = "the prompts end in the expected answers" if in_prompt else "its rivals often do"
    return f"It all but never errs, and {how}. Was it shown those answers, or were they taken from it?"


@note
def flawless_in_part(cases: int, column: str) -> str:
    which = f" that share a value of {quoted(column)}" if column else ""
    return (
        f"It is flawless in {cases:,} cases{which}, as when outcomes are filled in from its answers, or it "
        "was trained on them. A verdict rests on those. If so, leave them out of the file."
    )


@note
def copies_would_not_show() -> str:
    return (
        "It has learnt rows of the training file by heart. With so few different rows, cases copied from "
        "there would not show, yet could change a verdict. An id column in both files would tell."
    )


@note
def figures_stand() -> str:
    return "Its figures stand."


@note
def same_units(model: str) -> str:
    return f"{model}: are its predictions in the outcome’s own units? If not, have them converted."


@note
def same_labels(model: str) -> str:
    return f"{model}: do its labels mean the same as the outcome’s? If not, have them converted."


@note
def label_goes_with(label: str, outcome: str) -> str:
    return f"It mostly says {quoted(label)} where the outcome is {quoted(outcome)}, as if they were swapped."


@note
def follows_at_another_size() -> str:
    return "They follow the outcome closely but on another scale, as thousands or logarithms would."


@note
def on_their_own_rows(model: str) -> str:
    return f"{model}: is each of its answers on its own case’s row? If not, have them matched by an id."


@note
def follows_other_rows(shifted: bool) -> str:
    how = "follow those of the row above or below" if shifted else "are in order, as if sorted alone"
    return f"Many say nothing of their own rows’ outcomes, and {how}."


@note
def outcomes_in_one_unit(column: str) -> str:
    return (
        f"Are the outcomes in one unit or currency for every {quoted(column)}? If not, have them converted."
    )


@note
def holds_only_pooled() -> str:
    return "Some are many times as large as others. A verdict holds for them together, and for none alone."


@note
def outcomes_are_pooled() -> str:
    return "The figures give credit for telling the large from the small."


@note
def was_it_given_every_case(model: str) -> str:
    return f"Was {model} given every case? If its run stopped early, finish it, or delete those rows."


@note
def blank_in_a_row(count: int) -> str:
    return f"It has no answers for {count:,} rows at the start or the end, and is behind only by those."


@note
def did_it_say_nothing(model: str) -> str:
    return f"Some saved replies of {model} are blank. Did it really say nothing?"


@note
def blank_replies(count: int) -> str:
    return (
        f"The verdict depends on {counted(count, 'case')} with no reply, or with only a note such as “null”."
    )


@note
def blanks_are_wrong() -> str:
    return "They count as wrong answers."


@note
def blanks_left_out() -> str:
    return "They count neither way, so its result is less certain."
