import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from tests.messages import refused
from workbench.domain.errors import InputError
from workbench.domain.language_scenario import Phrasing, Slot
from workbench.scenarios.language import items, messages, template_files
from workbench.scenarios.language.twins import twin
from workbench.workspace.scenarios.item_template_form import BLANK, TypedSlot, TypedTemplate

FROZEN = Path(__file__).parents[1] / "fixtures" / "format-1.items"


def fits(minutes, length):
    return len(range(length, minutes + 1, length))


def bearing(start, right, left):
    turned = start + right - left
    return turned - 360 if turned >= 360 else turned + 360 if turned < 0 else turned


# Each reads the numbers from the English text, in order, and gets there another way than the formula.
SOLVED = {
    "phone-bill": lambda fee, free, rate, used: fee + sum(rate for gb in range(1, used + 1) if gb > free),
    "discount": lambda n, price, off, delivery: sum([price - Fraction(price * off, 100)] * n) + delivery,
    "instalments": lambda cost, now, n: next(x for x in range(cost) if now + n * x == cost),
    "late-fee": lambda owed, late, free, daily: owed + sum(daily for day in range(late) if day >= free),
    "dose-by-weight": lambda kg, mg, n: next(x for x in range(10**4) if x * n == kg * mg),
    "tablets": lambda n, times, days, home: len(([1] * n * times * days)[home:]),
    "syrup": lambda mg, ml, dose: dose / Fraction(mg, ml),
    "infusion": lambda bag, rate, hours: bag - sum([rate] * hours),
    "interviews": lambda n, length, gap: len(("b" * gap).join(["i" * length] * n)),
    "night-shift": lambda n, start, _, end, __: n * sum(hour >= start or hour < end for hour in range(24)),
    "appointments": lambda hours, kept, length: fits(60 * hours - kept, length),
    "next-bus": lambda every, after: next(w for w in range(every) if (after + w) % every == 0),
    "insurance-claim": lambda excess, cap, loss: cap if loss > cap + excess else loss - excess,
    "annual-leave": lambda base, every, years, taken: base - taken + fits(years, every),
    "refund": lambda within, kept, price, day: price - kept * (day > within),
    "overtime": lambda plain, wage, hours: sum(wage if h < plain else wage * 1.5 for h in range(hours)),
    "blocks": lambda north, east, south: east + max(north, south) - min(north, south),
    "lift": lambda start, up, down, again: sum((start, up, -down, again)),
    "bearing": bearing,
    "missed-exit": lambda on, leave, turn: len(range(on, turn)) + len(range(turn, leave, -1)),
}


def numbers(text):
    return [int(each) for each in re.findall(r"\d+", text)]


def test_twenty_templates_cover_five_contexts_and_are_marked_model_written():
    shipped = template_files.templates()
    assert set(Counter(each.context for each in shipped).values()) == {4} and len(shipped) == 20
    assert sum(len(each.phrasings) == 4 for each in shipped) == 10
    assert {each.author for each in shipped} == {"model"}


@pytest.mark.parametrize("template", template_files.templates(), ids=lambda each: each.name)
@pytest.mark.parametrize("difficulty", [0, 1])
def test_every_answer_follows_from_the_text_and_every_language_has_the_same_numbers(template, difficulty):
    drawn = items.draw([template], 25, 3, difficulty)
    assert len({item.text("en") for item in drawn}) == 25
    for item in drawn:
        english = numbers(item.text("en"))
        assert SOLVED[template.name](*english) == Fraction(item.answer) > 0
        for language in template.phrasings:
            assert set(numbers(item.text(language))) - {0} == set(english) - {0}


def test_a_seed_repeats_its_items_and_another_seed_draws_fresh_ones():
    first, again, other = (
        {item.text("en") for item in items.draw(template_files.templates(), 100, seed, 0.3)}
        for seed in (0, 0, 1)
    )
    assert first == again and len(first & other) <= 1


def test_difficulty_raises_the_numbers_and_distraction_only_adds_sentences():
    easy, hard = (items.draw(template_files.templates(), 100, 0, level) for level in (0, 1))
    assert sum(float(item.answer) for item in hard) > 3 * sum(float(item.answer) for item in easy)
    plain, busy = easy[0].text("en"), easy[0].text("en", 1)
    assert set(plain.split(". ")) < set(busy.split(". ")) and len(numbers(busy)) == len(numbers(plain)) + 3


def test_a_small_template_gives_each_of_its_items_once():
    small = BLANK.but(slots=(Slot(name="count", low=2, high=3), Slot(name="price", low=0.5, high=1.5)))
    assert sorted(item.answer for item in items.draw([small], 50, 0, 0)) == ["1", "1.5", "3", "4.5"]


@pytest.mark.parametrize(
    ("change", "cause", "fields"),
    [
        ({"constraints": ("count > 1000",)}, messages.condition_unmet, {"condition": "count > 1000"}),
        ({"answer": "count / 7919"}, messages.endless_decimals, {}),
        ({"answer": "count * cost"}, messages.unknown_slot, {"name": "cost"}),
        (
            {"phrasings": {"de": Phrasing(text="{count}", question="?")}},
            messages.slot_never_shown,
            {"language": "German"},
        ),
        (
            {"phrasings": {"en": Phrasing(text="{count.real}", question="?")}},
            messages.unknown_placeholder,
            {},
        ),
        ({"slots": (Slot(name="count", low=9, high=2),)}, messages.slot_reversed, {}),
        ({"slots": (Slot(name="count", step=0),)}, messages.bad_slot_numbers, {}),
        ({"slots": (Slot(name="my count"),)}, messages.bad_slot_name, {}),
    ],
)
def test_a_faulty_template_is_refused_with_the_cause(change, cause, fields):
    with refused(cause, **fields):
        items.draw([BLANK.but(**change)], 1, 0, 0)


def test_templates_survive_their_form_and_their_file(tmp_path):
    assert all(TypedTemplate.of(each).parsed(each) == each for each in template_files.templates())
    (tmp_path / "a.items").write_bytes(template_files.as_file(template_files.templates()))
    assert template_files.read_file(tmp_path / "a.items") == template_files.templates()
    assert TypedSlot("a", "0,5", "2").parsed().low == 0.5
    with pytest.raises(InputError, match="such as"):
        TypedSlot("a", "1", "1,000").parsed()


def test_a_file_of_the_first_format_still_draws_the_same_item():
    (item,) = items.draw(template_files.read_file(FROZEN), 1, 0, 0)
    assert (item.text("en"), item.answer) == (
        "Amara buys 3 tickets at $24 each. How many dollars does Amara pay?",
        "72",
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": 2}', messages.newer_templates),
        ("[]", messages.damaged_templates),
        ('{"format": 1}', messages.damaged_templates),
    ],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, content, cause):
    (tmp_path / "a.items").write_text(content)
    with refused(cause):
        template_files.read_file(tmp_path / "a.items")


def test_the_twins_of_generated_items_have_the_answers_that_their_text_implies():
    drawn = items.draw(template_files.templates(), 200, 0, 0.3)
    made = [(item, twin(item.text("en"), item.working, Fraction(item.answer), "")) for item in drawn]
    found = [(item.template.name, *pair) for item, pair in made if pair]
    assert len(found) > 180
    assert [text for name, text, answer in found if SOLVED[name](*numbers(text)) != Fraction(answer)] == []


@pytest.mark.slow
def test_long_formulas_under_a_hopeless_condition_are_tried_only_a_few_times(monkeypatch):
    first, tried, attempt = template_files.templates()[0], [], items._attempt
    slots = tuple(Slot(name=f"s{n}", formula="+".join(["fee*fee/7"] * 39)) for n in range(16))
    monkeypatch.setattr(items, "_attempt", lambda *given: tried.append(1) or attempt(*given))
    with refused(messages.condition_unmet):
        items.draw([first.but(slots=first.slots + slots, constraints=("fee < 0",))], 200, 0, 0.3)
    assert len(tried) < 50
