"""Evidently's drift test on one column. Prints JSON.

with_evidently.py verdicts FOLDER             its default alert and its distance for every batch
with_evidently.py files REFERENCE BATCH       its KS p-value for two CSV files
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.legacy.calculations.stattests import get_stattest
from evidently.legacy.core import ColumnType
from evidently.metrics import ValueDrift


def drift(reference, batch, **options):
    definition = DataDefinition(numerical_columns=["score"])
    current, before = (Dataset.from_pandas(table, definition) for table in (batch, reference))
    report = Report([ValueDrift(column="score", **options)], include_tests=True)
    return report.run(current, before).dict()


def column(scores):
    """Of many classes, the highest score."""
    return pd.Series(scores if scores.ndim == 1 else scores.max(axis=1))


def stattest(reference, batch, name):
    """The test that `ValueDrift` calls, without the report around it, which is slow."""
    test = get_stattest(reference, batch, ColumnType.Numerical, name)
    return test(reference, batch, ColumnType.Numerical, None)


def verdicts(path):
    group = np.load(path)
    reference, rows = column(group["reference"]), []
    for batch in map(column, np.split(group["scores"], group["ends"][:-1])):
        default, distance = (stattest(reference, batch, name) for name in (None, "wasserstein"))
        rows.append({"evidently": bool(default.drifted), "wasserstein": distance.drift_score})
    return rows


if __name__ == "__main__":
    if sys.argv[1] == "files":
        result = drift(*map(pd.read_csv, sys.argv[2:4]), method="ks")
        print(json.dumps([{"ks_p": float(result["metrics"][0]["value"])}]))
    else:
        print(json.dumps([verdicts(group) for group in sorted(Path(sys.argv[2]).glob("*.npz"))]))
