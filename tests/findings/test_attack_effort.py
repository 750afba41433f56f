import re

import pandas as pd
import pytest

import workbench
from workbench.findings import summarise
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
    said = " ".join(each.message.full for each in summarise(review._study.evaluation()).findings)
    assert re.search(r"one word per text is enough in (\d+) of those \1\.", said)
    assert "change allowed" not in said
