"""`falldown reproduce`."""

from argparse import Namespace
from pathlib import Path

from snakemake import cli as snakemake

from falldown.cli.status import ERROR, FINE
from falldown.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the workflow inside the package. In a checkout it is the other way round.
WORKFLOW = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[2]


def run(options: Namespace) -> int:
    directory = Path(options.directory)
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{directory}: cannot be made: {error.strerror}") from None
    arguments = [
        f"--snakefile={WORKFLOW / 'Snakefile'}",
        f"--directory={directory.resolve()}",
        *map(_bundled, options.rest),
    ]
    # In this very process, so that Ctrl-C and SIGTERM reach Snakemake and it can tidy up.
    try:
        snakemake.main(arguments)
    except SystemExit as ending:
        return ERROR if ending.code else FINE
    return FINE


def _bundled(argument: str) -> str:
    """Let config/quick.yaml and profiles/slurm mean ours, where the user has no such file."""
    option, equals, path = argument.rpartition("=")
    ours = path.startswith(("config/", "profiles/")) and (WORKFLOW / path).exists()
    return f"{option}{equals}{WORKFLOW / path}" if ours and not Path(path).exists() else argument
