from argparse import ArgumentParser
from typing import Any

from accounts.service_keys import services
from accounts.service_keys.scopes import KeyScope
from common.commands import Command as BaseCommand


class Command(BaseCommand):
    help = "Make a service key, and print it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="of the system that will hold it")
        parser.add_argument("scopes", nargs="+", choices=KeyScope.values)
        parser.add_argument("--days", type=int, default=services.USUAL_DAYS, help="that it lasts")
        parser.add_argument("--daily-budget", type=int, default=0, help="in calicoins, for `grant`")

    def handle(self, *args: Any, **options: Any) -> None:
        terms = {name: options[name] for name in ("name", "scopes", "days", "daily_budget")}
        _, secret = services.issue(**terms, actor_id=None)
        self.stdout.write(secret)
