"""A job in a copy of the warm process behaves as one in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from falldown.studies.pipeline import warm

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it runs only on Linux")

SCRIPT = """
import os, sys
from falldown.studies.pipeline import warm

def job(arguments):
    exec(arguments[0])

warm.MODULES = ("colorsys",)
if sys.argv[1] == "--start":
    warm.start(__file__)
    print(os.environ[warm.ADDRESS], flush=True)
    sys.stdin.read()
elif sys.argv[1] == "--warm":
    warm.serve(job)
else:
    warm.run(job, sys.argv[1:])
"""
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
IS_WARM = "print('colorsys' in sys.modules)"


def soon(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(pid):
    try:
        return " Z " in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return True


class Workflow:
    def __init__(self, script):
        self.command = [sys.executable, script]
        self.process = subprocess.Popen([*self.command, "--start"], stdin=subprocess.PIPE, **PIPES)
        self.address = self.process.stdout.readline().strip()
        assert soon(lambda: self.job(IS_WARM)[1] == "True\n")

    def start(self, code, cwd=None, **variables):
        environment = os.environ | warm.ONE_THREAD | {warm.ADDRESS: self.address} | variables
        return subprocess.Popen([*self.command, code], cwd=cwd, env=environment, **PIPES)

    def job(self, code, **options):
        process = self.start(code, **options)
        out, err = process.communicate()
        return process.returncode, out, err


@pytest.fixture
def workflow(tmp_path):
    (tmp_path / "step.py").write_text(SCRIPT)
    running = Workflow(tmp_path / "step.py")
    yield running
    if running.process.returncode is None:
        running.process.communicate()


def test_a_job_has_its_commands_folder_and_environment_and_leaves_no_trace(workflow, tmp_path):
    code = "print(os.getcwd(), os.environ.get('WORD'), hasattr(os, 'trace')); os.trace = 1"
    assert workflow.job(code, cwd=tmp_path, WORD="żółw")[:2] == (0, f"{tmp_path} żółw False\n")
    assert workflow.job(code, cwd="/")[1] == "/ None False\n"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("sys.exit('bad input')", "bad input"),
        ("os.kill(os.getpid(), 9)", "the job was killed"),
    ],
)
def test_a_failure_reaches_the_command_and_spares_later_jobs(workflow, code, message):
    status, _, log = workflow.job(code)
    assert (status, message in log) == (1, True)
    assert workflow.job(IS_WARM)[:2] == (0, "True\n")


def test_a_job_ends_with_its_command(workflow):
    with workflow.start("import time; print(os.getpid(), flush=True); time.sleep(600)") as command:
        copy = int(command.stdout.readline())
        assert copy != command.pid and not has_ended(copy)
        command.kill()
    assert soon(lambda: has_ended(copy))


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_warm_process_ends_with_the_workflow_and_jobs_then_run_alone(workflow, is_killed):
    server = int(workflow.job("print(os.getppid())")[1])
    assert Path(workflow.address).parent.stat().st_mode & 0o077 == 0
    if is_killed:
        workflow.process.kill()
    workflow.process.communicate()
    assert soon(lambda: has_ended(server))
    assert workflow.job(IS_WARM)[:2] == (0, "False\n")


def test_ctrl_c_lets_a_job_tidy_up(workflow):
    code = """import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
try: print(os.getpid(), flush=True); time.sleep(600)
finally: time.sleep(0.3); print('tidy')"""
    command = workflow.start(code)
    copy = int(command.stdout.readline())
    for process in (command.pid, copy):
        os.kill(process, signal.SIGINT)
    assert (command.communicate()[0], command.returncode) == ("tidy\n", 1)


def test_a_job_may_have_worker_processes(workflow):
    code = "from joblib import *; print(Parallel(2)(map(delayed(abs), (-1, 2))))"
    command = workflow.start(code + "; print(os.system('exit 3') >> 8)")
    out, log = command.communicate(timeout=200)  # idle workers would stay for 300 s
    assert (out, "warm" in log) == ("[1, 2]\n3\n", True)


def test_a_job_runs_alone_if_the_address_is_too_long_for_a_socket(workflow, tmp_path):
    assert workflow.job(IS_WARM, **{warm.ADDRESS: str(tmp_path / ("x" * 200))})[:2] == (
        0,
        "False\n",
    )


def test_a_job_with_more_threads_runs_alone(workflow):
    assert workflow.job(IS_WARM, OMP_NUM_THREADS="2")[:2] == (0, "False\n")
