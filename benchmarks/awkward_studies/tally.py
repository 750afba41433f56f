"""Running a kind's studies as a user would, and counting what they conclude."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np

from benchmarks.awkward_studies.worlds import KINDS
from benchmarks.coverage_studies import Plan, evaluated


@dataclass
class Tally:
    wrongly_passed: int = 0
    wrongly_failed: int = 0
    rightly_passed: int = 0
    asked: int = 0
    """Studies, sound or not, that raised a question."""


def tally(name: str, studies: int) -> Tally:
    """Of that many studies of a sound model, and as many of an unsound one."""
    kind, found = KINDS[name], Tally()
    for number, sound in np.ndindex(studies, 2):
        plan = kind.world(np.random.default_rng([crc32(name.encode()), number, sound]), bool(sound))
        with evaluated(plan) as evaluation:
            said, asked = [kind.claim(evaluation)], bool(evaluation.questions)
        # A verdict given before the answer counts too.
        if asked and kind.answers:
            with evaluated(Plan(plan.cases, plan.options | dict(kind.answers))) as evaluation:
                said.append(kind.claim(evaluation))
        found.asked += asked
        found.wrongly_passed += not sound and True in said
        found.wrongly_failed += bool(sound) and False in said
        found.rightly_passed += bool(sound) and said[-1] is True
    return found
