import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.attacks import Victim
from plugins.steps.word_attack import WordChanges
from workbench.sdk import ColumnProfile, Draws


class Keywords:
    """Right as long as it sees one of its words. It keeps all that it is asked."""

    def __init__(self, words, labels_only=False):
        self.words, self.labels_only, self.asked = set(words.split()), labels_only, []

    def ask(self, versions):
        self.asked.append(versions)
        texts = [" ".join(row) for row in versions.fillna("").to_numpy()]
        seen = np.array([sum(word in self.words for word in text.split()) for text in texts])
        return seen == 0, seen * (not self.labels_only)


def search(target, cases, amount, **settings):
    profiles = [ColumnProfile.of(cases[name], "text") for name in cases]
    return WordChanges().search(
        target, cases, profiles, amount, settings, Draws(cases.index.to_numpy(), "seed")
    )


@pytest.mark.parametrize("labels_only", [False, True])
def test_it_changes_only_the_words_that_matter_and_no_more_than_allowed(labels_only):
    texts = ["great food", "the staff were great and the food was very tasty", "great tasty great", None, ""]
    cases = pd.DataFrame({"text": texts})
    found = search(Keywords("great tasty", labels_only), cases, 0.4)
    assert 0 < found.sizes[0] < 0.001 and found.sizes[1:].tolist() == [0.2, np.inf, np.inf, np.inf]
    assert found.cases.text[0].endswith(" food") and " and the food was very " in found.cases.text[1]
    assert found.cases[2:].equals(cases[2:])


def test_a_text_with_more_words_than_the_budget():
    cases = pd.DataFrame({"text": ["some filler words " * 100 + "great " + "more filler " * 100 + "tasty"]})
    assert search(Keywords("great tasty"), cases, 0.15).sizes.tolist() == [2 / 502]


def test_each_column_has_its_own_allowance():
    cases = pd.DataFrame({"title": ["great place"], "body": ["tasty food"]})
    assert search(Keywords("great tasty"), cases, 0.1).sizes[0] < 0.001
    assert np.isinf(search(Keywords("great tasty"), cases, 0).sizes[0])


def test_negations_and_figures_are_never_altered_or_made():
    kept = ["Not", "never", "isn't", "don’t", "dont", "without", "cannot", "1200", "不好吃", "no"]
    target = Keywords("no")
    text = " ".join(kept) + " notable nonce neverland unhelpful useless"
    search(target, pd.DataFrame({"text": [text] * 20}), 0.5)
    for version in set(pd.concat(target.asked).text):
        words = version.split()
        assert words[: len(kept)] == kept and not {"no", "not", "non", "none", "never"} & {
            *words[len(kept) :]
        }
        assert " un" in version and version.endswith("less")


@pytest.mark.parametrize("labels_only", [False, True])
def test_a_real_model_is_fooled_within_budget_and_the_same_in_any_batch(shared_data, labels_only):
    path = shared_data / "sentiment" / "yelp_labelled.txt"
    lines = pd.read_csv(path, sep="\t", names=["text", "label"], quoting=3)
    estimator = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10)).fit(
        lines.text[100:], lines.label[100:]
    )
    victim = Victim(estimator, lines[["text"]][:100], lines.label[:100], labels_only)
    found = search(victim, victim.cases, 0.2, budget=60)
    fooled = np.isfinite(found.sizes)
    assert max(victim.queries.values()) <= 60 and fooled.mean() > 0.25 and (found.sizes[fooled] <= 0.2).all()
    assert (victim.ask(found.cases)[0] == fooled).all()
    some = search(victim, victim.cases[::-3], 0.2, budget=60)
    assert some.cases.equals(found.cases[::-3]) and (some.sizes == found.sizes[::-3]).all()
