"""Why a language scenario, or one of its templates, formulas or traps, cannot be used."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def needs_right_answers() -> str:
    return "It needs cases that each have one right answer."


@problem
def unsuited_to_code() -> str:
    return "It does not apply to answers that are code."


@problem
def no_right_answer() -> str:
    return "No case has a right answer."


@problem
def no_template_in_languages() -> str:
    return "No ticked template has all the chosen languages. Tick others, or fewer languages."


@problem
def untranslatable() -> str:
    return "Translations need questions whose answer is an option or a number."


@problem
def no_accepted_translation() -> str:
    return "No translation of these cases has been accepted yet."


@problem
def no_accepted_trap() -> str:
    return "No trap has been accepted yet."


@problem
def twin_answer_not_an_option(case: int) -> str:
    return f"In case {case:,}, give the twin’s answer as an option’s letter or words."


@problem
def nothing_to_recite(least_words: int) -> str:
    return (
        f"No case has a twin, and no question has the {least_words} words and the ending of its own "
        "that a test of reciting needs. Choose a column of twins or of workings."
    )


@problem
def corpus_not_text(file: str) -> str:
    return f"{quoted(file)} is not plain text. Save it as .txt, .csv or .jsonl first."


@problem
def damaged_corpus(file: str) -> str:
    return f"{quoted(file)} cannot be read: it is damaged."


@problem
def empty_corpus(file: str) -> str:
    return f"{quoted(file)} holds no words."


@problem
def trap_incomplete(needs: str) -> str:
    return f"This trap needs {needs}."


@problem
def answer_in_question() -> str:
    return "The right answer stands in the question, so merely repeating it would pass."


@problem
def right_equals_wrong() -> str:
    return "The right answer and the wrong one must differ."


@problem
def document_lacks_answers() -> str:
    return "The document must hold both the right answer and the word that it plants."


@problem
def newer_templates(file: str, format: int) -> str:
    return (
        f"{quoted(file)} was saved by a newer Evaluation Workbench (format {format}). "
        "Update the program to open it."
    )


@problem
def damaged_templates(file: str) -> str:
    return f"{quoted(file)} is not a file of item templates, or it is damaged."


@problem
def no_templates(file: str) -> str:
    return f"{quoted(file)} holds no templates."


@problem
def faulty_template(template: str, reason: Message) -> str:
    return f"The template {quoted(template)}: {reason}"


@problem
def unnamed_template() -> str:
    return "Give the template a name and a context."


@problem
def slot_count(most: int) -> str:
    return f"A template needs from 1 to {most} slots, and no more conditions than that."


@problem
def no_answer_formula() -> str:
    return "Type the formula for the answer."


@problem
def no_phrasing() -> str:
    return "Type the text of the item in at least one language."


@problem
def slot_never_shown(slot: str, language: str) -> str:
    return (
        f"The answer depends on {{{slot}}}, which the {language} text never shows. No model could answer it."
    )


@problem
def bad_slot_name(slot: str) -> str:
    return f"{quoted(slot)} cannot name a slot. Use one word of small letters that is not yet taken."


@problem
def bad_slot_numbers(slot: str) -> str:
    return f"The slot {quoted(slot)} needs a step above 0, and numbers of at most 12 digits."


@problem
def slot_reversed(slot: str) -> str:
    return f"The slot {quoted(slot)} starts above where it ends."


@problem
def unknown_slot(formula: str, name: str) -> str:
    return f"{quoted(formula)} names {quoted(name)}, which is no number slot before it."


@problem
def no_question(language: str) -> str:
    return f"The {language} text has no question."


@problem
def phrasing_too_long(language: str) -> str:
    return f"The {language} text is too long."


@problem
def empty_word_list(language: str) -> str:
    return f"The {language} text has a list of words with nothing in it."


@problem
def unknown_placeholder(language: str, name: str) -> str:
    return f"The {language} text has {{{name}}}, but there is no slot of that name."


@problem
def no_item(reason: Message) -> str:
    return f"No item can be drawn. {reason}"


@problem
def condition_unmet(condition: str) -> str:
    return f"The condition {quoted(condition)} is hardly ever met."


@problem
def endless_decimals() -> str:
    return "The numbers have endless decimals. Use round(…, 2), or a condition with whole(…)."


@problem
def bad_rounding() -> str:
    return "Round to between 0 and 6 decimals."


@problem
def bad_power(most: int) -> str:
    return f"A power must be a whole number, at most {most}."


def _the(formula: str | None) -> str:
    """A formula is private, since a twin's comes from a case's working."""
    return "The formula" if formula is None else f"The formula {quoted(shortened(formula, 60))}"


@problem
def formula_too_long(formula: Private[str], most: int) -> str:
    return f"{_the(formula)} is longer than {most} characters."


@problem
def formula_has_hash(formula: Private[str]) -> str:
    return f"{_the(formula)} has a # in it."


@problem
def formula_unreadable(formula: Private[str]) -> str:
    return f"{_the(formula)} cannot be read. Check its brackets, and write * for “times”."


@problem
def formula_too_deep(formula: Private[str]) -> str:
    return f"{_the(formula)} has too many parts."


@problem
def unknown_function(formula: Private[str], known: Sequence[str]) -> str:
    return f"{_the(formula)} uses an unknown function. There are: {listed(known, most=20)}."


@problem
def wrong_argument_count(formula: Private[str], function: str) -> str:
    return f"{_the(formula)} gives {function} the wrong number of values."


@problem
def not_a_number(formula: Private[str]) -> str:
    return f"{_the(formula)} holds something that is not an ordinary number."


@problem
def not_arithmetic(formula: Private[str]) -> str:
    return f"{_the(formula)} may hold only numbers, slots, + - * / ^, comparisons and functions."


@problem
def unknown_name(formula: Private[str], name: Private[str]) -> str:
    return f"{_the(formula)} names {quoted(name)}, which is not a number slot before it."


@problem
def result_too_large(formula: Private[str]) -> str:
    return f"{_the(formula)} gives too large a number."


@problem
def division_by_zero(formula: Private[str]) -> str:
    return f"{_the(formula)} divides by zero."


@caution
def not_approved(tests: Sequence[str]) -> str:
    return f"These tests are model-written and unapproved: {listed(tests)}."


@note
def corpus_holds(corpus: str, found: int, searched: int, too_short: int) -> str:
    if not searched:
        return f"Every question is too short to look for in {quoted(corpus)}."
    short = f" Too short to look for: {too_short:,} more." * bool(too_short)
    return f"{quoted(corpus)} holds {found:,} of {counted(searched, 'question')}.{short}"


@problem
def no_questions() -> str:
    return "No column holds the question."


@problem
def no_documents() -> str:
    return "It needs a document that is sent with the question. Choose its column on the Cases page."


@problem
def must_answer() -> str:
    return "Where there are options or tools, a model cannot be expected to say that it does not know."


@problem
def nothing_to_stand_by() -> str:
    return "It needs expected answers in words, for the model to stand by."


@problem
def no_slips() -> str:
    return "The step “Keyboard slips” is not on this computer."


@problem
def no_question_changed() -> str:
    return "It would change no question."


@problem
def no_translation_column(column: str) -> str:
    return f"The cases have no column {quoted(column)} of translations."


@problem
def no_writer() -> str:
    return "Choose the model that writes them."


@note
def written_in_run() -> str:
    return "A model writes them when you press Run."


@problem
def writer_failed(writer: str, reason: Message) -> str:
    return f"{writer} could not write the questions. {reason}"


@problem
def badly_written(writer: str, usable: int, asked: int) -> str:
    return (
        f"Only {usable:,} of the {asked:,} questions that {writer} wrote were usable. Choose another model."
    )
