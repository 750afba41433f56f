from pytest import approx

from workbench.engine.run.progress import Progress, ProgressTracker


def test_time_left_forgets_warming_up_and_is_not_diluted_by_quick_models():
    tally = ProgressTracker({"slow": 1_100, "baseline": 1_100}, quick=["baseline"])
    assert tally.progress("").seconds_left is None
    tally.count("slow", 100, seconds=60)
    tally.count("slow", 500, seconds=50)
    progress = tally.progress("")
    assert (progress.seconds_left, progress.done) == approx((50, 6 / 11), abs=0.01)
    assert progress.time_left() == "about 55 seconds left"


def test_an_untimed_model_makes_the_estimate_a_lower_bound_and_progress_never_goes_back():
    tally = ProgressTracker({"first": 1_000, "second": 1_000})
    tally.count("first", 500, seconds=300)
    before = tally.progress("")
    assert (before.time_left(), before.done) == ("at least 5 minutes left", 0.25)
    tally.count("second", 1, seconds=1_000)
    assert tally.progress("").done == before.done
    assert Progress("", 0.5, 2, at_least=True).time_left() == ""
