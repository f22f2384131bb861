"""Keeps the processes of `meldhouse serve` running, and takes them down with it."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Literal

from django.db import connections

from config import cli

logger = logging.getLogger(__name__)

CHECK_SECONDS = 0.2
STOP_SECONDS = 10
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

StartMethod = Literal["fork", "spawn"]


def quickest_start() -> StartMethod:
    """Readies this process to start a child. A fork imports nothing again, and shares memory.

    It is unsafe on macOS, and beside another thread, whose locks would stay held in the child.
    """
    if sys.platform != "linux" or threading.active_count() > 1:
        return "spawn"
    connections.close_all()
    gc.freeze()  # A collection writes to every object that it walks, which ends the sharing.
    return "fork"


def name_this_process(name: str) -> None:
    """For `ps -A` and `top` on Linux, where a fork keeps its parent's command line."""
    with suppress(OSError):
        Path("/proc/self/comm").write_text(name)


class Child:
    """One `meldhouse` command, in a process group of its own."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.arguments = arguments
        self.name = " ".join(word for word in arguments[:2] if not word.startswith("-"))
        self.process = self._start(quickest_start())

    def _start(self, method: StartMethod) -> BaseProcess:
        context = multiprocessing.get_context(method)
        process: BaseProcess = context.Process(target=_run, args=(self.name, self.arguments))  # type: ignore[attr-defined]
        process.start()
        return process

    def restart_if_dead(self) -> None:
        if (status := self.process.exitcode) is not None:
            logger.error("`%s` ended with %s; restarting it", self.name, status)
            self.kill()
            self.process = self._start("spawn")  # The secret key's file may have changed since.

    def kill(self) -> None:
        assert self.process.pid
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()  # It may not have made its group yet.
        self.process.join()


def _run(name: str, arguments: Sequence[str]) -> None:
    # Not a new session: Linux shares the cores equally among sessions, whatever their niceness.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # Or a terminal might stop it for logging.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    name_this_process(name)
    cli.run([sys.argv[0], *arguments])


def supervise(commands: Sequence[Sequence[str]], *, on_check: Callable[[], None]) -> None:
    stopping = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())

    children = [Child(arguments) for arguments in commands]
    try:
        while not stopping.wait(CHECK_SECONDS):
            for child in children:
                child.restart_if_dead()
            on_check()
    finally:
        for child in children:
            child.process.terminate()
        for child in children:
            child.process.join(STOP_SECONDS)
            child.kill()


def die_with_supervisor() -> None:
    """A supervisor that is killed outright cannot stop us, so a thread watches for that."""

    def watch(supervisor: BaseProcess) -> None:
        supervisor.join()
        os.killpg(0, signal.SIGKILL)

    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=watch, args=[supervisor], daemon=True).start()
