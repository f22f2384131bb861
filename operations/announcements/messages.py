"""Announcements as their readers have them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When

from accounts.models import Player
from accounts.players import lock_active_player, require_registered
from accounts.push.models import Push
from accounts.sanctions.models import Scope
from accounts.sanctions.services import require_unsanctioned
from common import clock
from common.db import lists
from common.db.reads import Read
from common.refusals import Conflict, NotFound
from economy import ledger
from economy.models import Kind
from economy.shop import owning
from operations.announcements import audiences
from operations.announcements.models import Announcement, Muting, Receipt
from operations.announcements.shapes import Gift, GiftItem, Message, text_of

Status = Announcement.Status
STRANGER, READER, RECIPIENT = range(3)


@dataclass
class Copy:
    """One player's view of an announcement."""

    announcement: Announcement
    is_recipient: bool
    is_read: bool
    is_claimed: bool

    @property
    def id(self) -> UUID:
        return self.announcement.id

    @property
    def wants_attention(self) -> bool:
        return not self.is_read or (self.is_recipient and not self.is_claimed)

    def shown(self, languages: Sequence[str]) -> Message:
        announcement, item = self.announcement, self.announcement.item
        shown_item = GiftItem(item.slug, item.name) if item else None
        gift = Gift(announcement.coins, shown_item, self.is_claimed)
        return Message(
            announcement.id,
            *text_of(announcement, languages),
            read=self.is_read,
            gift=gift if self.is_recipient or self.is_claimed else None,
            sent_at=announcement.starts_at,
            ends_at=announcement.ends_at,
        )


def copies_of(player_ids: Collection[UUID]) -> dict[UUID, list[Copy]]:
    """Each player's, newest first, in at most three statements."""
    copies: dict[UUID, list[Copy]] = {player_id: [] for player_id in player_ids}
    if not (shown := _on_show(player_ids, clock.now())):
        return copies
    read = _receipts(player_ids, [announcement.id for announcement in shown])
    claimed = {(player_id, pk): is_claimed for player_id, pk, is_claimed in read}
    parts = _parts_in(shown, player_ids)
    for player_id, theirs in copies.items():
        for announcement in shown:
            key = player_id, announcement.id
            if part := parts.get(key, _usual_part(announcement, player_id)):
                is_claimed = claimed.get(key, False)
                theirs.append(Copy(announcement, part == RECIPIENT, key in claimed, is_claimed))
    return copies


@Read
def _on_show(player_ids: Collection[UUID], now: datetime) -> QuerySet[Announcement]:
    # One that gives nothing is on time whatever the workers do. A gift must first be counted.
    is_out = Q(status=Status.SENT) | Q(status=Status.SCHEDULED, worth=0, starts_at__lte=now)
    is_theirs = Q(player=None, ends_at__gt=now) | Q(player__in=player_ids, ends_at__gt=now)
    found = Announcement.objects.filter(is_out, is_theirs).select_related("item")
    return found.order_by("-starts_at", "-id")


@Read
def _receipts(
    player_ids: Collection[UUID], announcement_ids: Collection[UUID]
) -> QuerySet[Receipt, tuple[UUID, UUID, bool]]:
    theirs = Receipt.objects.filter(player__in=player_ids, announcement__in=announcement_ids)
    return theirs.values_list("player", "announcement", "is_claimed")


def _usual_part(announcement: Announcement, player_id: UUID) -> int:
    """In one that has no segment to look up. Only a registered player is sent their own gift."""
    if announcement.player_id not in (None, player_id):
        return STRANGER
    return RECIPIENT if announcement.has_gift else READER


def _parts_in(
    shown: Sequence[Announcement], player_ids: Collection[UUID]
) -> dict[tuple[UUID, UUID], int]:
    """By player and announcement, in one statement with a column for each that needs one."""
    parts = {}
    for each in shown:
        is_plain = each.audience == Announcement.Audience.EVERYONE and not each.has_gift
        if not (is_plain or each.player_id):
            gift = [When(audiences.recipients(each), then=RECIPIENT)] if each.has_gift else []
            reading = When(audiences.readers(each), then=READER)
            parts[each.id] = Case(*gift, reading, default=STRANGER)
    if not parts:
        return {}
    rows = Player.objects.filter(pk__in=player_ids).values_list("pk", *parts.values())
    return {(row[0], pk): part for row in rows for pk, part in zip(parts, row[1:], strict=True)}


def _copy_of(player_id: UUID, announcement_id: UUID) -> Copy:
    for copy in copies_of([player_id])[player_id]:
        if copy.id == announcement_id:
            return copy
    raise NotFound("There is no such message. It may have ended, or been withdrawn.")


def mark_read(player_id: UUID, announcement_id: UUID) -> None:
    if not _copy_of(player_id, announcement_id).is_read:
        receipt = Receipt(player_id=player_id, announcement_id=announcement_id)
        Receipt.objects.bulk_create([receipt], ignore_conflicts=True)


@transaction.atomic
def claim(player_id: UUID, announcement_id: UUID) -> tuple[Copy, bool]:
    """Gives the gift and marks the message read. Also says whether it was this call that did."""
    player = lock_active_player(player_id)
    copy = _copy_of(player_id, announcement_id)
    if copy.is_claimed:
        return copy, False
    announcement = copy.announcement
    if announcement.has_gift:
        require_registered(player)
    if not copy.is_recipient:
        raise Conflict("no_gift", "This message has no gift for you.")
    require_unsanctioned(player_id, Scope.WALLET)

    receipt = Receipt(player=player, announcement=announcement, is_claimed=True)
    lists.upsert([receipt], key=["player", "announcement"], fields=["is_claimed"])
    if announcement.item:
        owning.give([(player_id, announcement.item)], source=owning.Source.GIFT, cause=announcement)
    if announcement.coins:
        ledger.transfer(
            source=ledger.GRANTS,
            target=player_id,
            amount=announcement.coins,
            kind=Kind.GIFT,
            key=f"gift:{announcement.id}:{player_id}",
            cause=announcement,
            # What staff wrote to one player is erased with the account, and the ledger never is.
            reason="" if announcement.player_id else announcement.title,
        )
    return Copy(announcement, is_recipient=True, is_read=True, is_claimed=True), True


def wants_pushes(player_id: UUID) -> bool:
    return not Muting.objects.filter(player=player_id).exists()


@transaction.atomic
def set_pushes(player_id: UUID, *, wanted: bool) -> None:
    if wanted:
        Muting.objects.filter(player=player_id).delete()
    else:
        Muting.objects.bulk_create([Muting(player_id=player_id)], ignore_conflicts=True)
        unsent = Push.objects.filter(type="announcement", due_at__isnull=False)
        unsent.filter(device__player=player_id).delete()


def forget(player_id: UUID) -> None:
    """What was written to them is erased. The row stays, as the cause of any gift."""
    Receipt.objects.filter(player=player_id).delete()
    Muting.objects.filter(player=player_id).delete()
    Announcement.objects.filter(player=player_id).update(
        title="Erased", body="", translations={}, status=Status.WITHDRAWN, due_at=None
    )
