"""Outcomes for the baselines where follow-up may end before the horizon."""

import numpy as np
import pandas as pd

from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.domain.follow_up import read_horizon, read_times
from workbench.domain.labels import Labels
from workbench.domain.setup import Setup


def at_horizon(
    frame: pd.DataFrame, setup: Setup, labels: Labels, weights: np.ndarray | None
) -> tuple[Labels, np.ndarray]:
    """Each case's state at the horizon, and its weight by the inverse chance of censoring (Vock, 2016)."""
    time, names = read_times(frame, setup, labels), labels.names
    if (yes := labels.find(setup.positive or "")) is None:
        yes, names = len(names), (*names, str(setup.positive))
    design = Design(Design(weights).weigh((labels.codes >= 0).astype(float)))
    cohort = Cohort.of(time, labels.codes == yes, read_horizon(setup).time, design)
    codes = np.where(labels.codes < 0, -1, np.where(cohort.event, yes, min(1 - yes, len(names) - 1)))
    return Labels(codes, names), cohort.weights * cohort.stands_for
