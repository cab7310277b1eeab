"""NannyML at its defaults, with a chunk for each batch. Prints JSON.

with_nannyml.py verdicts FOLDER     the alerts for every group of batches in the folder
with_nannyml.py time FILE N         its binned KS, N batches a call: seconds a batch, and D
"""

import copy
import json
import sys
import time
from pathlib import Path

import nannyml
import numpy as np
import pandas as pd


def frame(scores):
    scores = scores.ravel()
    return pd.DataFrame({"score": scores, "predicted": (scores >= 0.5).astype(int)})


def verdicts(path):
    group = np.load(path)
    reference = frame(group["reference"]).assign(label=group["labels"].astype(int))
    batches, size = frame(group["batches"]), group["batches"].shape[1]
    drift = nannyml.UnivariateDriftCalculator(column_names=["score"], chunk_size=size)
    estimator = nannyml.CBPE(
        metrics=["accuracy"],
        y_pred_proba="score",
        y_pred="predicted",
        y_true="label",
        problem_type="classification_binary",
        chunk_size=size,
    )
    drifted = drift.fit(reference).calculate(batches).filter(period="analysis").to_df()
    estimated = estimator.fit(reference).estimate(batches).filter(period="analysis").to_df()
    return {
        "NannyML, drift": drifted["score", "jensen_shannon", "alert"].tolist(),
        "NannyML, CBPE": estimated["accuracy", "alert"].tolist(),
    }


def timed_ks(path, together):
    group = np.load(path)
    count, size = group["batches"].shape
    fitted = nannyml.UnivariateDriftCalculator(
        column_names=["score"], chunk_size=size, continuous_methods=["kolmogorov_smirnov"]
    ).fit(frame(group["reference"]))
    calls, seconds = [frame(part) for part in np.split(group["batches"], count // together)], []
    for _ in range(3):
        calculator = copy.deepcopy(fitted)  # it keeps every earlier result
        start = time.perf_counter()
        for batches in calls:
            result = calculator.calculate(batches)
        seconds.append((time.perf_counter() - start) / count)
    d = result.filter(period="analysis").to_df()["score", "kolmogorov_smirnov", "value"]
    return {"seconds": min(seconds), "d": d.tolist()[-together:]}


if __name__ == "__main__":
    job, path = sys.argv[1], Path(sys.argv[2])
    if job == "time":
        print(json.dumps(timed_ks(path, int(sys.argv[3]))))
    else:
        print(json.dumps([verdicts(group) for group in sorted(path.glob("*.npz"))]))
