"""Time the command against its peers, from start to exit, asserting equal results.

command.py [--scale FACTOR] [--without-peers]
"""

import json
import subprocess
import sys
import time

import numpy as np
import pyarrow as pa
from numpy.testing import assert_allclose
from pyarrow import csv

from environments import HERE, peer_command
from races import KINDS, race, run_races


def whole_process(rows, peer, folder):
    files = [folder / f"{name}-{rows}.csv" for name in ("reference", "batch")]
    for path, size in zip(files, (min(rows, 100_000), rows), strict=True):
        if not path.exists():
            csv.write_csv(pa.table({"id": np.arange(size), "score": KINDS["tree"](size)}), path)
    ours = [sys.executable, "-m", "falldown", "monitor", *files, "--score=score", "--format=json"]
    script = [sys.executable, HERE / "peers/with_scipy.py", *files]
    theirs = peer_command("evidently", "files", *files) if peer == "Evidently" else script

    def answer(command):
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)[0]

    def agree(our_answer, their_answer):
        for key, value in their_answer.items():
            # Evidently gives only a p-value, from a finite-sample form of the distribution.
            assert_allclose(our_answer[key], value, rtol=1e-6, atol=0.01 if key == "ks_p" else 0)

    return race(
        lambda: answer(ours), lambda: answer(theirs), agree, repeats=3, clock=time.perf_counter
    )


def contests(scale, folder):
    """Each one's work, peer, goal, and function with its arguments."""
    for rows in (100, int(scale * 1e7)):
        for peer, goal in (("pandas and SciPy", 2), ("Evidently", 5)):
            yield f"falldown monitor, {rows:,} rows", peer, goal, whole_process, rows, peer, folder


if __name__ == "__main__":
    run_races(contests, __doc__)
