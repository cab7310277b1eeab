"""Evidently's drift test on one column. Prints JSON.

with_evidently.py verdicts FOLDER             its default alerts for every group of batches
with_evidently.py files REFERENCE BATCH       its KS p-value for two CSV files
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from evidently import DataDefinition, Dataset, Report
from evidently.metrics import ValueDrift


def drift(reference, batch, **options):
    definition = DataDefinition(numerical_columns=["score"])
    current, before = (Dataset.from_pandas(table, definition) for table in (batch, reference))
    report = Report([ValueDrift(column="score", **options)], include_tests=True)
    return report.run(current, before).dict()


def verdicts(path):
    group = np.load(path)
    reference = pd.DataFrame({"score": group["reference"]})
    results = (drift(reference, pd.DataFrame({"score": batch})) for batch in group["batches"])
    return {"Evidently": [result["tests"][0]["status"] == "FAIL" for result in results]}


if __name__ == "__main__":
    if sys.argv[1] == "files":
        result = drift(*map(pd.read_csv, sys.argv[2:4]), method="ks")
        print(json.dumps([{"ks_p": float(result["metrics"][0]["value"])}]))
    else:
        print(json.dumps([verdicts(group) for group in sorted(Path(sys.argv[2]).glob("*.npz"))]))
