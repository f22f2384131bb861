from typing import Annotated

import msgspec
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of, player_of
from common.api import ApiView, Input, Page, PageQuery, PublicView, operation, paginate, reply
from common.http.addresses import address_of
from common.http.rate_limits import RateLimit
from economy.promotions.terms import terms_at
from economy.purchases import services
from economy.purchases.models import LONGEST_PRODUCT_ID, PRODUCT_ID, Purchase
from economy.purchases.shapes import PackOnSale, PurchaseView, StoreName

# Each may cost a call from the publisher's quota with Google.
BAD_RECEIPTS_BY_PLAYER = RateLimit("receipt", per_minute=30, detail="Too many refused receipts.")
BAD_NOTIFICATIONS_BY_ADDRESS = RateLimit(
    "store-notification", per_minute=120, detail="Too many refused notifications."
)

MAY_NOT_BUY = ["not_approved_to_sell", "registration_required"]
RECEIPT_REFUSALS = {
    403: MAY_NOT_BUY,
    409: ["not_configured", "other_account", "purchase_refunded", "purchase_pending"],
    422: ["invalid_receipt", "sandbox_purchase", "no_such_pack"],
    503: ["store_unavailable"],
}


class PacksQuery(msgspec.Struct, frozen=True):
    store: StoreName


class AppleReceipt(Input, frozen=True):
    signed_transaction: Annotated[
        str, Meta(max_length=30_000, description="StoreKit 2's `jwsRepresentation`.")
    ]


class GoogleReceipt(Input, frozen=True):
    product_id: Annotated[str, Meta(max_length=LONGEST_PRODUCT_ID, pattern=PRODUCT_ID)]
    purchase_token: Annotated[str, Meta(max_length=2000, pattern=r"^[A-Za-z0-9_-][!-~]*$")]


class AppleNotification(msgspec.Struct, frozen=True, rename="camel"):
    """Apple may add fields."""

    signed_payload: Annotated[str, Meta(max_length=100_000)]


class NotificationTaken(msgspec.Struct):
    pass


def _app_of(request: Request) -> str:
    return caller_of(request).access.sign_in_app_id


class PacksView(ApiView):
    @operation(
        "list_packs",
        answers={200: Page[PackOnSale]},
        refusals={403: [*MAY_NOT_BUY, "sanctioned"], 409: ["not_configured"]},
    )
    def get(self, request: Request, query: PacksQuery) -> HttpResponse:
        """What your app sells in a store, smallest first. If this is refused, offer nothing."""
        packs = services.packs_for(player_of(request), _app_of(request), query.store)
        terms = terms_at()
        return reply(Page([PackOnSale.of(pack, terms) for pack in packs], None))


class PurchasesView(ApiView):
    @operation("list_purchases", answers={200: Page[PurchaseView]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """Your purchases, newest first."""
        purchases = Purchase.objects.filter(player=caller_of(request).pk)
        return reply(paginate(request, query, purchases, order=["-id"], show=PurchaseView.of))


# A receipt is its own idempotency key. Keeping the answer would hold a transaction open meanwhile.


class ApplePurchaseView(ApiView):
    calls_outside = "app_store"

    @operation(
        "redeem_apple_purchase",
        answers={200: PurchaseView},
        refusals=RECEIPT_REFUSALS,
        keep_answer=False,
    )
    def post(self, request: Request, body: AppleReceipt) -> HttpResponse:
        """Credits a pack once, however often it is sent. Then finish the transaction."""
        player = player_of(request)
        with BAD_RECEIPTS_BY_PLAYER.counting_failures(player.id):
            purchase = services.redeem_from_apple(
                player, _app_of(request), signed_transaction=body.signed_transaction
            )
        return reply(PurchaseView.of(purchase))


class GooglePurchaseView(ApiView):
    calls_outside = "google_play"

    @operation(
        "redeem_google_purchase",
        answers={200: PurchaseView},
        refusals=RECEIPT_REFUSALS,
        keep_answer=False,
    )
    def post(self, request: Request, body: GoogleReceipt) -> HttpResponse:
        """Credits a pack once, however often it is sent. The server then consumes it."""
        player = player_of(request)
        with BAD_RECEIPTS_BY_PLAYER.counting_failures(player.id):
            purchase = services.redeem_from_google(
                player, _app_of(request), product_id=body.product_id, token=body.purchase_token
            )
        return reply(PurchaseView.of(purchase))


class AppleNotificationsView(PublicView):
    calls_outside = "app_store"

    @operation(
        "take_apple_notification",
        answers={200: NotificationTaken},
        refusals={409: ["not_configured"], 422: ["invalid_receipt"], 503: ["store_unavailable"]},
        keep_answer=False,
    )
    def post(self, request: Request, client_id: str, body: AppleNotification) -> HttpResponse:
        """For Apple to call: App Store Server Notifications, version 2."""
        with BAD_NOTIFICATIONS_BY_ADDRESS.counting_failures(address_of(request)):
            services.hear_from_apple(client_id, body.signed_payload)
        return reply(NotificationTaken())
