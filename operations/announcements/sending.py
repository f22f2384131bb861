"""What staff do with announcements, and the limits on their gifts."""

import re
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

import msgspec
from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum

from accounts import inbox
from accounts.models import Player
from accounts.players import require_registered
from accounts.push.models import Push
from common import audit, clock
from common.db.turns import take_turns_at
from common.languages import LANGUAGE_TAG
from common.refusals import Conflict, InvalidRequest, NotFound
from common.scheduling.sweeps import hurry_on_commit
from common.zones import moment_in
from economy import safeguards
from economy.shop import owning
from games.ladders.models import Ladder
from games.tournaments.models import Tournament
from operations.announcements import audiences
from operations.announcements.models import MOST_DAYS, USUAL_DAYS, Announcement
from operations.announcements.notices import MessageArrived
from operations.announcements.shapes import NewAnnouncement

Audience, Status = Announcement.Audience, Announcement.Status

MAY_SEND = "announcements.add_announcement"
MAY_APPROVE = "economy.review_adjustment"
USUAL_LIFE = timedelta(days=30)
LONGEST_LIFE = timedelta(days=MOST_DAYS)
# To many players, and to any one. Each is looked at whenever its readers open their home screen.
MOST_UNENDED = 50


def draft(staff: Player, new: NewAnnouncement) -> Announcement:
    """Checks it and counts its gift, which may take a while. It saves and locks nothing."""
    announcement = Announcement(
        sender=staff,
        title=new.title.strip(),
        body=new.body.strip(),
        language=new.language,
        translations=_translations(new),
        time_zone=new.time_zone,
        push=new.push,
        coins=new.gift.coins,
        item=owning.item_named(new.gift.item, field="/gift/item") if new.gift.item else None,
        **_audience(new),
        **_times(new),
    )
    if announcement.has_gift:
        if announcement.player:
            safeguards.refuse_own_wallet(announcement.player == staff)
            require_registered(announcement.player)
        announcement.worth = announcement.coins + getattr(announcement.item, "price", 0)
        announcement.total = total_of(announcement)
    return announcement


def total_of(announcement: Announcement) -> int:
    return announcement.worth and announcement.worth * audiences.count_recipients(announcement)


@transaction.atomic
def announce(announcement: Announcement) -> Announcement:
    """Sends or schedules a `draft`, unless its gift must wait for approval."""
    take_turns_at("announcements")
    others = Announcement.objects.filter(player=announcement.player, ends_at__gt=clock.now())
    if others.exclude(status=Status.WITHDRAWN).count() >= MOST_UNENDED:
        detail = f"{MOST_UNENDED} announcements are out or to come. Withdraw one first."
        raise Conflict("too_many_announcements", detail)
    _release(announcement, is_held=needs_approval(announcement))
    _record("announce", announcement, announcement.sender)
    return announcement


def needs_approval(announcement: Announcement) -> bool:
    """Call it in a transaction."""
    sender, more = announcement.sender, announcement.total - announcement.approved_total
    if more <= 0:
        return False
    if announcement.player_id:
        return safeguards.adjustment_needs_approval(sender, announcement.player_id, more)
    return safeguards.gift_to_many_needs_approval(sender, more)


def send_scheduled(announcement: Announcement) -> None:
    """Its audience may have grown since it was scheduled, so its gift is counted again."""
    total = total_of(announcement)
    with transaction.atomic():
        announcement = _lock(announcement.id)
        if announcement.status == Status.SCHEDULED:
            has_grown = total > announcement.total
            # Saved as uncounted, so that it is judged whole and not against itself.
            announcement.total, announcement.counted_at = total, None
            announcement.save()
            is_held = has_grown and needs_approval(announcement)
            _release(announcement, is_held=is_held)


@transaction.atomic
def approve(staff: Player, announcement_id: UUID, *, reason: str) -> Announcement:
    """One whose time has passed is sent now, to those who are its audience now."""
    announcement = _lock(announcement_id)
    if announcement.status != Status.PENDING:
        raise Conflict("already_reviewed", "This announcement is not awaiting approval.")
    safeguards.require_second_person(staff, announcement.sender_id)
    safeguards.refuse_own_wallet(staff.id == announcement.player_id)
    if announcement.ends_at <= clock.now():
        raise Conflict("announcement_over", "Its end has passed. Withdraw it, and send another.")
    announcement.approver = staff
    announcement.starts_at = max(announcement.starts_at, clock.now())
    announcement.total = announcement.approved_total = total_of(announcement)
    _release(announcement, is_held=False)
    _record("approve_announcement", announcement, staff, reason)
    return announcement


@transaction.atomic
def withdraw(staff: Player, announcement_id: UUID, *, reason: str) -> Announcement:
    """Players keep what they have claimed."""
    announcement = _lock(announcement_id)
    if announcement.status != Status.WITHDRAWN:
        if announcement.status != Status.SENT:
            announcement.counted_at = None
        announcement.status, announcement.due_at = Status.WITHDRAWN, None
        announcement.save()
        Push.objects.filter(game=announcement.id, due_at__isnull=False).delete()
        _record("withdraw_announcement", announcement, staff, reason)
    return announcement


def pending() -> QuerySet[Announcement]:
    return Announcement.objects.filter(status=Status.PENDING)


def _release(announcement: Announcement, *, is_held: bool) -> None:
    now = clock.now()
    announcement.counted_at = now if announcement.worth and not is_held else None
    if is_held:
        announcement.status, announcement.due_at = Status.PENDING, None
    elif announcement.starts_at > now:
        announcement.status, announcement.due_at = Status.SCHEDULED, announcement.starts_at
    else:
        announcement.status, announcement.due_at = Status.SENT, now if announcement.push else None
    announcement.save()
    if announcement.status == Status.SENT:
        if announcement.player_id:
            inbox.notify([(announcement.player_id, MessageArrived(announcement.id))])
        if announcement.push:
            hurry_on_commit("operations.announcements.tasks.send_announcements")


def _lock(announcement_id: UUID) -> Announcement:
    found = Announcement.objects.select_for_update(no_key=True).filter(pk=announcement_id).first()
    if found is None:
        raise NotFound("There is no such announcement.")
    return found


def _record(action: str, announcement: Announcement, staff: Player, reason: str = "") -> None:
    """Without its text, since the log is never erased."""
    facts = {name: getattr(announcement, name) for name in ("audience", "status", "total")}
    audit.record(action, announcement, actor_id=staff.id, reason=reason, **facts)


def _translations(new: NewAnnouncement) -> dict[str, Any]:
    seen = {new.language.lower()}
    for language in new.translations:
        if not re.fullmatch(LANGUAGE_TAG, language):
            detail = f"“{language[:40]}” is not a language tag, such as fr or pt-BR."
            raise InvalidRequest(detail, field="/translations")
        if language.lower() in seen:
            raise InvalidRequest(f"It has two texts in {language}.", field="/translations")
        seen.add(language.lower())
    translations: dict[str, Any] = msgspec.to_builtins(new.translations)
    return translations


def _audience(new: NewAnnouncement) -> dict[str, Any]:
    lookups: dict[str, tuple[QuerySet[Any], str]] = {
        "ladder": (Ladder.objects.all(), "slug"),
        "tournament": (Tournament.objects.all(), "pk"),
        "player": (Player.objects.filter(is_active=True), "pk"),
    }
    named = [name for name in lookups if getattr(new, name) is not None]
    audience = new.audience or next(iter(named), Audience.EVERYONE)
    has_days = audience in (Audience.NEW, Audience.LAPSED)
    for name in [*named, *(["days"] if new.days and not has_days else [])]:
        if name != audience:
            raise InvalidRequest(f"This is not for the audience “{audience}”.", field=f"/{name}")
    fields: dict[str, Any] = {"days": new.days or USUAL_DAYS} if has_days else {}
    if audience in lookups:
        rows, key = lookups[audience]
        if (found := rows.filter(**{key: getattr(new, audience)}).first()) is None:
            detail = f"There is no such {audience}." if named else f"Say which {audience}."
            raise InvalidRequest(detail, field=f"/{audience}")
        fields[str(audience)] = found
    return {"audience": audience, **fields}


def _times(new: NewAnnouncement) -> dict[str, datetime]:
    now = clock.now()
    starts_at = max(now, moment_in(new.time_zone, new.starts_at or now, field="/starts_at"))
    ends_at = moment_in(new.time_zone, new.ends_at or starts_at + USUAL_LIFE, field="/ends_at")
    if not starts_at < ends_at <= starts_at + LONGEST_LIFE:
        detail = f"It must end after it is sent, and within {MOST_DAYS} days."
        raise InvalidRequest(detail, field="/ends_at")
    return {"starts_at": starts_at, "ends_at": ends_at}


def _gifts_since(staff: Player, since: datetime) -> QuerySet[Announcement]:
    unapproved = Q(total__gt=F("approved_total"))
    return Announcement.objects.filter(unapproved, sender=staff, counted_at__gte=since)


def _sum(gifts: QuerySet[Announcement]) -> int:
    return int(gifts.aggregate(n=Sum(F("total") - F("approved_total"), default=0))["n"])


def _given_since(staff: Player, since: datetime) -> int:
    return _sum(_gifts_since(staff, since))


def _given_to_since(staff: Player, player_id: UUID | None, since: datetime) -> int:
    return _sum(_gifts_since(staff, since).filter(player=player_id))


safeguards.OTHER_GRANTS.append(_given_since)
safeguards.GIFTS_TO.append(_given_to_since)
