"""What happens on which day. Besides ordinary play, it leaves staff some of each kind of work."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from accounts import players
from accounts.models import Player
from accounts.sanctions import services as sanctions
from accounts.service_keys import services as service_keys
from accounts.staff import members
from common import clock
from common.models import Pulse
from common.refusals import Conflict
from common.uptime import heartbeat
from economy import adjustments, books, flows, ledger
from economy.shop.models import Item
from games.fairplay import reports
from games.fairplay.evidence import examination
from games.fairplay.models import Report
from games.fairplay.screening.screenings import LONGEST_WAIT_FOR_REWARDS
from games.ladders.boards import rewards, seasons
from games.ladders.models import Season
from games.ladders.queueing import quick_play
from games.ladders.selectors import ladder_named
from games.play.models import Game
from games.tournaments.services import directing
from operations.demo import cheats, live_operations, shopping, trade
from operations.demo.friendships import make_friends
from operations.demo.plans import NAMES, RING, RUDE_NAME, Plan
from operations.demo.simulator import Simulator
from operations.demo.town import Town
from operations.overview import notes, roll_ups
from operations.reports import roll_ups as report_roll_ups

# The last day's play must be over by now, however its games go.
LONGEST_DAY = timedelta(hours=4)
RING_DAYS = 3
RING_GAMES_A_DAY = 3
ENTRY_FEE = 50
HOUSE_CUT = 10


class Made(NamedTuple):
    players: int
    games: int
    administrator: str
    password: str


@transaction.atomic
def play(plan: Plan, report: Callable[[str, float], None]) -> Made:
    """One transaction: stopping it leaves nothing, and no worker meets its back-dated clocks."""
    if _people().exists() or Game.objects.exists():
        detail = "This database already has players. Give the demo an empty MELDHOUSE_DATA_DIR."
        raise Conflict("not_empty", detail)

    password = secrets.token_urlsafe(12)
    first_day = clock.now() - LONGEST_DAY - timedelta(days=plan.days - 1)
    try:
        clock.move_to(first_day)
        story = Story(plan, Simulator(Random(7)), password)
        for day in range(plan.days):
            report(f"Day {day + 1} of {plan.days}", day)
            clock.move_to(first_day + timedelta(days=day))
            story.live_through(day)
    finally:
        clock.move_to(None)
    report("Today", plan.days)
    story.leave_games_in_progress()
    story.do_the_paperwork()
    report("Done", plan.days + 1)
    return Made(_people().count(), Game.objects.count(), story.administrator.name, password)


def _people() -> QuerySet[Player]:
    return Player.objects.filter(is_staff=False, service_key=None)


class Story:
    def __init__(self, plan: Plan, simulator: Simulator, password: str) -> None:
        self.plan, self.simulator, self.rng = plan, simulator, simulator.rng
        self.administrator = _appoint("administrator", password)
        self.moderator, self.support = _appoint("moderator"), _appoint("support")
        self.economist = _appoint("economist")
        self.town = Town(simulator, director=_appoint("director"))
        self.ring: list[Player] = []
        self.shopping_rng = Random(11)
        shopping.offer_a_season_prize()
        trade.open_the_store()
        # They began when the database was made, which is still to come.
        Season.objects.filter(number=1).update(starts_at=clock.now())

    def live_through(self, day: int) -> None:
        plan, town, days_left = self.plan, self.town, self.plan.days - 1 - day
        arrived = round(plan.players * (0.6 + 0.4 * day / (plan.days - 1)))
        town.regulars += map(town.welcome, NAMES[len(town.regulars) : arrived])
        if days_left == max(2, plan.days // 3):
            live_operations.hold_a_festival(self.economist, claimants=town.regulars[::2])
        town.claim_daily_rewards()
        trade.do_business(day, town.regulars)
        shopping.go_shopping(town.regulars, self.shopping_rng)
        self._play_ranked(busyness=(0.7 + 0.6 * day / plan.days) * self.rng.uniform(0.8, 1.2))
        hosts = self.rng.sample(town.regulars, self.rng.randint(1, 3))
        self.simulator.play([town.friendly(host, None) for host in hosts])
        if days_left == 1:
            cheats.cheat(town)
        if days_left < RING_DAYS:
            self._collude()
        if days_left == plan.days // 3:
            self._end_a_season()
            entrants = self._able_to_pay(town.regulars)[: plan.swiss_entrants]
            terms = {"rounds": 3, "entry_fee": ENTRY_FEE, "prize_shares": [60, 30, 10]}
            town.hold(town.announce("Weekly Swiss", entrants, house_cut=HOUSE_CUT, **terms))
        if days_left == 0:
            terms = {"format": "single_elimination", "entry_fee": 4 * ENTRY_FEE}
            cup = town.announce("Night Owl Cup", self.ring, **terms)
            town.hold(cup, quitters=[player.id for player in self.ring[1:]])

    def leave_games_in_progress(self) -> None:
        town = self.town
        self.simulator.stop_the_clock()
        people = self.rng.sample(town.regulars, 20)
        coming = town.announce("Rivals Open", people[:5], ruleset="rivals")
        prize = Item.objects.get(slug="gilded")
        directing.add_prize_item(self.economist, coming.id, prize, 1, "To draw a crowd.")
        stakes = {"format": "single_elimination", "entry_fee": ENTRY_FEE, "house_cut": HOUSE_CUT}
        town.announce("Heads-up for 50", [], starts_when_full=True, reopens=True, **stakes)
        arena = town.announce("Hourly Arena", people[:4], format="arena", join_seconds=600)
        directing.start(town.director, arena.id)
        town.play_round(arena)
        running = town.announce("Lunchtime Swiss", people[5:13], rounds=3, turn_seconds=600)
        directing.start(town.director, running.id)
        pairs = zip(people[14::2], people[15::2], strict=True)
        turns = (600, 600, 86_400)
        friendlies = [
            town.friendly(*pair, turn_seconds=turn) for pair, turn in zip(pairs, turns, strict=True)
        ]
        quick_play.seat_all([people[13].id], quick_play.Wish("classic", 2, 86_400, None))
        self.simulator.play(friendlies, requests=12)
        town.play_round(running, requests=12)
        heartbeat.record_pulse(Pulse.Part.API)

    def do_the_paperwork(self) -> None:
        make_friends(self.town.regulars, self.rng)
        service_keys.issue(
            name="analytics", scopes=["feed", "read"], actor_id=self.administrator.id
        )
        witness, staller, unlucky, lucky = self.town.regulars[:4]
        rude = players.register(name=RUDE_NAME, password=None)
        owl = self.ring[0]
        ring_game = owl.seats.filter(game__mode="ranked").latest("game").game_id
        for category, accused, game_id, text in [
            (Report.Category.COLLUSION, owl, ring_game, "Two of them resigned, one after another."),
            (Report.Category.NAME, rude, None, ""),
        ]:
            reports.file_report(
                witness.id, player_id=accused.id, game_id=game_id, category=category, text=text
            )
        sanctions.impose(
            staff=self.moderator,
            player=staller,
            scope="ranked",
            reason="You let your clock run down to annoy opponents.",
            length=timedelta(days=3),
        )
        for player, amount, reason in [
            (unlucky, 100, "A summon was lost when their app crashed."),
            (lucky, 150_000, "First prize in the card-back design contest."),
        ]:
            adjustments.adjust(staff=self.support, player=player, amount=amount, reason=reason)
        notes.add_note(staff=self.support, player=unlucky, text="Wrote in about missing coins.")
        live_operations.plan_ahead(self.economist, self.support, unlucky)

        examination.examine_new_games()
        examination.examine_prizes()
        cheats.call_off_screenings()
        roll_ups.refresh()
        report_roll_ups.refresh()
        flows.roll_up()
        books.check_books()

    def _play_ranked(self, busyness: float) -> None:
        regulars = self.town.regulars
        for slug, usual in self.plan.tables_a_day.items():
            seats, tables = ladder_named(slug).seats, round(usual * busyness)
            while sitting := min(tables, len(regulars) // seats):
                self.simulator.play(
                    self.town.queue(slug, self.rng.sample(regulars, sitting * seats))
                )
                tables -= sitting

    def _collude(self) -> None:
        """Three accounts queue together when it is quiet, and two of them give up."""
        self.ring = self.ring or list(map(self.town.welcome, RING))
        for stranger in self.rng.sample(self.town.regulars, RING_GAMES_A_DAY):
            games = self.town.queue("classic-4", [*self.ring, stranger])
            self.simulator.play(games, quitters=[player.id for player in self.ring[1:]])

    def _end_a_season(self) -> None:
        season = Season.objects.get(ladder__slug="classic", status=Season.Status.RUNNING)
        seasons.close_early(season, actor_id=self.administrator.id, reason="The trial is over.")
        self.simulator.wait(LONGEST_WAIT_FOR_REWARDS.total_seconds())
        rewards.pay_due_rewards()

    def _able_to_pay(self, people: list[Player]) -> list[Player]:
        return [player for player in people if ledger.balance_of(player.id) >= ENTRY_FEE]


def _appoint(role: str, password: str | None = None) -> Player:
    player = players.register(name=f"demo-{role}", password=password, for_staff=True)
    members.set_roles(player, [role], by=None)
    return Player.objects.get(pk=player.pk)
