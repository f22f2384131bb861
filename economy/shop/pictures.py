"""Serves items' pictures."""

from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import conditional_page, require_safe

from economy.shop.models import Item, Picture

STARTER_PICTURES = Path(__file__).with_name("starter")

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Access-Control-Allow-Origin": "*",
    "Cache-Control": "public, max-age=300, stale-while-revalidate=86400",
}


def path_of(item: Item) -> str:
    """It changes with the picture, so that no cache shows an old one."""
    path = reverse("item-picture", args=[item.slug])
    return f"{path}?v={item.picture_digest}" if item.picture_digest else path


@require_safe
@conditional_page
def serve(request: HttpRequest, slug: str) -> HttpResponse:
    """It takes no token, since a browser sends none for an image."""
    item = get_object_or_404(Item, slug=slug)
    if uploaded := Picture.objects.filter(item=item).first():
        return HttpResponse(bytes(uploaded.webp), content_type="image/webp", headers=HEADERS)
    if (starter := STARTER_PICTURES / f"{item.slug}.svg").is_file():
        return HttpResponse(starter.read_bytes(), content_type="image/svg+xml", headers=HEADERS)
    raise Http404
