"""Sets up a run's installation from the inside, where accounts need no password to be hashed."""

import json
from datetime import timedelta

from django.core.management import call_command
from django.db import transaction

from accounts import players
from accounts.auth import tokens
from accounts.service_keys import services as service_keys
from economy.models import Policy
from economy.safeguards import LARGEST_AMOUNT
from economy.shop.models import Item
from games.ladders.models import Ladder
from harness.faults import gifts, plan, shopping


def stage(player_count: int, turn_seconds: int) -> None:
    """Prints a backend's key, the director's token and then the players'."""
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        Ladder.objects.update(turn_seconds=turn_seconds)
        Policy.objects.create(
            welcome_grant=plan.WELCOME_GRANT,
            daily_reward=plan.DAILY_REWARD,
            ranked_win_reward=plan.WIN_REWARD,
            summon_price=plan.SUMMON_PRICE,
            approval_threshold=LARGEST_AMOUNT,  # No gift waits for a second person.
        )
        Item.objects.bulk_create(
            Item(slug=slug, name=slug, slot="avatar", price=0, for_sale=False)
            for slug in gifts.ITEMS
        )
        Item.objects.bulk_create(
            Item(slug=slug, name=slug, slot="table", price=shopping.PRICE)
            for slug in shopping.ITEMS
        )
        names = ["director", *(f"player-{number}" for number in range(player_count))]
        accounts = [players.register(name=name, password=None) for name in names]
        players.make_administrator(accounts[0])
        issued = [
            tokens.issue_access_token(one, lifetime=timedelta(days=1), staff_rights=one.is_staff)
            for one in accounts
        ]
        _, key = service_keys.issue(name="backend", scopes=["feed"], actor_id=None)
    print(json.dumps([key, *issued]))
