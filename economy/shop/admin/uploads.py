"""An uploaded picture is never served as it came: only its pixels are kept."""

from hashlib import sha256
from io import BytesIO

from django.core.exceptions import ValidationError

from economy.shop.models import Item, Picture, Slot

FORMATS = ("PNG", "JPEG", "WEBP")
LARGEST_UPLOAD = 2 * 1024 * 1024
LONGEST_SIDE = 4096
SIZES: dict[str, tuple[int, int]] = {
    Slot.AVATAR: (256, 256),
    Slot.CARD_BACK: (300, 420),
    Slot.TABLE: (1600, 1000),
    Slot.EMOTE_PACK: (256, 256),
}
# Out of 255. Light text is written on a table.
BRIGHTEST_TABLE = 85


def prepare(upload: bytes, slot: str) -> bytes:
    """The upload as a WebP of the slot's size."""
    from PIL import Image, ImageEnhance, ImageOps, ImageStat

    if len(upload) > LARGEST_UPLOAD:
        raise ValidationError(f"A picture is at most {LARGEST_UPLOAD // 1024**2} MiB.")
    too_wide = ValidationError(f"A picture is at most {LONGEST_SIDE:,} pixels wide and high.")
    try:
        with Image.open(BytesIO(upload), formats=FORMATS) as opened:
            if max(opened.size) > LONGEST_SIDE:
                raise too_wide
            picture = ImageOps.fit(ImageOps.exif_transpose(opened).convert("RGBA"), SIZES[slot])
    except Image.DecompressionBombError:
        raise too_wide from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError("This is not a whole PNG, JPEG or WebP picture.") from None
    if slot == Slot.TABLE:
        (brightness,) = ImageStat.Stat(picture.convert("L")).mean
        dimming = BRIGHTEST_TABLE / max(brightness, BRIGHTEST_TABLE)
        picture = ImageEnhance.Brightness(picture).enhance(dimming)
    picture.save(encoded := BytesIO(), "WEBP", quality=88)
    return encoded.getvalue()


def keep(item: Item, webp: bytes) -> None:
    Picture(item=item, webp=webp).save()
    item.picture_digest = sha256(webp).hexdigest()[:16]
    item.save(update_fields=["picture_digest"])
