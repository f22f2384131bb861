"""Players who each earn a flag on the ladders."""

from uuid import UUID

from accounts.models import Player
from games import rules
from games.analysis import asking, selectors, working
from games.fairplay.evidence import examination, feeding
from games.fairplay.models import Flag, Screening
from games.fairplay.screening import screenings
from games.play import store
from games.play.snapshots import Occupant
from games.play.starting import lobby
from games.review.reviewing import review_game
from operations.demo.town import Town

# Enough for several stalls, at the few seconds that pass between the simulator's requests.
REQUESTS_WHILE_STALLING = 170


def cheat(town: Town) -> None:
    climber, *throwaways = map(town.welcome, ["Climber", "fresh_01", "fresh_02"])
    for game in range(feeding.FEWEST_WINS):
        loser = throwaways[game % len(throwaways)]
        town.simulator.play(town.queue("classic", [climber, loser]), quitters=[loser.id])

    staller, peeker = map(town.welcome, ["SlowLoris", "SecondOpinion"])
    (game_id,) = town.queue("rivals", [staller, peeker])
    _ask_the_cpu(town, peeker, game_id)
    town.simulator.play([game_id], stallers=[staller.id], requests=REQUESTS_WHILE_STALLING)
    town.simulator.play([game_id], quitters=[staller.id])
    examination.examine_play()
    _copy_the_cpu(town, town.welcome("DeepThought"))


def call_off_screenings() -> None:
    """Or the demo's server would spend its first minutes reviewing the demo's games."""
    Screening.objects.all().delete()
    selectors.awaited().delete()


def _copy_the_cpu(town: Town, copier: Player) -> None:
    """These are also the demo's reviewed games."""
    town.simulator.levels[copier.id] = "expert"
    for opponent in town.regulars:
        town.simulator.play(game_ids := town.queue("classic", [copier, opponent]))
        asking.ask_for_evidence(game_ids)
        for game in filter(None, store.load_games(list(game_ids))):
            working.keep(game, review_game(working.whole_record_of(game)))
        screenings.screen(copier.id)
        if copier.flags.filter(kind=Flag.Kind.CHOICES).exists():
            return


def _ask_the_cpu(town: Town, player: Player, game_id: UUID) -> None:
    game = store.load_game(game_id)
    assert game is not None
    hand = rules.view_of(game.state, game.seat_of(player.id)).hand if game.state else None
    assert hand is not None
    rest = rules.without(rules.RIVALS.pack, hand)
    position = rules.Position((rest[: len(hand)], hand), stock=rest[len(hand) :], seat=1)
    terms = lobby.terms_for("rivals", "demo")
    demo = lobby.create_game(
        player.id, terms, [Occupant(cpu="hard")], turn_seconds=45, position=position
    )
    town.simulator.play([demo.id], quitters=[player.id])
