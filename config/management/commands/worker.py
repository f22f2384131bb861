import os
import socket
import sys
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management import BaseCommand

from common.scheduling.sweeps import Queue
from config.celery import app
from config.supervisor import die_with_supervisor
from operations.keys.retired import refuse_a_retired_key

# The clocks have one sweep: a thread runs it, and another takes the ticks that come meanwhile.
THREADS = {Queue.CLOCKS: 2, Queue.CHORES: 6, Queue.REVIEWS: 1}
# On a busy core, a player's move goes before a CPU's thinking. At 6 the CPUs' replies fall behind.
CHORES_NICENESS = 3


class Command(BaseCommand):
    help = "Run a Celery worker: `clocks` for deadlines, `chores` for all the rest, or `reviews`."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue", choices=[queue.value for queue in Queue])
        parser.add_argument(
            "--without-reviews", action="store_true", help="Leave reviews to `worker reviews`."
        )

    def handle(self, *args: Any, queue: str, without_reviews: bool, **options: Any) -> None:
        if queue == Queue.CHORES:
            os.nice(CHORES_NICENESS)
        die_with_supervisor()
        refuse_a_retired_key()
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        # Celery's warning about root is for brokers that carry pickles. Ours carries only JSON.
        warnings.simplefilter("ignore", SecurityWarning)
        # A review runs in a process of its own, so this worker only waits for it.
        also = [Queue.REVIEWS.value] if queue == Queue.CHORES and not without_reviews else []
        worker = app.Worker(
            queues=[queue, *also],
            hostname=f"{queue}@{socket.gethostname()}",
            pool_cls="threads",
            concurrency=THREADS[Queue(queue)],
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
        sys.exit(worker.exitcode)
