"""The classifiers' ranks over all the data sets."""

import pandas as pd

from falldown.evaluation.ranking import Ranking, rank_classifiers

RANKED_BY = ("auc", "cauc")


def ranking_by(measure: str, runs: pd.DataFrame) -> Ranking | None:
    """Seeds reuse the same rows, so each data set counts once. None if too few are left."""
    means = runs.pivot_table(measure, "data_set", "classifier", sort=False).dropna()
    return rank_classifiers(means) if min(means.shape) > 1 else None
