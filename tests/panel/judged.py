"""A synthetic study of saved replies whose worth is known, with simulated raters and judges."""

import numpy as np
import pandas as pd

from tests.panel.panels import MODELS
from workbench.domain.rating.panel import Imported
from workbench.domain.rating.rubric import SIDES, Option, Rubric, RubricQuestion
from workbench.intake.reading import from_frame
from workbench.workspace import running
from workbench.workspace.rating import judges
from workbench.workspace.rating.importing import add_imported
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

POINTS = tuple(Option(value=str(point), critical=point == 1) for point in range(1, 6))
QUALITY = RubricQuestion(key="quality", kind="scale", title="Quality", text="How good is it?", options=POINTS)
BETTER = RubricQuestion(key="better", kind="preference", title="Better", options=SIDES)
RUBRIC = Rubric(questions=(QUALITY, BETTER))


def replies(size=400):
    """Each reply states its worth. The columns `fair`, `wordy` and `partial` hold three judges' scores."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"id": np.arange(size), "prompt": [f"Can you explain item {n} to me?" for n in range(size)]}
    )
    frame["language"] = np.where(frame.id % 2, "Thai", "English")
    for model, usual in zip(MODELS, (3.6, 3.0), strict=True):
        worth, words = np.clip(random.normal(usual, 1, size).round(), 1, 5), 2 ** random.integers(2, 7, size)
        frame[model] = [
            f"worth {w:.0f} {model[0]}" + " and so on" * n for w, n in zip(worth, words, strict=True)
        ]
        fair = worth + random.normal(0, 0.3, size)
        frame[f"fair {model}"] = 10 * fair - 50
        frame[f"wordy {model}"] = fair + 0.6 * np.log2(words)
        frame[f"partial {model}"] = np.clip(worth + (model == "Osprey") + frame.id % 2, 1, 5)
    return frame


def worth(text):
    return int(text.split()[1])


def replies_study(path):
    study, frame = Study.create(path), replies()
    request = Request(task="text-answer", id="id", input="prompt", predictions=MODELS, groups=["language"])
    fill(study, from_frame(frame, "synthetic replies"), request)
    running.run_now(study)
    return study


def rate(study, cases=80, at_random=True):
    """Two raters, each right four times in five."""
    random, frame, rows = np.random.default_rng(1), study.cases().frame, []
    for row in range(cases):
        true = [worth(frame[model][row]) for model in MODELS]
        for rater in ("Rater 1", "Rater 2"):
            felt = np.clip(true + random.choice([-1, 0, 1], 2, p=[0.1, 0.8, 0.1]), 1, 5)
            side = ("tie", "first", "second")[np.sign(felt[0] - felt[1])]
            rows.append(Imported(row=row, models=MODELS, rater=rater, answers={"better": side}))
            rows += [
                Imported(row=row, models=(model,), rater=rater, answers={"quality": str(point)})
                for model, point in zip(MODELS, felt, strict=True)
            ]
    add_imported(study, RUBRIC, rows, at_random, "simulated ratings")


def add_columns(study, name, **changes):
    columns = {model: f"{name} {model}" for model in MODELS}
    judges.save(
        study,
        judges.blank("columns").but(**{"name": name, "columns": columns, "question": QUALITY} | changes),
    )


SCRIPT = """
import re

def reply(conversation):
    text = conversation.text
    assert "Kestrel" not in text and "Osprey" not in text
    worths = [int(each) for each in re.findall(r"worth (\\d)", text)]
    if "item 7 " in text:
        return "I would rather not say."
    if len(worths) == 1:
        return f"Rating: {worths[0]}"
    return "Rating: A" if worths[0] >= worths[1] - 1 else "Rating: B"
"""


def add_script(study, folder, question=QUALITY, script=SCRIPT, cases=200):
    """A scripted judge that reads the worth, and side by side leans to the first answer."""
    (folder / "script.py").write_text(script)
    spec = judges.language_model(study, str(folder / "script.py"))
    judges.save(
        study, judges.blank("language").but(spec=spec, question=question, shown=("prompt",), cases=cases)
    )
    return study.judges.judges[-1]
