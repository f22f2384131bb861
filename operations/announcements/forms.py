from typing import Any

from django import forms

from common.admin import (
    LocalTimeField,
    TimeZoneField,
)
from common.languages import LANGUAGE_TAG
from economy.shop.models import Item
from games.ladders.models import Ladder
from games.tournaments.models import Tournament
from operations.announcements import models, shapes
from operations.announcements.models import Announcement

TOURNAMENTS_OFFERED = 100


def _title_field(**more: Any) -> forms.CharField:
    return forms.CharField(max_length=models.LONGEST_TITLE, **more)


def _body_field(**more: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": 3})
    return forms.CharField(max_length=models.LONGEST_BODY, widget=widget, **more)


def _language_field(**more: Any) -> forms.RegexField:
    invalid = {"invalid": "Give a language tag, such as fr or pt-BR."}
    return forms.RegexField(LANGUAGE_TAG, strip=True, error_messages=invalid, **more)


def _items() -> list[tuple[str, str]]:
    return [("", "None"), *Item.objects.order_by("name").values_list("slug", "name")]


class MessageForm(forms.Form):
    title = _title_field()
    body = _body_field(help_text="Plain text.")
    language = _language_field(initial="en")
    push = forms.BooleanField(
        label="Push it to phones",
        required=False,
        help_text="Except to players who have turned these pushes off.",
    )
    coins = forms.IntegerField(
        label="Gift of calicoins", min_value=0, max_value=shapes.LARGEST_GIFT, required=False
    )
    item = forms.ChoiceField(label="Gift of an item", choices=_items, required=False)


class AnnouncementForm(MessageForm):
    PARTS = {"language": _language_field, "title": _title_field, "body": _body_field}

    audience = forms.ChoiceField(choices=Announcement.Audience.choices[:-1])
    days = forms.IntegerField(
        min_value=1,
        max_value=models.MOST_DAYS,
        required=False,
        help_text="The new joined within so many days, and the lapsed have had no game in them. "
        f"If empty, {models.USUAL_DAYS}.",
    )
    ladder = forms.ChoiceField(
        choices=lambda: [("", "None"), *Ladder.objects.values_list("slug", "name")], required=False
    )
    tournament = forms.ChoiceField(
        choices=lambda: [
            ("", "None"),
            *Tournament.objects.order_by("-id").values_list("id", "name")[:TOURNAMENTS_OFFERED],
        ],
        required=False,
    )
    starts_at = LocalTimeField(label="Send at", required=False, help_text="If empty, now.")
    ends_at = LocalTimeField(
        label="Take down at", required=False, help_text="If empty, in 30 days."
    )
    time_zone = TimeZoneField()

    def __init__(self, **kwargs: Any) -> None:
        """It always offers one more translation than has been typed."""
        super().__init__(**kwargs)
        numbers = range(1, models.MOST_TRANSLATIONS + 1)
        typed = [n for n in numbers if any(self.data.get(f"{part}_{n}") for part in self.PARTS)]
        self.numbers = numbers[: max(typed, default=0) + 1]
        for number in self.numbers:
            for part, field in self.PARTS.items():
                label = f"Translation {number}: {part}"
                self.fields[f"{part}_{number}"] = field(label=label, required=False)
        self.fields[f"body_{self.numbers[-1]}"].help_text = "The preview has room for another."

    def clean(self) -> None:
        data, translations = self.cleaned_data, {}
        for number in self.numbers:
            language, title, body = (data.pop(f"{part}_{number}", "") for part in self.PARTS)
            if language in translations:
                self.add_error(f"language_{number}", "It has two texts in this language.")
            elif language and title and body:
                translations[language] = {"title": title, "body": body}
            elif language or title or body:
                self.add_error(f"body_{number}", "A translation needs all three of its parts.")
        data["translations"] = translations
