"""Works a review out in a process of its own, which has the lowest priority and no database.

So it cannot hold the interpreter's lock, or a lock of the database, while it waits for a core. Its
memory goes when it ends. It reads a record, and writes a line for each step of its progress and
then a line of findings.
"""

import os
import resource
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryFile

import msgspec

from games.review import Findings
from games.rules import Record

REPORT_SECONDS = 1
MOST_CPU_SECONDS = 300


def review_apart(record: Record, report: Callable[[float], None]) -> Findings:
    """`report` is told the share done every second, even if that has not changed."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with TemporaryFile() as given:
        given.write(msgspec.json.encode(record))
        given.seek(0)
        child = subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE, env=environment)
    with child:
        try:
            os.setpriority(os.PRIO_PROCESS, child.pid, 19)
            output = _output_of(child, report)
        finally:
            child.kill()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return msgspec.json.decode(output.rpartition(b"\n")[2], type=Findings)


def _output_of(child: "subprocess.Popen[bytes]", report: Callable[[float], None]) -> bytes:
    shares = [b"0"]
    while True:
        try:
            return child.communicate(timeout=REPORT_SECONDS)[0]
        except subprocess.TimeoutExpired as unfinished:
            shares = (unfinished.output or b"").split(b"\n")[:-1] or shares
            report(float(shares[-1]))


def _main() -> None:
    from games.review.reviewing import review_game  # It loads NumPy, which the worker does without.

    def write(line: bytes) -> None:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()  # This also ends a process whose worker has been killed.

    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    record = msgspec.json.decode(sys.stdin.buffer.read(), type=Record)
    write(msgspec.json.encode(review_game(record, lambda share: write(b"%.2f\n" % share))))


if __name__ == "__main__":
    _main()
