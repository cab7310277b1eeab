"""The one script behind every rule: it runs the library function that the rule names."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))

from falldown.studies.pipeline.runner import run_step

if __name__ == "__main__":
    inputs, step, *outputs = sys.argv[1:]
    run_step(json.loads(step), json.loads(inputs), outputs)
