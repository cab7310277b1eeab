"""NannyML, with a chunk for each batch. Prints JSON.

with_nannyml.py verdicts FOLDER     its alerts and its values for every batch in the folder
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

FEWEST_CHUNKS = 6  # below this NannyML warns that its thresholds are unreliable


def frame(scores):
    scores = scores.ravel()
    return pd.DataFrame({"score": scores, "predicted": (scores >= 0.5).astype(int)})


def dated(scores, cutoff, chunks):
    """Each chunk gets a day of its own, which lets chunks differ in size."""
    if scores.ndim == 1:
        table = pd.DataFrame({"score": scores, "predicted": (scores >= cutoff).astype(int)})
    else:
        table = pd.DataFrame(scores).add_prefix("p")
        table = table.assign(score=scores.max(axis=1), predicted=scores.argmax(axis=1))
    start = pd.Timestamp("2000-01-01") + pd.to_timedelta(chunks, unit="D")
    return table.assign(time=start + pd.to_timedelta(np.arange(len(table)), unit="ms"))


def verdicts(path):
    group = np.load(path)
    known, cutoff, sizes = group["reference"], group["cutoff"], np.diff(group["ends"], prepend=0)
    count = max(FEWEST_CHUNKS, len(known) // int(sizes.mean()))
    reference = dated(known, cutoff, np.arange(len(known)) * count // len(known))
    reference["label"] = group["reference_labels"].astype(int)
    batches = dated(group["scores"], cutoff, count + np.repeat(np.arange(sizes.size), sizes))

    chunks, two = {"timestamp_column_name": "time", "chunk_period": "D"}, known.ndim == 1
    drift = nannyml.UnivariateDriftCalculator(column_names=["score"], **chunks)
    estimator = nannyml.CBPE(
        metrics=["accuracy", "f1"],
        y_pred_proba="score" if two else {k: f"p{k}" for k in range(known.shape[1])},
        y_pred="predicted",
        y_true="label",
        problem_type="classification_binary" if two else "classification_multiclass",
        **chunks,
    )
    drifted = drift.fit(reference).calculate(batches).filter(period="analysis").to_df()
    estimated = estimator.fit(reference).estimate(batches).filter(period="analysis").to_df()
    columns = {
        "nannyml_drift": drifted["score", "jensen_shannon", "alert"],
        "jensen_shannon": drifted["score", "jensen_shannon", "value"],
        "cbpe_drop": False,
    }
    for metric in ("accuracy", "f1"):  # its own alerts are for rises too
        columns[f"cbpe_{metric}"] = value = estimated[metric, "value"]
        columns["cbpe_drop"] |= value < estimated[metric, "lower_threshold"].astype(float)
    return pd.DataFrame(columns).to_dict("records")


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
