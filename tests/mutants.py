"""Break the studies on purpose, one edit at a time, and show that their tests notice.

./run python tests/mutants.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import copytree

ROOT = Path(__file__).resolve().parents[1]
# A file under studies/, some of its text, and a mistake to put in its place.
EDITS = [
    ("evaluation/definitions.py", "cauc.tree > cauc.stump", "cauc.tree < cauc.stump"),
    ("evaluation/definitions.py", "cauc.forest > cauc.tree", "cauc.forest < cauc.tree"),
    ("evaluation/definitions.py", "nlargest(2)", "nsmallest(2)"),
    ("evaluation/coverage.py", "interval.low <= missed - false <= interval.high", "True"),
    ("evaluation/measures.py", "a.accuracy - b.accuracy", "b.accuracy - a.accuracy"),
    ("drift/summary.py", "confident_roc(cases.fell, values)", "confident_roc(cases.fell, -values)"),
    ("drift/summary.py", "choice_wrong.idxmin()", "choice_wrong.idxmax()"),
    ("drift/stretches.py", "usual - accuracy(scores, labels)", "accuracy(scores, labels) - usual"),
    ("drift/grid.py", "before.accuracy - after.accuracy", "after.accuracy - before.accuracy"),
    ("drift/calibration.py", "moved * shift", "0 * shift"),
    ("monitoring/blind_spots.py", "on_scores.ks_p <= alpha", "on_scores.ks_p > alpha"),
    ("monitoring/blind_spots.py", "least_p <= alpha", "least_p > alpha"),
    ("monitoring/cell_analysis.py", "flagged & ~fallen", "flagged & fallen"),
    ("monitoring/cross_application.py", "team == test.team", "team != test.team"),
    ("monitoring/synthetic.py", "*sets[0]", "*sets[-1]"),
]


def is_noticed(file, old, new):
    with tempfile.TemporaryDirectory() as folder:
        path = copytree(ROOT / "workflow/src/falldown", Path(folder, "falldown")) / "studies" / file
        path.write_text(path.read_text().replace(old, new))
        tests = ROOT / f"tests/studies/test_{file.split('/')[0]}_study.py"
        command = [sys.executable, "-m", "pytest", "--exitfirst", "--numprocesses=0", tests]
        environment = os.environ | {"PYTHONPATH": folder}
        return subprocess.run(command, env=environment, capture_output=True).returncode == 1


if __name__ == "__main__":
    noticed = []
    for edit in EDITS:
        noticed.append(is_noticed(*edit))
        print("noticed" if noticed[-1] else "MISSED ", "{}: {} -> {}".format(*edit))
    sys.exit(not all(noticed))
