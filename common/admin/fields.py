import binascii
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.html import format_html
from django.utils.safestring import SafeString

from common.admin.blocks import Facts
from common.sheet_headers import Header
from common.zones import time_zones


class MomentField(forms.DateTimeField):
    """A date and time in UTC, chosen with the browser's own picker."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_validators = [
        MinValueValidator(datetime(2000, 1, 1, tzinfo=UTC), "This is too long ago."),
        MaxValueValidator(datetime(3000, 1, 1, tzinfo=UTC), "This is too far ahead."),
    ]


class LocalTimeField(MomentField):
    """Cleans to a time with no zone, for `common.zones.moment_in` and a `TimeZoneField`."""

    def clean(self, value: Any) -> datetime | None:
        moment: datetime | None = super().clean(value)
        return moment and moment.replace(tzinfo=None)


class TimeZoneField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(
            choices=lambda: [(name, name) for name in time_zones()],
            initial="UTC",
            help_text="The times above are on its clocks, summer or winter.",
        )


class KeptFileInput(forms.FileInput):
    """Keeps its file from a form's preview to its confirmation."""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> bytes | None:
        if upload := files.get(name):
            upload.seek(0)
            return bytes(upload.read())
        try:
            return b64decode(data.get(f"{name}_kept", "")) or None
        except (binascii.Error, ValueError):
            return None

    def use_required_attribute(self, initial: Any) -> bool:
        return False

    def render(self, name: str, value: Any, *args: Any, **kwargs: Any) -> SafeString:
        chooser = super().render(name, None, *args, **kwargs)
        if not value:
            return chooser
        return format_html(
            '{}<input type="hidden" name="{}_kept" value="{}">'
            '<p class="mh-help">Your file is kept. Choose another to replace it.</p>',
            chooser,
            name,
            b64encode(value).decode(),
        )


class SpreadsheetField(forms.Field):
    """Cleans to the file's bytes, for `common.spreadsheets.read_sheet`."""

    widget = KeptFileInput({"accept": ".csv,.tsv,.txt"})

    def validate(self, value: bytes | None) -> None:
        if value == b"":
            raise forms.ValidationError("The file is empty.")
        super().validate(value)


def columns_read(header: Header) -> Facts:
    """For a preview: how the file was understood."""

    def names(positions: Iterable[int]) -> str:
        return ", ".join(map(header.name_of, positions)) or "None"

    used = {f"{column.capitalize()} column": names(at) for column, at in header.positions.items()}
    ignored = names(at for at in header.ignored if header.headings[at])
    facts = {"Header": f"Line {header.line}", **used, "Ignored columns": ignored}
    return Facts(facts, title="How the file was read")
