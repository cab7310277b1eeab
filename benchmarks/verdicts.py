"""Put falldown, NannyML and Evidently, each at its defaults, through the drift study's grid.

Run the workflow first: the games' rows come from its results.
"""

import json
import subprocess
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from environments import ROOT, peer_command
from falldown import Reference
from falldown.studies.drift import scenarios
from falldown.studies.drift.grid import cases
from falldown.studies.pipeline.config import load_config

CONFIG = load_config(ROOT, {})


def pick(section, keys):
    return {key: CONFIG[section][key] for key in keys.split()}


def grid():
    shared = {"seed": CONFIG["seed"], **pick("drift", "classifiers training_rows")}
    rows = sorted(ROOT.glob("results/monitoring/robocup/rows/*/*.npz"))
    if not rows:
        raise SystemExit("Run the workflow first: ./run snakemake --cores all")
    sources = (
        scenarios.games(row_files=rows, **shared, **pick("robocup", "attributes midfielders")),
        scenarios.gaussians(**shared, **pick("synthetic", "separations dimensions deviation")),
        scenarios.uci(downloads="", **shared, **pick("evaluation", "data_sets uci_source")),
    )
    sizes = pick("drift", "reference_rows batch_rows repeats")
    for found in sources:
        yield from cases(found, seed=CONFIG["seed"], **sizes)


def all_verdicts(folder):
    """A row for each case, and a column of alarms for each method."""
    groups = defaultdict(list)
    for case in grid():
        key = tuple(case.about[k] for k in ("data_set", "classifier", "repeat", "batch_rows"))
        groups[key].append(case)
    rows = []
    for number, group in enumerate(groups.values()):
        scores, labels = group[0].known
        batches = np.array([case.batch[0] for case in group])
        np.savez(folder / f"{number:05}.npz", reference=scores, labels=labels, batches=batches)
        ours = {
            "falldown, labelled reference": group[0].reference,
            "falldown, no labels": Reference.from_scores(scores),
        }
        for case, batch in zip(group, batches, strict=True):
            alarms = {name: one.check(batch).verdict == "alarm" for name, one in ours.items()}
            rows.append(case.about | alarms)

    commands = [peer_command(peer, "verdicts", folder) for peer in ("nannyml", "evidently")]
    with ThreadPoolExecutor() as pool:
        answers = [json.loads(text) for text in pool.map(subprocess.check_output, commands)]
    peers = [pd.concat(map(pd.DataFrame, answer), ignore_index=True) for answer in answers]
    return pd.concat([pd.DataFrame(rows), *peers], axis=1)


def main():
    with tempfile.TemporaryDirectory() as folder:
        table = all_verdicts(Path(folder))
    test = table[table.half == "test"]
    alarms = test.filter(regex="^(falldown|NannyML|Evidently)").astype(bool)
    fell = test.fall > CONFIG["drift"]["fall"]
    rates = pd.DataFrame(
        {"missed falls": 1 - alarms[fell].mean(), "needless alarms": alarms[~fell].mean()}
    )
    rates["wrong verdicts"] = rates.sum(axis=1)
    best_peer = rates["wrong verdicts"].filter(regex="NannyML|Evidently").min()
    rates["against the best peer"] = rates["wrong verdicts"] / best_peer
    rates["alarms with no shift"] = alarms[test.kind == scenarios.NO_SHIFT].mean()
    print(f"The grid's test half: {fell.sum():,} falls and {(~fell).sum():,} other batches\n")
    print(rates.to_markdown(floatfmt=".3f"))


if __name__ == "__main__":
    main()
