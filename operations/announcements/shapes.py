from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

import msgspec
from msgspec import Meta

from common.api import Input
from common.languages import LANGUAGE_TAG, best_language
from operations.announcements import models
from operations.announcements.models import Announcement

Title = Annotated[str, Meta(max_length=models.LONGEST_TITLE, pattern=r"\S")]
Body = Annotated[str, Meta(max_length=models.LONGEST_BODY, pattern=r"\S")]
Language = Annotated[str, Meta(max_length=35, pattern=LANGUAGE_TAG)]
LARGEST_GIFT = 1_000_000


class Translation(Input, frozen=True):
    title: Title
    body: Body


class NewGift(Input, frozen=True):
    """`item` is a slug. It counts as its price toward your limits on grants."""

    coins: Annotated[int, Meta(ge=0, le=LARGEST_GIFT)] = 0
    item: Annotated[str, Meta(max_length=100)] | None = None


class NewAnnouncement(Input, frozen=True):
    """It is plain text, sent now and kept for 30 days unless you give times.

    A time with no offset is read on the clocks of `time_zone`. Giving a `ladder`, a `tournament` or
    a `player` implies that `audience`. `days` is for the `new` and the `lapsed`, by default 14.
    """

    title: Title
    body: Body
    language: Language = "en"
    translations: Annotated[dict[str, Translation], Meta(max_length=models.MOST_TRANSLATIONS)] = {}
    audience: Announcement.Audience | None = None
    days: Annotated[int, Meta(ge=1, le=models.MOST_DAYS)] | None = None
    ladder: Annotated[str, Meta(max_length=100)] | None = None
    tournament: UUID | None = None
    player: UUID | None = None
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    time_zone: Annotated[str, Meta(max_length=64)] = "UTC"
    push: bool = False
    gift: NewGift = NewGift()


class AnnouncementView(msgspec.Struct):
    """For staff. `gift_total` is one gift's worth times those who may claim it, as last counted."""

    id: UUID
    title: str
    body: str
    status: Announcement.Status
    audience: Announcement.Audience
    starts_at: datetime
    ends_at: datetime
    push: bool
    gift_total: int

    @classmethod
    def of(cls, announcement: Announcement) -> Self:
        *stored, _ = cls.__struct_fields__
        fields = {name: getattr(announcement, name) for name in stored}
        return cls(**fields, gift_total=announcement.total)


class GiftItem(msgspec.Struct):
    slug: str
    name: str


class Gift(msgspec.Struct):
    coins: int
    item: GiftItem | None
    claimed: bool


class Message(msgspec.Struct):
    """Plain text, in the best language that it has. `gift` is null unless one is for you."""

    id: UUID
    title: str
    body: str
    language: str
    read: bool
    gift: Gift | None
    sent_at: datetime
    ends_at: datetime


def text_of(announcement: Announcement, wanted: Sequence[str]) -> tuple[str, str, str]:
    """Its title, body and language, for a reader of these languages."""
    language = best_language(wanted, [announcement.language, *announcement.translations])
    if translation := announcement.translations.get(language):
        return translation["title"], translation["body"], language
    return announcement.title, announcement.body, language
