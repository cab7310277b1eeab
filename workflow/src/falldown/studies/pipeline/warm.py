"""A warm process, which has imported the libraries once and copies itself for each job.

Importing scikit-learn takes a second, which is longer than many jobs take for their work. So a
job's command hands its arguments to the warm process, and waits. If there is none, as on a cluster
or in a run's first moments, the command does the work itself. The results are the same.
"""

import atexit
import gc
import json
import os
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from threading import Thread

Job = Callable[[list[str]], None]

ADDRESS = "FALLDOWN_WARM_PROCESS"  # the environment variable that tells jobs where it listens
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
MODULES = (
    "pandas",
    "pyarrow.parquet",
    "sklearn.ensemble",
    "sklearn.linear_model",
    "matplotlib.figure",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
    "falldown.reference.reference",
    "falldown.studies.pipeline.runner",
)
DONE, FAILED = b"done", b"failed"


def start(script: str) -> None:
    """Start one through `script`, for as long as the caller runs."""
    if sys.platform != "linux":  # the libraries of macOS do not survive being copied
        return
    import subprocess  # which a job's command has no time for
    import tempfile

    folder = tempfile.TemporaryDirectory()  # only its owner can reach a socket in it
    os.environ[ADDRESS] = f"{folder.name}/socket"
    process = subprocess.Popen(
        [sys.executable, script, "--warm"],
        env=os.environ | ONE_THREAD,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,  # what fails here fails in a job too, which has a log
    )
    atexit.register(folder.cleanup)
    atexit.register(process.communicate)  # which closes its input, and waits for it to end


def serve(job: Job) -> None:
    """Be the warm process."""
    from multiprocessing import get_context

    _end_with(sys.stdin.fileno())
    gc.disable()
    for module in MODULES:
        import_module(module)
    gc.freeze()
    gc.enable()
    listener = socket.create_server(os.environ[ADDRESS], family=socket.AF_UNIX)
    while True:
        with listener.accept()[0] as command:
            get_context("fork").Process(target=_work_for, args=(command, job)).start()


def _work_for(command: socket.socket, job: Job) -> None:
    """Take on the command's log, folder and environment, and run its job."""
    for stream, theirs in enumerate(socket.recv_fds(command, 1, 2)[1], start=1):
        os.dup2(theirs, stream)
    arguments, folder, environment = json.loads(command.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    _end_with(command.fileno())
    print("Running in a copy of the warm process", file=sys.stderr)
    outcome = FAILED
    try:
        job(arguments)
        outcome = DONE
    finally:
        command.sendall(outcome)


def _end_with(descriptor: int) -> None:
    """End this process as soon as the one at the other end of a pipe or socket does."""
    from multiprocessing import active_children

    def watch() -> None:
        os.read(descriptor, 1)
        active_children()  # clears away the copies that have ended
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def run(job: Job, arguments: list[str]) -> None:
    """Run a job: in a copy of the warm process, or else here."""
    with socket.socket(socket.AF_UNIX) as warm:
        # The libraries fix their number of threads when they are imported.
        suits = ADDRESS in os.environ and ONE_THREAD.items() <= os.environ.items()
        if not suits or warm.connect_ex(os.environ[ADDRESS]):
            return job(arguments)
        socket.send_fds(warm, [b" "], [1, 2])
        warm.sendall(json.dumps([arguments, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
        outcome = warm.makefile("rb").read()
    if outcome != DONE:
        sys.exit(1 if outcome else "falldown: the job was killed, perhaps for lack of memory")
