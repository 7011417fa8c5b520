"""Run work in persistent subprocesses, under hard limits on time and memory.

Killing a process is the only limit that stops C code. Functions, arguments and results travel
by pickle, so a function must be importable by name.
"""

from symbounds.search.worker.pool import run, run_all
from symbounds.search.worker.process import Stopped, warm_up
from symbounds.search.worker.serve import report

__all__ = ["Stopped", "report", "run", "run_all", "warm_up"]
