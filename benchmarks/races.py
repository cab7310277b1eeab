"""What the benchmarks share: scores to work on, the timing, and the table of ratios."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

RNG = np.random.default_rng(0)
LEAF_SCORES, LEAF_SHARES = RNG.random(64), RNG.dirichlet(np.ones(64))
KINDS = {
    "tree": lambda size: RNG.choice(LEAF_SCORES, size, p=LEAF_SHARES),
    "continuous": lambda size: RNG.beta(2, 5, size),
}


def timed(work, repeats=5, clock=time.process_time):
    """The best time of several, and the result. CPU time leaves out child processes."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = work()
        seconds.append(clock() - start)
    return min(seconds), result


def race(ours, theirs, agree, repeats=5, clock=time.process_time):
    """Both times. `agree` raises unless the results are equal."""
    our_time, our_result = timed(ours, clock=clock)
    their_time, their_result = timed(theirs, repeats, clock)
    agree(our_result, their_result)
    return our_time, their_time


def milliseconds(seconds):
    return f"{1000 * seconds:,.{2 if seconds < 0.1 else 0}f}"


def print_table(rows, headings):
    print(tabulate(rows, headings, tablefmt="pipe", disable_numparse=True))
    print(f"\n{os.cpu_count()} cores, Python {sys.version.split()[0]}, NumPy {np.__version__}")


def run_races(contests, description):
    """`contests(scale, folder)` yields each one's work, peer, goal, function and arguments."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the sizes")
    parser.add_argument("--without-peers", action="store_true", help="none that needs installing")
    options = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for work, peer, goal, contest, *arguments in contests(options.scale, Path(folder)):
            if options.without_peers and peer.startswith(("NannyML", "Evidently", "Polars")):
                continue
            ours, theirs = contest(*arguments)
            times, ratio = map(milliseconds, (ours, theirs)), theirs / ours
            met = "yes" if ratio >= goal else "no"
            rows.append([work, peer, *times, f"{ratio:,.1f}", f"{goal:.3g}", met])
    print_table(rows, ["Work", "Peer", "Ours, ms", "Peer, ms", "Ratio", "Goal", "Met"])
