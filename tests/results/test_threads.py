import threading

import pytest

from workbench.baselines import LINEAR


@pytest.mark.slow
def test_two_pages_that_read_fresh_results_at_once_do_not_wait_for_each_other(build, people, monkeypatch):
    """Scoring a baseline needs the main measure, and choosing the main measure needs the models scored."""
    evaluation = build(people.head(200), scores=["p"], baselines=True).evaluation()
    vars(evaluation).pop("main", None)
    scoring, choosing, scored = threading.Event(), threading.Event(), evaluation.supplied.ungated

    def noticed(name):
        choosing.set()
        return scored(name)

    def score():
        with evaluation.lock:
            scoring.set()
            choosing.wait(30)
            evaluation.supplied.result(LINEAR)

    monkeypatch.setattr(evaluation.supplied, "ungated", noticed)
    threads = [
        threading.Thread(target=work, daemon=True)
        for work in (score, lambda: scoring.wait() and evaluation.main)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(30)
    assert choosing.is_set() and not any(thread.is_alive() for thread in threads)
