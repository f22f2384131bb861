from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageStat

from economy.shop.admin.uploads import BRIGHTEST_TABLE, LARGEST_UPLOAD, LONGEST_SIDE
from economy.shop.models import Item

pytestmark = pytest.mark.embedded_only

SCRIPT = b"<script>alert(1)</script>"


def encoded(size=(40, 30), kind="PNG"):
    Image.new("RGB", size, "white").save(file := BytesIO(), kind)
    return file.getvalue()


def add(staff, content, **more):
    form = {"name": "Snow", "slug": "snow", "slot": "table", "price": 5, "for_sale": "on"}
    picture = SimpleUploadedFile("snow.png", content)
    return staff.post("/admin/shop/item/add/", form | {"picture": picture} | more)


def test_only_the_pixels_of_an_upload_are_served(api, ada, admin_as):
    assert add(admin_as("economist"), encoded() + SCRIPT).status_code == 302

    answer = api.http.get(ada.get("/shop/snow")["picture"])

    assert answer.headers["Content-Type"] == "image/webp"
    assert "sandbox" in answer.headers["Content-Security-Policy"]
    assert answer.headers["X-Content-Type-Options"] == "nosniff"
    assert SCRIPT not in answer.content
    picture = Image.open(BytesIO(answer.content))
    assert picture.size == (1600, 1000)
    assert ImageStat.Stat(picture.convert("L")).mean[0] == pytest.approx(BRIGHTEST_TABLE, abs=2)
    assert "/items/snow/picture" in admin_as("support").read(
        f"/admin/shop/item/{Item.objects.get(slug='snow').pk}/change/"
    )


def test_a_bad_upload_says_why_and_adds_nothing(admin_as):
    economist = admin_as("economist")
    backwards = {"sale_starts_at": "2030-01-02T00:00", "sale_ends_at": "2030-01-01T00:00"}
    for content, more, why in [
        (b'<svg xmlns="http://www.w3.org/2000/svg">%b</svg>' % SCRIPT, {}, "not a whole PNG"),
        (encoded(kind="GIF"), {}, "not a whole PNG"),
        (encoded()[:60], {}, "not a whole PNG"),
        (encoded() + bytes(LARGEST_UPLOAD), {}, "at most 2 MiB"),
        (encoded((LONGEST_SIDE + 1, 1)), {}, "4,096 pixels"),
        (encoded(), backwards, "must end after it starts"),
    ]:
        assert why in add(economist, content, slot="avatar", **more).text
    assert not Item.objects.filter(slug="snow").exists()


def test_every_starter_item_has_a_picture(api):
    for slug in Item.objects.values_list("slug", flat=True):
        answer = api.http.get(f"/items/{slug}/picture")
        assert answer.headers["Content-Type"] == "image/svg+xml", slug

    unchanged = {"If-None-Match": answer.headers["ETag"]}
    assert api.http.get(answer.url, headers=unchanged).status_code == 304
    assert api.http.get("/items/nothing/picture").status_code == 404
