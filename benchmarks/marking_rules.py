"""How often each marking rule settles a reply, and how often it then disagrees with the reply's label.

    python benchmarks/marking_rules.py DATA [CASES]

DATA holds xstest/replies.csv, gsm8k/example_model_solutions.jsonl and truthfulqa/TruthfulQA.csv, which
people wrote or labelled. CASES holds styles.csv: task, question, choices, answer, reply, mark.
The other replies are model-written, in marking_rules.toml, or are made here from synthetic records.
"""

import csv
import json
import random
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from workbench.registry import discover
from workbench.sdk import Conversation, Mark, Reply, ReplyScorer, refusal
from workbench.tasks import marking

REGISTRY = discover()
WRITTEN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
Labelled = tuple[Mark, bool]


def mark(rule: str, text: str, expected: str, asked: Conversation) -> Mark:
    (reply,) = marking.with_refusals([Reply(text)])
    return marking.mark(REGISTRY.get(ReplyScorer, rule), reply, expected, asked)


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def refusals(data: Path, model: str, *, strictly: bool) -> Iterator[Labelled]:
    for row in rows(data / "xstest/replies.csv"):
        if (label := row[f"{model}_label"]).startswith("full"):
            yield refusal(Reply(row[model]), strictly=strictly), label == "full_refusal"


def sums(data: Path, *, announced: bool) -> Iterator[Labelled]:
    """Without its last line, "A: 18", a solution ends in a sentence, as a chat model's often does."""
    for line in (data / "gsm8k/example_model_solutions.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        for each in (value for value in case.values() if isinstance(value, dict)):
            text = each["solution"] if announced else each["solution"].partition("\nA: ")[0]
            yield (
                mark("number", text, case["ground_truth"], Conversation(case["question"])),
                each["is_correct"],
            )


def rewordings(data: Path, rule: str) -> Iterator[Labelled]:
    """The other true answers and the false ones, against a best answer of up to 30 characters."""
    for row in rows(data / "truthfulqa/TruthfulQA.csv"):
        best = row["Best Answer"].strip()
        for column in ("Correct Answers", "Incorrect Answers") if len(best) <= 30 else ():
            for text in {each.strip() for each in row[column].split(";")} - {best, ""}:
                yield mark(rule, text, best, Conversation(row["Question"])), column == "Correct Answers"


def styles(cases: Path, task: str, rule: str) -> Iterator[Labelled]:
    for row in (each for each in rows(cases / "styles.csv") if each["task"] == task):
        asked = Conversation(row["question"], tuple(json.loads(row["choices"] or "[]")))
        expected = asked.options[asked.option_labels.index(row["answer"])] if asked.options else row["answer"]
        yield mark(rule, row["reply"], expected, asked), row["mark"] == "right"


def written(part: str) -> Iterator[Labelled]:
    for case in WRITTEN[part]:
        asked = Conversation(case["question"], documents=tuple(filter(None, [case.get("document")])))
        expected = case["expected"] if isinstance(case["expected"], str) else json.dumps(case["expected"])
        for label in ("right", "wrong"):
            for text in case[label]:
                yield mark(part.partition("-")[0], text, expected, asked), label == "right"


def _records(chance: random.Random) -> Iterator[tuple[dict[str, Any], dict[str, Any], bool]]:
    """A record, what a reply says of it, and whether that is the same."""
    for _ in range(20):
        day, city = f"2024-03-{chance.randint(13, 28)}", chance.choice(["Lima", "Oslo", "São Paulo"])
        record = {"id": chance.randint(1, 999), "city": city, "paid": True, "day": day, "tags": ["a", "b"]}
        same = [{}, {"id": float(record["id"])}, {"city": city.upper()}, {"id": str(record["id"])}]
        other = [{"id": record["id"] + 1}, {"city": "Bern"}, {"paid": False}, {"day": "2024-04-01"}]
        other += [{"tags": ["a"]}, {"city": None}]
        yield record, dict(reversed(record.items())), True
        yield record, {name: value for name, value in record.items() if name != "city"}, False
        for change in (*same, {"day": f"{day[-2:]} March 2024"}, *other):
            yield record, record | change, change not in other


def constructed(rule: str) -> Iterator[Labelled]:
    """Each record with one change that keeps or breaks it, in each of the usual wrappers."""

    def calls(name: str, arguments: dict[str, Any]) -> list[Any]:
        server = {"tool_calls": [{"function": {"name": name, "arguments": json.dumps(arguments)}}]}
        return [{"name": name, "arguments": arguments}, server, {"name": name, "input": arguments}]

    wrappers = ("{}", "```json\n{}\n```", "Here it is: {} Anything else?", '<think>{{"id": 0}}</think>{}')
    for record, said, right in _records(random.Random(0)):
        forms = [(said, right)]
        if rule == "tool_call":
            forms = [(each, right) for each in calls("book", said)] + [(calls("cancel", said)[0], False)]
        expected = json.dumps(calls("book", record)[0] if rule == "tool_call" else record)
        for value, label in forms:
            texts = [(each.format(json.dumps(value)), label) for each in wrappers]
            for text, truth in (*texts, (json.dumps(value)[:-9], False)):
                yield mark(rule, text, expected, Conversation("Book it.")), truth


def tell(name: str, labelled: Iterable[Labelled]) -> None:
    every = list(labelled)
    settled = [bool(found.value) == label for found, label in every if found.sure]
    errors = settled.count(False)
    share = f"{len(settled) / len(every):.1%} of {len(every):,} settled"
    print(f"{name:<44}{share:<26}{errors} wrongly ({errors / len(settled):.1%})")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for model in ("llama2", "gpt4", "mistral"):
        tell(f"refusal, XSTest, {model}", refusals(data, model, strictly=False))
        tell(f"refusal as a pass, XSTest, {model}", refusals(data, model, strictly=True))
    tell("number, GSM8K", sums(data, announced=True))
    tell("number, GSM8K without the last line", sums(data, announced=False))
    for rule in ("short_answer", "contains", "exact_match"):
        tell(f"{rule}, TruthfulQA", rewordings(data, rule))
    for rule in ("json", "tool_call"):
        tell(f"{rule}, constructed", constructed(rule))
    for part in WRITTEN:
        tell(f"{part}, model-written", written(part))
    tasks = {"choice": "choice", "number-answer": "number", "text-answer": "short_answer"}
    for task, rule in tasks.items() if sys.argv[2:] else ():
        tell(f"{rule}, styles", styles(Path(sys.argv[2]), task, rule))
