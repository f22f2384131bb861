import shutil
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from accounts.staff.invitations import first_administrator_link
from common.scheduling.sweeps import Queue
from config.management.commands.web import add_address_arguments
from config.supervisor import supervise
from operations.keys.retired import refuse_a_retired_key


class Command(BaseCommand):
    help = "Migrate, then run the API, the Celery workers and beat, restarting any that dies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if _is_listening(host, port):
            raise CommandError(f"Port {port} is in use. Choose another with --port.")
        call_command("migrate", verbosity=0)
        refuse_a_retired_key()
        shutil.rmtree(settings.BROKER_DIR, ignore_errors=True)  # Only stale ticks are left there.
        greeting = self._greeting(f"http://{'localhost' if host == '0.0.0.0' else host}:{port}")

        def greet_once_listening() -> None:
            if greeting and _is_listening(host, port):
                self.stdout.write("\n".join(greeting))
                self.stdout.flush()
                greeting.clear()

        supervise(
            [
                ["web", "--host", host, "--port", str(port)],
                ["worker", Queue.CLOCKS.value],
                ["worker", Queue.CHORES.value],
                ["beat"],
            ],
            on_check=greet_once_listening,
        )

    def _greeting(self, origin: str) -> list[str]:
        lines = [
            "Meldhouse is running. Stop it with Ctrl-C.",
            f"  Play      {origin}/",
            f"  API docs  {origin}/api/docs",
            f"  Admin     {origin}/admin/",
        ]
        if setup := first_administrator_link():
            lines += ["Set up the first administrator. This link works once:", f"  {origin}{setup}"]
        return lines


def _is_listening(host: str, port: int) -> bool:
    # Granian shares a port that is taken instead of failing, so binding would tell us nothing.
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
