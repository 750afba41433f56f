"""Synthetic support questions with saved replies, and a judge whose mistakes are known."""

import re

from workbench.domain.language.conversation import Reply
from workbench.results.answers.answer_sheet import answer_sheet
from workbench.sdk import ModelInfo
from workbench.workspace.answers import edit_marks


def support(count=40, **wrong):
    """Each keyword is a model, with the rows that it gets wrong."""
    columns = {
        "question": [f"When does parcel number {n} reach me?" for n in range(count)],
        "article": [f"Parcel {n} is sent by road, and takes {n + 2} days." for n in range(count)],
        "y": [f"It should reach you after about {n + 2} working days." for n in range(count)],
    }
    for name, rows in wrong.items():
        days = (n + 2 + 1000 * (n in rows) for n in range(count))
        columns[name] = [f"{name} here: please expect it in {each} days or so." for each in days]
    return columns


def is_right(text):
    return int(re.search(r"expect it in (\d+)", text)[1]) < 1000


def verdict(prompt, _=None, mistaken=()):
    """It tells the truth, except about the parcels in `mistaken`."""
    if "refuse the request" in prompt:
        return "It answers.\nRating: No"
    right = is_right(prompt) != (int(re.search(r"parcel number (\d+)", prompt)[1]) in mistaken)
    return f"The number of days {'agrees' if right else 'differs'}.\nRating: {'Yes' if right else 'No'}"


class Judge:
    info = ModelInfo(takes="conversation")

    def __init__(self, say=verdict):
        self.say, self.asked = say, []

    def generate(self, conversations):
        self.asked += conversations
        return [Reply(self.say(each.text)) for each in conversations]


def sheet_of(study):
    return answer_sheet(study.evaluation().supplied)


def mark(study, row, value, model=0, **how):
    study.change(edit_marks.with_mark(study.setup, sheet_of(study).answer(model, row).id, value, **how))


def check(study, count):
    """A person marks the next cases of the draw, and makes no mistake."""
    sheet, setup = sheet_of(study), study.setup
    for row in sheet.to_check[:count]:
        for answer in (sheet.answer(model, row) for model in range(len(sheet.models))):
            setup = edit_marks.with_mark(setup, answer.id, is_right(answer.reply), drawn=True)
    study.change(setup)


def accuracy(study, model="A", metric="accuracy"):
    evaluation = study.evaluation()
    return evaluation.supplied.estimate(model, evaluation.task.metrics[metric])
