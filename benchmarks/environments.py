"""A virtual environment for each peer, since their pins clash with ours and with each other's."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PACKAGES = {
    "nannyml": ["nannyml==0.13.1", "statsmodels"],  # needs Python 3.12 or older
    "evidently": ["evidently==0.7.23", "pandas<3.1"],
    "polars": ["polars==2.2.0"],
    "ppi": ["ppi-python==0.2.3"],
}
QUIET = dict.fromkeys(
    ("NML_DISABLE_USAGE_LOGGING", "DO_NOT_TRACK", "EVIDENTLY_DISABLE_TELEMETRY"), "1"
)
os.environ.update(QUIET, PYTHONWARNINGS="ignore")


def peer_command(peer: str, *arguments: object) -> list[str]:
    """The command that runs peers/with_PEER.py. The first call installs the peer."""
    folder = HERE / ".peers" / peer
    python = folder / "bin/python"
    if not (folder / ".complete").exists():
        print(f"Installing {peer} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES[peer]], check=True)
        (folder / ".complete").touch()
    return list(map(str, [python, HERE / f"peers/with_{peer}.py", *arguments]))
