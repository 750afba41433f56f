import pandas as pd
import pytest

import workbench
from tests.messages import has, the
from workbench.findings import summarise
from workbench.findings.messages.attacks import median_effort, one_word_is_enough
from workbench.sdk import ModelInfo, wrap_function


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_one_changed_word_is_not_called_a_small_share_of_the_change_allowed():
    texts = [f"the {word} film number {n}" for n in range(20) for word in ("wonderful", "dreadful")]
    model = wrap_function(
        lambda cases: 0.1 + 0.8 * cases.iloc[:, 0].str.contains("wonderful"), ModelInfo(takes="text")
    )
    review = workbench.evaluate(
        pd.DataFrame({"text": texts, "y": [1, 0] * 20}),
        outcome="y",
        keep="text",
        models={"m": model},
        scenarios="gaming",
        baselines=False,
    )
    findings = summarise(review._study.evaluation()).findings
    effort = the(findings, one_word_is_enough)
    assert effort["count"] == effort["fooled"] and not has(findings, median_effort)
