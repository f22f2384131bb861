"""What a service key may do. It is refused every operation that is not named here."""

from collections.abc import Collection

from django.db import models

from accounts.auth.scopes import missing_scope
from common.refusals import Forbidden, NotAuthenticated

# Comes first among the scopes of a key's device, and tells it from a person's.
KEY_MARK = "key "


class KeyScope(models.TextChoices):
    FEED = "feed", "Read the feed, and keep webhooks of its own"
    READ = "read", "Read players, games and standings"
    GRANT = "grant", "Grant coins and items, within its daily budget"
    TOURNAMENTS = "tournaments", "Create tournaments, and direct its own"


_FOLLOWING_A_TOURNAMENT = """
    list_tournaments get_tournament list_entries list_pairings get_bracket get_tournament_game
    list_tournament_standings export_tournament_standings export_pairings
"""
_OPERATIONS = {
    KeyScope.FEED: """
        read_feed list_webhooks create_webhook get_webhook delete_webhook list_webhook_attempts
        rotate_webhook_secret test_webhook replay_webhook switch_webhook_on switch_webhook_off
    """,
    KeyScope.READ: f"""
        get_player search_players list_player_games list_rating_history
        get_player_stats list_games_to_watch
        list_studio_accounts list_finished_games get_game get_game_record
        list_ladders get_ladder list_seasons list_ladder_standings {_FOLLOWING_A_TOURNAMENT}
    """,
    KeyScope.GRANT: "adjust_coins grant_item add_house_money add_prize_item",
    KeyScope.TOURNAMENTS: f"""
        create_tournament edit_tournament clone_tournament start_tournament cancel_tournament
        pause_tournament resume_tournament hold_next_round release_next_round add_tournament_time
        stop_sit_and_gos sign_off_prizes
        hand_over_tournament add_entrants check_in_entrant withdraw_entrant
        disqualify_entrant reinstate_entrant override_result replay_table {_FOLLOWING_A_TOURNAMENT}
    """,
}
OPERATIONS = {scope: frozenset(names.split()) for scope, names in _OPERATIONS.items()}

# What services then ask of a key, as they do of a member of staff.
PERMISSIONS = {
    KeyScope.FEED: {"feed.view_event", "webhooks.view_webhook", "webhooks.change_webhook"},
    KeyScope.READ: {"feed.read_players_and_games"},
    KeyScope.GRANT: {"economy.add_adjustment"},
    KeyScope.TOURNAMENTS: {"tournaments.add_tournament", "tournaments.change_tournament"},
}


def scopes_admitted(handler: object) -> list[KeyScope]:
    """Any one of these lets a key in."""
    operation = getattr(handler, "operation", None)
    return [scope for scope in KeyScope if operation and operation.name in OPERATIONS[scope]]


def check_key_scope(held: Collection[str], handler: object) -> None:
    if not (admitted := scopes_admitted(handler)):
        raise Forbidden("not_for_keys", "A service key cannot do this. It needs a person's token.")
    if not any(scope in held for scope in admitted):
        raise missing_scope(admitted[0])


def key_expired() -> NotAuthenticated:
    return NotAuthenticated("not_authenticated", "This service key has expired. Make another.")
