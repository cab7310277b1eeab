"""Files for the command to read. Each function writes one, and returns the command's arguments."""

import csv
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv
from pyarrow import dataset, parquet
from scipy.special import expit

from paths import many_classes, two_classes
from races import KINDS, RNG

FALLDOWN = [sys.executable, "-m", "falldown"]
START, YEAR = 1_700_000_000, 365 * 86_400


def saved(path, table):
    """Write a table in the format that the path's ending names, or as a folder of parts."""
    if path.suffix == ".csv":
        arrow_csv.write_csv(table, path)
    elif path.suffix == ".jsonl":
        table.to_pandas().to_json(path, orient="records", lines=True)
    elif path.suffix == ".xlsx":
        table.to_pandas().to_excel(path, index=False)
    elif path.suffix == ".parquet":
        parquet.write_table(table, path)
    else:
        part = len(table) // 100
        sizes = {"max_rows_per_file": part, "max_rows_per_group": part}
        dataset.write_dataset(table, path, format="parquet", **sizes)
    return path


def log(rows, times="epoch"):
    """A year of a classifier's continuous scores, with their labels."""
    scores, labels = two_classes(rows)
    seconds = np.sort(RNG.integers(START, START + YEAR, rows))
    if times == "ISO":
        seconds = np.datetime_as_string(seconds.astype("datetime64[s]"), timezone="UTC")
    names = np.array(["no", "yes"])[labels]
    return pa.table({"id": np.arange(rows), "time": seconds, "score": scores, "label": names})


def reference(folder, *options, table=None):
    path = folder / "reference.json"
    known = saved(folder / "known.csv", log(100_000) if table is None else table)
    command = [*FALLDOWN, "reference", known, "--score=score", "--output", path, *options]
    subprocess.run(command, capture_output=True, check=True)
    return path


def monitor(folder, rows, name, *options, times="epoch"):
    labels = ["--label=label"] * ("--label=label" in options)
    return "monitor", reference(folder, *labels), saved(folder / name, log(rows, times)), *options


def by_week(folder, rows, times, *options):
    return monitor(folder, rows, "log.csv", "--by=time", "--period=week", *options, times=times)


def groups(folder, rows, kind, labelled=0, decimals=None):
    """Ten rows to a group, interleaved. Of the two files, the first `labelled` have labels."""
    before, now = KINDS[kind](100_000), KINDS[kind](rows)
    known = pa.table({"score": before, "label": RNG.random(before.size) < before})
    users = RNG.integers(rows // 10, size=rows)
    batch = pa.table({"user": users, "score": now.round(decimals) if decimals else now})
    if labelled == 2:
        batch = batch.append_column("label", [RNG.random(rows) < now])
    path = reference(folder, *["--label=label"] * bool(labelled), table=known)
    return "monitor", path, saved(folder / "log.csv", batch), "--by=user"


def lists(folder, rows):
    def table(size):
        scores = many_classes(size, 10)[0]
        return pa.table({"score": pa.FixedSizeListArray.from_arrays(scores.ravel(), 10)})

    known = saved(folder / "known.parquet", table(10_000))
    return "monitor", known, saved(folder / "log.parquet", table(rows)), "--score=score"


def in_time_order(folder, rows, times):
    path = saved(folder / "log.csv", log(rows, times).take(RNG.permutation(rows)))
    return "reference", path, "--score=score", "--time=time", "--output", folder / "out.json"


def sample(folder, rows):
    path, known = saved(folder / "log.csv", log(rows)), reference(folder, "--label=label")
    return "sample", path, "--reference", known, "--keep=id", "--output", folder / "sample.csv"


def audit(folder, rows):
    subprocess.run([*FALLDOWN, *sample(folder, rows)], capture_output=True, check=True)
    truth, path = pd.read_csv(folder / "log.csv").label, folder / "sample.csv"
    with path.open(encoding="utf-8-sig") as file:
        drawn = list(csv.DictReader(file))
    pd.DataFrame([row | {"label": truth[int(row["id"])]} for row in drawn]).to_csv(
        path, index=False
    )
    return "audit", path


def evaluate(folder, rows, *options):
    """Three classifiers, in ten folds and twenty regions."""
    table = log(rows)
    for name in "abc":
        table = table.append_column(
            name, [expit(6 * table["score"].to_numpy() - RNG.normal(3, 1, rows))]
        )
    for name, count in (("fold", 10), ("region", 20)):
        table = table.append_column(name, [RNG.integers(count, size=rows)])
    path = saved(folder / "log.csv", table)
    return "evaluate", path, "--label=label", "--score", *"abc", *options


def evaluate_classes(folder, rows, count):
    scores, labels = many_classes(rows, count)
    columns = {f"p_{k}": scores[:, k] for k in range(count)}
    path = saved(folder / "log.csv", pa.table(columns | {"label": labels}))
    return "evaluate", path, "--label=label", "--classes", "--score", *columns


def rank(folder, rows):
    columns = {f"model {k}": RNG.normal(0.8 + k / 300, 0.03, rows).round(3) for k in range(10)}
    return "rank", saved(folder / "table.csv", pa.table(columns)), "--score", *columns
