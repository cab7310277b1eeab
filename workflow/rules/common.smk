import json
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod

ROOT = Path(str(workflow.current_basedir)).resolve().parents[1]
sys.path.insert(0, str(ROOT / "workflow/src"))

from falldown.errors import InputError
from falldown.pipeline.config import load_config, locate
from falldown.pipeline.fingerprint import PACKAGE, describe_step

try:
    config.update(load_config(ROOT, config))
except InputError as error:
    raise WorkflowError(str(error)) from None

ENVIRONMENT = str(ROOT / "environment.yml")
# Not `script:`, which leaves the path of Python unquoted and so fails in "my user's dir".
STEP = "{params.launch:q} {params.step:q} {log:q} {output:q}"
TEMPLATES = PACKAGE / "reporting/templates"
DOWNLOADS = "results/evaluation/downloads"
GAMES = {game["name"]: game for game in config["robocup"]["games"]}
OWN_DATA = {entry["name"]: entry for entry in config["evaluation"]["extra_data_sets"]}
DATA_SETS = [*config["evaluation"]["data_sets"], *OWN_DATA]
if "spectf" in DATA_SETS:
    DATA_SETS.append("spectf2006")


def step(function, **settings):
    """A library function and its settings. A change to either reruns the rule."""
    return describe_step(function, settings)


def launch(wildcards, input):
    """The start of every command: Python, the script, and the inputs by name."""
    in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
    python = "python" if in_conda else sys.executable
    return [
        python,
        str(ROOT / "workflow/scripts/step.py"),
        json.dumps(dict(input.items())),
    ]


def pick(section, keys):
    """Some keys of a section of the config, or of its top level."""
    values = config[section] if section else config
    return {key: values[key] for key in keys.split()}


def bundled(path):
    return str(locate(ROOT, path))


def row_files(games):
    return [
        f"results/monitoring/robocup/rows/{game}/{side}.npz"
        for game in games
        for side in ("left", "right")
    ]


def own_files(wildcards):
    entry = OWN_DATA.get(wildcards.data_set, {})
    return [bundled(entry[key]) for key in ("file", "test_file") if key in entry]


def figures(folder, names):
    """Each figure as PNG, with its caption for `snakemake --report`, and as PDF."""
    files = []
    for name in names.split():
        caption = str(ROOT / f"workflow/report/captions/{name}.rst")
        png = f"results/{folder}/{name}.png"
        files.append(report(png, caption=caption, category=folder.split("/")[0]))
        files.append(f"results/{folder}/{name}.pdf")
    return files


def printed(folder, names):
    """Each table as Markdown and as LaTeX."""
    return [
        f"results/{folder}/{name}.{kind}"
        for name in names.split()
        for kind in ("md", "tex")
    ]
