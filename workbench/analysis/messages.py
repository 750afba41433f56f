"""Why a statistic is undefined or has no interval, and cautions about one."""

from workbench.domain.message import caution, good, note


@note
def no_cases() -> str:
    return "There are no cases to measure this on."


@note
def not_finite() -> str:
    return "Some values are infinite or too large to average."


@note
def too_few_for_interval() -> str:
    return "There are too few separate cases, or they are too alike, to say how uncertain this is."


@caution
def all_values_alike() -> str:
    return "Every case has the same value, so the interval cannot allow for rare cases that differ."


@note
def constant_outcome() -> str:
    return "The true outcome never varies, so there is nothing to explain."


@note
def one_class_to_balance() -> str:
    return "All these cases have the same outcome, so the outcomes cannot be balanced."


@note
def one_class_to_rank() -> str:
    return "All these cases have the same outcome, so there is nothing to tell apart."


@note
def no_positives() -> str:
    return "None of these cases has the outcome that is looked for."


@note
def no_predicted_positives() -> str:
    return "The outcome that is looked for was not predicted for any of these cases."


@caution
def sparse_classes() -> str:
    return (
        "Many outcomes have only a few cases and others may be missing, so with more cases this average "
        "over outcomes could move outside its interval."
    )


@note
def too_sparse_for_interval() -> str:
    return (
        "So many outcomes have only a few cases that no trustworthy interval can be given for this average."
    )


@note
def one_group() -> str:
    return "At least two groups with cases are needed for a comparison."


@note
def all_rates_zero() -> str:
    return "The rate is zero in every group that could be the reference, so there is no ratio."


@note
def one_prompt_variant() -> str:
    return "The cases were asked in one way only."


@note
def nothing_measured() -> str:
    return "Nothing was measured."


@note
def too_few_timings() -> str:
    return "There were too few timings for a range."


@note
def period_too_small(fewest: int) -> str:
    return f"A period needs at least {fewest} cases for this."


@note
def not_probabilities() -> str:
    return "These scores are not all between 0 and 1, so they cannot be read as chances."


@note
def fitted_in_sample() -> str:
    return "This part has no interval, because it is fitted to these same cases and runs high on few."


@note
def none_rated_twice() -> str:
    return "No item was rated twice, so there is nothing to compare."


@note
def all_ratings_alike() -> str:
    return "Every rating is the same, so agreement cannot be told from chance."


@note
def few_rated_twice() -> str:
    return "Too few items were rated twice to say how uncertain this is."


@note
def negative_on_ratio_scale() -> str:
    return "A ratio scale cannot have values below zero."


@note
def unequal_rating_counts() -> str:
    return "Fleiss’ kappa needs the same number of ratings for every item."


@good
def agreement_reliable() -> str:
    return "The raters agree well enough to rely on their ratings."


@note
def agreement_tentative() -> str:
    return "The raters agree well enough for cautious conclusions."


@caution
def agreement_unclear() -> str:
    return "It is not yet clear whether the raters agree well enough. More shared items would settle it."


@caution
def agreement_low() -> str:
    return "The raters agree more than by chance, but too little to rely on any single rating."


@caution
def agreement_not_shown() -> str:
    return "The raters have not been shown to agree more than by chance. Check that the guidance is clear."


@note
def rater_shares_few_items() -> str:
    return "This rater shares too few items with others to be compared with them."


@note
def model_not_compared() -> str:
    return "This model has not been compared with another."


@note
def models_not_linked() -> str:
    return "Some models were never compared with the others, even indirectly, so they cannot be ranked."


@note
def few_comparisons() -> str:
    return "Too few cases were compared to say how uncertain this is."


@note
def few_scored_by_both(fewest: int) -> str:
    return f"It takes {fewest} cases that both people and the judge have scored."


@note
def ratings_or_scores_constant() -> str:
    return "The ratings or the scores never vary here."


@note
def few_answers_differ() -> str:
    return "Too few of the rated answers differ in this."


@note
def judge_scored_nothing_more() -> str:
    return "The judge scored nothing that people did not rate, so it adds nothing."


@note
def judge_awaits_ratings(fewest: int) -> str:
    return f"The judge is not used until people have rated {fewest} cases drawn at random."


@note
def judge_or_ratings_constant() -> str:
    return "The ratings or the judge’s scores never vary, so the judge adds nothing."


@note
def few_unusual_ratings() -> str:
    return "Too few ratings differ from the usual one to tell how well the judge spots them."


@note
def judge_skipped_unrated() -> str:
    return "The judge left out far more of the unrated cases than of the rated, so it is not used."


@note
def judge_does_not_track() -> str:
    return "The judge does not track people’s ratings here, so it adds nothing."


@note
def raters_differ() -> str:
    return "Most of this range is because the raters differ. More raters would narrow it; more cases hardly."


@caution
def raters_confounded() -> str:
    return "The models had different raters, who may be kinder or harsher. Have the same people rate each."


@caution
def unsure_marks(count: int) -> str:
    which = "1 unsure mark" if count == 1 else f"{count:,} unsure marks"
    return f"The range allows for {which} falling either way."


@note
def none_marked() -> str:
    return "None of these replies is marked yet."
