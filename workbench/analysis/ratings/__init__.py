"""Statistics of ratings: agreement, rater effects, preferences and judge-assisted means."""
