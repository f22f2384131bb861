"""The demo's players, and the ordinary things that they do."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any
from uuid import UUID

from accounts import players
from accounts.auth import tokens
from accounts.models import Player
from economy import rewards
from games.ladders.models import Ticket
from games.ladders.queueing import matchmaking, queues
from games.ladders.selectors import ladder_named
from games.play.snapshots import Occupant
from games.play.starting import lobby
from games.tournaments import selectors as events
from games.tournaments.models import Tournament
from games.tournaments.services import directing, entries, progress, setup
from operations.demo import shopping, trade
from operations.demo.simulator import Simulator

DEVICES = ["iPhone", "iPad", "Android phone", "Firefox on Linux"]
DAILY_REWARD_CHANCE = 0.4
PASSES_BEFORE_LEAVING = 40


class Town:
    def __init__(self, simulator: Simulator, director: Player) -> None:
        self.simulator = simulator
        self.rng = simulator.rng
        self.director = director
        self.regulars: list[Player] = []

    def welcome(self, name: str) -> Player:
        player = players.register(name=name, password=None)
        tokens.sign_in(
            player, app_id=Random(name).choice(trade.APPS), device_name=self.rng.choice(DEVICES)
        )
        shopping.choose_a_face(player, Random(name))
        self.simulator.levels[player.id] = self.rng.choice(["easy", "normal", "normal"])
        self.simulator.wait(self.rng.uniform(5, 30))
        return player

    def claim_daily_rewards(self) -> None:
        for player in self.regulars:
            wants = self.rng.random() < DAILY_REWARD_CHANCE
            if wants and not rewards.daily_standing(player.id).claimed_today:
                rewards.claim_daily(player)

    def queue(self, slug: str, seekers: Sequence[Player]) -> set[UUID]:
        """They arrive one by one, and the matchmaker seats whom it can."""
        ladder = ladder_named(slug)
        for arrived, player in enumerate(seekers, 1):
            queues.enqueue(player.id, ladder)
            self.simulator.wait(self.rng.uniform(0.2, 2.5))
            if arrived % (2 * ladder.seats) == 0:
                self._match(slug)
        searching = ladder.tickets.filter(match=None)
        for _ in range(PASSES_BEFORE_LEAVING):
            self._match(slug)
            if searching.count() < ladder.seats:
                break
            self.simulator.wait(5)
        for player_id in searching.values_list("pk", flat=True):
            queues.leave(player_id, ladder)
        return set(Ticket.objects.filter(player__in=seekers).values_list("match", flat=True))

    def _match(self, slug: str) -> None:
        ladder = ladder_named(slug)
        matchmaking.match_players(ladder)
        waiting = ladder.tickets.filter(match__game__status="waiting")
        self.simulator.deal(set(waiting.values_list("match", flat=True)))

    def friendly(self, host: Player, guest: Player | None, *, turn_seconds: int = 45) -> UUID:
        """Against a friend, or with none the CPU."""
        opponent = lobby.seat_for(guest) if guest else Occupant(cpu="easy")
        terms = lobby.terms_for("classic", "exhibition")
        game_id = lobby.create_game(host.id, terms, [opponent], turn_seconds=turn_seconds).id
        self.simulator.deal([game_id])
        return game_id

    def announce(self, name: str, entrants: Collection[Player], **terms: Any) -> Tournament:
        usual = {"ruleset": "classic", "format": "swiss", "break_seconds": 0, "min_rated_games": 0}
        tournament = setup.create(self.director, {"name": name} | usual | terms)
        for player in entrants:
            entries.enter(player, tournament.id)
        return tournament

    def play_round(self, tournament: Tournament, **how: Any) -> None:
        progress.advance(tournament.id)
        self.simulator.play(events.live_game_ids(tournament), **how)
        progress.advance(tournament.id)
        tournament.refresh_from_db()

    def hold(self, tournament: Tournament, **how: Any) -> None:
        directing.start(self.director, tournament.id)
        while tournament.status != Tournament.Status.FINISHED:
            self.play_round(tournament, **how)
