"""On how many data sets each claim of slides 40 and 41 holds, under each reading of the method."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from falldown.studies.data.catalogue import WITHDRAWN

THE_FOUR = ["stump", "tree", "forest", "naive_bayes"]
THROUGH_TIES = ("cauc", "aved", "confident_tpr")


def claims_by_definition(measures: pd.DataFrame, data_sets: pd.DataFrame) -> pd.DataFrame:
    """One row for each definition, claim and seed. None, if a classifier of the four is absent."""
    withdrawn = measures.data_set.isin(data_sets.data_set[data_sets.status == WITHDRAWN])
    current = measures[~withdrawn]
    readings = {
        "default": current,
        "through ties": current.assign(**{m: current[f"{m}_through_ties"] for m in THROUGH_TIES}),
        "absolute AveD": current.assign(aved=current.absolute_aved),
    }
    if withdrawn.any():
        readings["withdrawn SPECTF"] = measures[measures.data_set != "spectf"]
    balance = data_sets.set_index("data_set").minority_share
    rows = [
        (definition, claim, seed, int(holds.sum()), holds.size)
        for definition, table in readings.items()
        if set(THE_FOUR) <= set(table.classifier)
        for seed, run in table.groupby("seed")
        for claim, holds in _claims(run, balance)
    ]
    return pd.DataFrame(rows, columns=["definition", "claim", "seed", "holds_on", "data_sets"])


def _claims(run: pd.DataFrame, balance: pd.Series) -> Iterator[tuple[str, Any]]:
    auc, cauc, aved, tpr = (
        run.pivot(index="data_set", columns="classifier", values=measure)[THE_FOUR]
        for measure in ("auc", "cauc", "aved", "confident_tpr")
    )
    # A curve with no confident point loses to any that has one.
    imbalance, tpr = aved.abs().fillna(1), tpr.fillna(-1)
    most_balanced = balance[cauc.index].nlargest(2).index
    bayes_wins = cauc.naive_bayes > cauc.forest
    yield "tree beats stump", cauc.tree > cauc.stump
    yield "forest beats tree", cauc.forest > cauc.tree
    yield "tree beats forest, two most balanced", (cauc.tree > cauc.forest)[most_balanced]
    yield "Bayes beats forest", bayes_wins
    yield "Bayes beats forest on both axes", bayes_wins & (imbalance.naive_bayes < imbalance.forest)
    yield "Bayes beats forest by TP rate", tpr.naive_bayes > tpr.forest
    yield "stump's AUC at least tree's", auc.stump >= auc.tree
    yield "forest has the best AUC", auc.forest >= auc.max(axis=1)
    yield "AUC and CAUC pick other winners", auc.idxmax(axis=1) != cauc.idxmax(axis=1)
