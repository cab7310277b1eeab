"""The one script behind every rule: it runs the library function that the rule names."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(snakemake.scriptdir).parent / "src"))

from falldown.pipeline.runner import run_step

run_step(
    snakemake.params.step, dict(snakemake.input.items()), list(snakemake.output), snakemake.log[0]
)
