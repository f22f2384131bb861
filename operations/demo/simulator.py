"""The demo's games. Every move goes through the referee and the store, as a client's would."""

from collections.abc import Collection
from datetime import timedelta
from random import Random
from uuid import UUID

from common import clock
from common.models import Pulse
from common.uptime import heartbeat
from economy import ledger
from games import rules
from games.cpu import Level, choose_moves
from games.fairplay.evidence.stalling import TIMEOUTS_IN_A_STALL
from games.play import moves, store, transitions
from games.play.models import Game
from games.play.snapshots import Change, GameSnapshot
from games.play.starting import lobby
from games.play.workers import clocks, cpu_turns, settlement

SUMMON_CHANCE = 0.02
DOZE_CHANCE = 0.02
DOZE_SECONDS = 44
SWEEP_TICK = timedelta(seconds=0.25)
TURNS_BEFORE_GIVING_UP = 3


class Simulator:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.levels: dict[UUID, Level] = {}
        self._is_in_the_past = True

    def wait(self, seconds: float) -> None:
        """Time passes, and a sweep comes within a tick of each deadline on the way."""
        if not self._is_in_the_past:
            return
        until = clock.now() + timedelta(seconds=seconds)
        running = Game.objects.filter(duty=Game.Duty.EXPIRE, due_at__lte=until).order_by("due_at")
        while due := running.values_list("due_at", flat=True).first():
            clock.move_to(max(clock.now(), due + self.rng.random() * SWEEP_TICK))
            heartbeat.record_pulse(Pulse.Part.API)
            clocks.expire_overdue()
        clock.move_to(max(clock.now(), until))

    def stop_the_clock(self) -> None:
        """For the present, which cannot be skipped ahead."""
        self._is_in_the_past = False

    def deal(self, game_ids: Collection[UUID]) -> None:
        for game in _load(game_ids):
            for seat in game.seats:
                if seat.player and not seat.joined and game.status == "waiting":
                    lobby.join(seat.player.id, game.id, seed=self.rng.randbytes(rules.SEED_BYTES))

    def play(
        self,
        game_ids: Collection[UUID],
        *,
        quitters: Collection[UUID] = (),
        stallers: Collection[UUID] = (),
        requests: int = -1,
    ) -> None:
        """Side by side, to the end or for so many requests. Quitters resign early."""
        self.deal(game_ids)
        while requests:
            requests -= 1
            dozes = not stallers and self.rng.random() < DOZE_CHANCE  # A staller would forfeit.
            self.wait(DOZE_SECONDS if dozes else self.rng.uniform(1, 5))
            if not (games := [game for game in _load(game_ids) if game.status == "active"]):
                break
            store.save(
                [change for game in games if (change := self._move(game, quitters, stallers))]
            )
            if any(game.cpu_on_turn for game in games):
                cpu_turns.play_due_turns()
        settlement.settle_due_games()

    def _move(
        self, game: GameSnapshot, quitters: Collection[UUID], stallers: Collection[UUID]
    ) -> Change | None:
        state = game.state
        assert state is not None
        if not (player := game.seats[state.seat].player):
            return None
        if player.id in quitters and state.turn > TURNS_BEFORE_GIVING_UP:
            return transitions.play(game, state.seat, [rules.Resign()], clock.now())
        if player.id in stallers and state.timeouts[state.seat] < TIMEOUTS_IN_A_STALL:
            return None
        if self._wants_a_misty(state, player.id):
            moves.submit(player.id, game.id, game.version, [rules.Summon()])
            return None
        view = rules.view_of(state, state.seat)
        level = self.levels[player.id]
        seen = _seen_by(game, state.seat) if level == "expert" else []
        chosen = choose_moves(level, game.terms.ruleset, view, seen)
        return transitions.play(game, state.seat, chosen, clock.now())

    def _wants_a_misty(self, state: rules.State, player_id: UUID) -> bool:
        price = state.summon_price(state.seat)
        if price is None or state.phase != "play" or self.rng.random() > SUMMON_CHANCE:
            return False
        return price <= ledger.balance_of(player_id)


def _seen_by(game: GameSnapshot, seat: int) -> list[rules.Event]:
    events = [e for step in store.steps_of(game, after=game.dealt_from) for e in step.events]
    return [rules.event_seen_by(e, seat) for e in events if isinstance(e, rules.AnyEvent)]


def _load(game_ids: Collection[UUID]) -> list[GameSnapshot]:
    return [game for game in store.load_games(sorted(game_ids)) if game]
