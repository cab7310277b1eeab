"""A warm process, which has imported the libraries once and copies itself for each job.

Importing scikit-learn takes a second, which is longer than many jobs take for their work. So a
job's command hands its arguments to the warm process, and waits. If there is none, as on a cluster
or in a run's first moments, the command does the work itself. The results are the same.
"""

import atexit
import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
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
STREAMS = [0, 1, 2]  # standard input, output and error
DONE, FAILED = b"done", b"failed"


def start(script: str) -> None:
    """Start one through `script`, for as long as the caller runs."""
    if sys.platform != "linux":  # the libraries of macOS do not survive being copied
        return
    import subprocess  # which a job's command has no time for
    import tempfile

    folder = tempfile.TemporaryDirectory(prefix="falldown-")  # which only its owner can enter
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
    """Be the warm process. This returns only in a copy, once that has done its job."""
    _end_with(sys.stdin.fileno())
    atexit.register(_end_at_once)  # which runs after all that is registered later
    gc.disable()
    for module in MODULES:
        import_module(module)
    gc.freeze()
    gc.enable()
    # Copies that have ended are thus cleared away, and Ctrl-C leaves this process to outlive them.
    usual = {kind: signal.signal(kind, signal.SIG_IGN) for kind in (signal.SIGCHLD, signal.SIGINT)}
    with socket.create_server(os.environ[ADDRESS], family=socket.AF_UNIX) as listener:
        command, _ = listener.accept()
        while os.fork():  # which is 0 in the copy
            command.close()
            command, _ = listener.accept()
    for kind, handler in usual.items():
        signal.signal(kind, handler)
    _work_for(command, job)


def _work_for(command: socket.socket, job: Job) -> None:
    """Take on the command's streams, folder and environment, and run its job."""
    for stream, theirs in enumerate(socket.recv_fds(command, 1, len(STREAMS))[1]):
        os.dup2(theirs, stream)
    arguments, folder, environment = json.loads(command.makefile().readline())
    os.chdir(folder)
    os.environ.update(environment)
    line = command.detach()  # it stays open until this process ends, and the command waits for that
    _end_with(line)
    print("Running in a copy of the warm process", file=sys.stderr)
    outcome = FAILED
    try:
        job(arguments)
        outcome = DONE
    finally:
        os.write(line, outcome)


def _end_at_once() -> None:
    """Python would go on to take every module apart, which takes longer than some jobs."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _end_with(descriptor: int) -> None:
    """End this process as soon as the one at the other end of a pipe or socket does."""

    def watch() -> None:
        with suppress(OSError):
            os.read(descriptor, 1)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def run(job: Job, arguments: list[str]) -> None:
    """Run a job: in a copy of the warm process, or else here."""
    warm, outcome = _connection(), b""
    if warm is None:
        return job(arguments)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the copy, which must tidy up
    with warm, suppress(ConnectionError):
        socket.send_fds(warm, [b" "], STREAMS)
        warm.sendall(json.dumps([arguments, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
        outcome = warm.makefile("rb").read()
    if outcome != DONE:
        sys.exit(1 if outcome else "falldown: the job was killed, perhaps for lack of memory")


def _connection() -> socket.socket | None:
    # The libraries fix their number of threads when they are imported.
    if ADDRESS not in os.environ or not ONE_THREAD.items() <= os.environ.items():
        return None
    warm = socket.socket(socket.AF_UNIX)
    try:
        warm.connect(os.environ[ADDRESS])
    except OSError:  # it is not ready, or could not start
        warm.close()
        return None
    return warm
