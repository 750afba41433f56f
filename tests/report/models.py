"""A synthetic table whose saved scores have known faults."""

import numpy as np
import pandas as pd
from scipy.special import expit

import workbench
from workbench.findings import summarise
from workbench.report.overview import overview

SLOPE = ["calibration_slope>=0.8", "calibration_slope<=1.25"]


def scored(count=3_000, seed=0):
    random = np.random.default_rng(seed)
    odds, sex = 1.6 * random.normal(size=count) - 0.8, random.choice(["Female", "Male"], count)
    noise = random.normal(size=count)
    columns = {
        "sound": odds,
        "extreme": 2.5 * odds,
        "noisy": noise,
        "uneven": np.where(sex == "Male", odds, noise),
    }
    frame = pd.DataFrame({name: expit(each).round(5) for name, each in columns.items()})
    return frame.assign(sex=sex, y=(random.random(count) < expit(odds)) * 1)


def reviewed(scores, require, frame=None, **options):
    frame = scored() if frame is None else frame
    kept = frame[[*scores, "sex", "y"]]
    return workbench.evaluate(kept, outcome="y", scores=scores, require=require, baselines=False, **options)


def glance(review):
    evaluation = review._study.evaluation()
    return overview(evaluation, summarise(evaluation))
