"""What a player's export holds, and what it knowingly leaves out."""

from typing import Any

import msgspec

from accounts.api.events import AnyNotice
from accounts.blocking.api import BlockedPlayer
from accounts.blocking.models import Block
from accounts.friends.api import PrivacySettings
from accounts.friends.models import Friendship, InviteLink, Privacy
from accounts.identities.models import Identity
from accounts.mail.models import Letter
from accounts.models import Device, FormerName, Notice
from accounts.push.models import Target
from accounts.sanctions.api import SanctionShown
from accounts.sanctions.models import Sanction
from common import clock
from economy.api.wallet import WalletEntry
from economy.models import Posting, Streak
from economy.purchases.models import Purchase
from economy.purchases.shapes import PurchaseView
from economy.shop.models import Ownership
from games.analysis.models import GameReview, ReviewedSeat
from games.emotes.api import MutedPlayer
from games.emotes.models import Mute
from games.fairplay.api import FiledReport
from games.fairplay.models import Report
from games.ladders import models as ladders
from games.ladders.profiles import RatingEntry, rating_changes, show_change
from games.lessons.models import Progress
from games.play import store
from games.play.models import Seat
from games.play.selectors import GameRecord, records_of
from games.play.viewing.visibility import GameView, view_of
from games.statistics.figures import Figures
from games.statistics.models import Totals
from games.tournaments import models as tournaments
from games.tournaments.shapes import EntryView
from operations.announcements.models import Announcement, Muting, Receipt
from operations.overview.api.slicing import Section, columns, each, shown_as


class ExportedGame(msgspec.Struct):
    """`record` has the seed and every move, and so is null until the game is finished."""

    view: GameView
    record: GameRecord | None


def _games(seats: list[Any]) -> list[dict[str, object]]:
    """Each an ExportedGame, as dicts so that its moves are streamed."""
    games = [game for game in store.load_games([seat.game_id for seat in seats]) if game]
    finished = [game for game in games if game.status == "finished"]
    records = {pk: msgspec.structs.asdict(record) for pk, record in records_of(finished).items()}
    now, player_id = clock.now(), seats[0].player_id
    return [
        {"view": view_of(game, game.seat_of(player_id), now), "record": records.get(game.id)}
        for game in games
    ]


_RECORD = ("mu", "sigma", "games", "wins", "draws", "last_played_at")

SECTIONS = {
    "former_names": columns("Name", FormerName, "name", "at"),
    "devices": columns(
        "Device", Device, "id", "name", "app", "scopes", "created_at", "refreshed_at"
    ),
    "push": columns("Push", Target, "device", "service", "registered_at", owner="device__player"),
    "identities": columns("Identity", Identity, "provider", "subject", "linked_at"),
    "letters": columns("Letter", Letter, "kind", "address", "created_at"),
    "events": Section(
        Notice.objects.all(), AnyNotice, each(lambda row: msgspec.Raw(row.json)), key="seq"
    ),
    "friends": columns(
        "Friend", Friendship, "status", "since", player="other", player_name="other__name"
    ),
    "privacy": shown_as(PrivacySettings, Privacy.objects.all()),
    "invite_links": columns("InviteLink", InviteLink, "at"),
    "messages": columns(
        "Message", Announcement, "id", "title", "body", "coins", "starts_at", item="item__slug"
    ).where(status=Announcement.Status.SENT),
    "messages_read": columns("Reading", Receipt, "is_claimed", "at", message="announcement"),
    "announcements_muted": columns("Muting", Muting, "at"),
    "blocks": shown_as(BlockedPlayer, Block.objects.select_related("blocked"), "blocker"),
    "sanctions": shown_as(SanctionShown, Sanction.objects.all()),
    "reports": shown_as(FiledReport, Report.objects.select_related("player"), "reporter"),
    "wallet_entries": shown_as(WalletEntry, Posting.objects.select_related("transfer"), "wallet"),
    "purchases": shown_as(PurchaseView, Purchase.objects.all()),
    "items": columns("Item", Ownership, "source", "at", slug="item__slug"),
    "mutes": shown_as(MutedPlayer, Mute.objects.select_related("muted")),
    "streaks": columns("Streak", Streak, "last_day", "length"),
    "games": Section(
        Seat.objects.values_list("game_id", "player_id", named=True),
        ExportedGame,
        _games,
        key="game_id",
    ),
    "statistics": columns("Statistics", Totals, "ruleset", *Figures._fields),
    "reviewed_games": columns("ReviewedGame", ReviewedSeat, "game", "accuracy", "luck", "lost"),
    "reviews_asked_for": columns("ReviewRequest", GameReview, "game", "asked_at", owner="asked_by"),
    "lessons": columns("Lesson", Progress, "lesson", "game", "completed_at"),
    "careers": columns("Career", ladders.Career, *_RECORD, ladder="ladder__slug"),
    "seasons": columns(
        "Season",
        ladders.Standing,
        "rating",
        *_RECORD,
        "reward",
        "held_until",
        ladder="season__ladder__slug",
        season="season__number",
    ),
    "rating_history": Section(rating_changes(), RatingEntry, each(show_change), key="id"),
    "tickets": columns(
        "Ticket",
        ladders.Ticket,
        "rating",
        "queued_at",
        "cpu_after_seconds",
        ladder="ladder__slug",
    ),
    "cooldowns": columns("Cooldown", ladders.Cooldown, "misses", "until"),
    "tournament_entries": shown_as(
        EntryView, tournaments.Entry.objects.select_related("tournament", "player")
    ),
    "tournament_standings": columns(
        "Standing", tournaments.Standing, "tournament", "rank", "points", owner="entry__player"
    ),
}

# Every other column that refers to a player, by the reason for which no list is made from it.
LEFT_OUT = {
    "It is in the heading, or in another list": [
        "accounts.Inbox.player",
        "friends.Friendship.other",
        "economy.Wallet.player",
        "economy.Adjustment.player",
        "economy.BulkItem.player",
        "economy.Transfer.cause_id",
        "economy.Transfer.promotion",
        "play.Game.creator",
    ],
    "It is worked out from the games, for the matchmaker and for statistics": [
        "fairplay.Appearance.player",
        "ladders.Meeting.first",
        "ladders.Meeting.second",
        "ladders.Wait.player",
        "reports.Journey.player",
        "statistics.Performance.player",
        "statistics.Rivalry.first",
        "statistics.Rivalry.second",
    ],
    "It is a secret that signs the player in": [
        "accounts.Token.device",
        "identities.AppleGrant.identity",
        "oauth.AuthorizationCode.device",
        "otp_totp.TOTPDevice.user",
    ],
    "It is the server's own bookkeeping": [
        "accounts.Erasure.player",
        "accounts.Mention.named",
        "accounts.Mention.reader",
        "accounts.Renaming.player",
        "accounts.Renaming.resume_at",
        "announcements.Announcement.pushed_up_to",
        "common.KeptAnswer.player",
        "presence.Crowd.game",
        "presence.Presence.player",
        "push.Push.device",
        "push.Push.game",
        "push.Push.names",
        "staff.PasswordSource.player",
        "statistics.Backlog.game",
        "tournaments.Nudge.leaver",
        "tournaments.Tournament.series",
    ],
    "It is the id of an event in the feed, which only repeats what the other lists have": [
        "feed.Event.uuid",
        "feed.Pending.uuid",
        "webhooks.Attempt.event",
    ],
    "It would expose another player, or an inquiry into cheating": [
        "blocking.Block.blocked",
        "common.AuditEntry.subject_id",
        "emotes.Mute.muted",
        "fairplay.Finding.other",
        "fairplay.Finding.player",
        "fairplay.Flag.players",
        "fairplay.Report.player",
        "fairplay.Screening.player",
        "fairplay.Stall.player",
        "overview.Note.player",
    ],
    "It records work done as staff, which is the operator's": [
        "admin.LogEntry.user",
        "announcements.Announcement.approver",
        "announcements.Announcement.sender",
        "common.AuditEntry.actor",
        "economy.Adjustment.requested_by",
        "economy.Adjustment.reviewed_by",
        "economy.BulkGrant.requested_by",
        "economy.BulkGrant.reversal_requested_by",
        "economy.BulkGrant.reviewed_by",
        "economy.Policy.set_by",
        "fairplay.Flag.closed_by",
        "fairplay.Report.closed_by",
        "fairplay.Voiding.by",
        "overview.Note.author",
        "promotions.Promotion.created_by",
        "sanctions.Sanction.imposed_by",
        "service_keys.ServiceKey.account",
        "staff.Invitation.invited_by",
        "tournaments.HouseMoney.added_by",
        "tournaments.Tournament.director",
    ],
}
