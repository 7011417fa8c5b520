import os
import signal
import subprocess
import sys
import time
from colorsys import rgb_to_hls
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import symbounds as sb
from symbounds.search import worker
from symbounds.search.worker import pool, process

ROOT = str(Path(sb.__file__).parents[1])
LONG = 60
# The power never lets go of the interpreter lock, so no Python thread or handler can run.
STUCK_IN_C = "from symbounds.search import worker; import os; worker.report(os.getpid()); 7**7**11"
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def run_code(code, timeout=LONG, **options):
    return worker.run(exec, code, {}, timeout=timeout, **options)


def is_gone(pid, patience=20):
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def script(folder, code):
    path = folder / "script.py"
    path.write_text(f"import sys\nsys.path.insert(0, {ROOT!r})\n{code}")
    return subprocess.Popen(
        [sys.executable, "-P", path],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_the_worker_is_another_process_and_is_kept():
    first = worker.run(os.getpid, timeout=LONG)
    assert first != os.getpid()
    assert worker.run(os.getpid, timeout=LONG) == first


@pytest.mark.parametrize(("patience", "count"), [(LONG, 1), (0, 2)])
def test_a_warm_worker_is_left_a_short_batch_to_itself(patience, count, monkeypatch):
    process.kill_idle()
    worker.run(os.getpid, timeout=LONG)
    monkeypatch.setattr(pool, "_START_SECONDS", patience)
    assert len(set(worker.run_all(os.getpid, [()] * 4, LONG, jobs=2))) == count


class Unloadable:
    def __reduce__(self):
        return int, ("no number",)


@pytest.mark.parametrize(("early", "loaded"), [(rgb_to_hls, {"colorsys"}), (Unloadable(), set())])
def test_the_first_task_goes_to_the_worker_that_was_warmed_up(early, loaded):
    process.kill_idle()
    worker.warm_up(early)
    worker.warm_up(pytest.approx)
    modules = worker.run(eval, "set(__import__('sys').modules)", timeout=LONG)
    assert modules & {"colorsys", "pytest"} == loaded


def test_hashes_and_threads_are_fixed():
    assert worker.run(os.getenv, "PYTHONHASHSEED", timeout=LONG) == "0"
    assert worker.run(os.getenv, "OPENBLAS_NUM_THREADS", timeout=LONG) == "1"


def test_c_code_is_stopped_and_the_next_call_works():
    pids = []
    with pytest.raises(worker.Stopped, match=r"time limit of 0\.5 s") as caught:
        run_code(STUCK_IN_C, 0.5, on_report=pids.append)
    assert caught.value.timed_out
    assert is_gone(pids[0])
    assert worker.run(abs, -2, timeout=LONG) == 2


def test_start_up_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text(
        "import time\nfrom symbounds.search.worker import serve\n"
        "time.sleep(2 * serve.in_worker())\ndef answer(): return 42\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    process.kill_idle()
    assert worker.run(__import__("slow_to_import").answer, timeout=1) == 42


def test_the_memory_limit(monkeypatch):
    monkeypatch.setenv("SYMBOUNDS_MEMORY_MB", "200")
    with pytest.raises(worker.Stopped, match="memory limit of 200 MB"):
        run_code("import time; kept = b'x' * (300 << 20); time.sleep(50)")
    monkeypatch.setenv("SYMBOUNDS_MEMORY_MB", "lots")
    with pytest.raises(sb.InputError, match="SYMBOUNDS_MEMORY_MB"):
        worker.run(abs, 1, timeout=LONG)


@posix
def test_a_crash_costs_one_result():
    tasks = [("1", {}), ("import os; os.kill(os.getpid(), 9)", {}), ("import os; os._exit(4)", {})]
    fine, killed, exited, after = worker.run_all(exec, [*tasks, ("1", {})], LONG, jobs=1)
    assert fine is None and after is None
    assert "SIGKILL" in killed.reason
    assert "exit status 4" in exited.reason


def test_a_worker_that_died_while_idle_is_replaced():
    pid = worker.run(os.getpid, timeout=LONG)
    psutil.Process(pid).kill()
    assert is_gone(pid)
    assert worker.run(os.getpid, timeout=LONG) != pid


def test_stray_output_and_input_leave_the_channel_alone():
    run_code(
        "import os, sys; print('x' * 99999); os.write(1, b'junk'); assert not sys.stdin.read()"
    )
    assert worker.run(bytes, 5_000_000, timeout=LONG) == bytes(5_000_000)


def test_input_errors_cross_intact():
    with pytest.raises(sb.AmbiguousInput) as here:
        sb.parse("1/2n")
    with pytest.raises(sb.AmbiguousInput) as there:
        worker.run(sb.parse, "1/2n", timeout=LONG)
    assert (str(there.value), there.value.readings) == (str(here.value), here.value.readings)


def test_other_errors_carry_the_workers_traceback():
    with pytest.raises(ZeroDivisionError) as caught:
        run_code("1/0")
    assert "In the worker" in caught.value.__notes__[0]
    with pytest.raises(RuntimeError, match="Local: odd"):
        run_code("def f():\n class Local(Exception): pass\n raise Local('odd')\nf()")


def test_a_call_inside_a_worker_runs_inline():
    heard = []
    run_code(
        "import os; from symbounds.search import worker\n"
        "inner = []\n"
        "worker.run(worker.report, 'inner', timeout=1, on_report=inner.append)\n"
        "worker.report((worker.run(os.getpid, timeout=1) == os.getpid(), inner))",
        on_report=heard.append,
    )
    assert heard == [(True, ["inner"])]


def test_only_a_renewing_report_moves_the_deadline():
    code = "import time; from symbounds.search.worker import report\n"
    run_code(code + "report(0, renew=60); time.sleep(1.3)", 0.5)
    with pytest.raises(worker.Stopped, match="time limit"):
        run_code(code + "while True: report(0)", 0.3)


def test_a_slow_listener_does_not_cost_the_result():
    code = "from symbounds.search.worker import report; report(0)"
    assert run_code(code, 0.5, on_report=lambda _: time.sleep(1.3)) is None


def test_run_all_keeps_the_order_and_reports_progress():
    ended, heard = [], []
    report = "__import__('symbounds.search.worker').search.worker.report({})"
    code = "(__import__('time').sleep({}), " + report + ", {})[2]"
    outcomes = worker.run_all(
        eval,
        [(code.format(pause, k, k), {}) for k, pause in enumerate([0.3, 0, 0.1, 0])],
        LONG,
        jobs=2,
        progress=lambda *pair: ended.append(pair),
        on_report=lambda *pair: heard.append(pair),
    )
    assert outcomes == [0, 1, 2, 3]
    assert sorted(ended) == sorted(heard) == [(k, k) for k in range(4)]
    with pytest.raises(sb.InputError, match="jobs"):
        worker.run_all(abs, [(1,)], LONG, jobs=0)


def test_threads_each_get_their_own_answers():
    with ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(lambda k: worker.run(abs, -k, timeout=LONG), range(200)))
    assert answers == list(range(200))


def test_a_worker_outlives_the_thread_that_started_it():
    process.kill_idle()
    with ThreadPoolExecutor(1) as threads:
        pid = threads.submit(worker.run, os.getpid, timeout=LONG).result()
    time.sleep(0.1)
    assert worker.run(os.getpid, timeout=LONG) == pid


@posix
def test_a_script_with_no_guard_that_forks_in_a_folder_of_lookalikes(tmp_path):
    for name in ("symbounds", "pickle", "fractions"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    child = script(
        tmp_path,
        """
import os, symbounds
from symbounds.search import worker
before = worker.run(os.getpid, timeout=60)
if not os.fork():
    print(worker.run(os.getpid, timeout=60) != before)
    sys.exit()
os.wait()
print(worker.run(os.getpid, timeout=60) == before, worker.run(symbounds.parse, "x", timeout=60))
print(worker.run(eval, "__import__('symbounds').__file__", timeout=60) == symbounds.__file__)
""",
    )
    assert child.communicate(timeout=LONG) == ("True\nTrue x\nTrue\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the deadline ends such a worker")
@pytest.mark.parametrize("blow", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_its_parent(tmp_path, blow):
    parent = script(
        tmp_path,
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from symbounds.search import worker\n"
        f"worker.run(exec, {STUCK_IN_C!r}, timeout=100, on_report=lambda p: print(p, flush=True))",
    )
    pid = int(parent.stdout.readline())
    time.sleep(0.2)
    parent.send_signal(getattr(signal, blow))
    parent.communicate(timeout=LONG)
    assert is_gone(pid)


def test_an_interrupt_kills_the_worker_at_once():
    pids = []

    def interrupt(pid):
        pids.append(pid)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_code(STUCK_IN_C, on_report=interrupt)
    assert is_gone(pids[0])
