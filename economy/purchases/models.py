from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from accounts.clients.encryption import EncryptedTextField
from accounts.clients.google import validate_service_account
from accounts.clients.mobile_extra import MobileCredentials
from accounts.clients.models import OPERATOR, ClientApp
from accounts.identities.models import validate_apple_key
from accounts.models import Player
from accounts.retries import RetriedWork
from common import clock
from common.ids import new_id
from common.models import Internal
from economy.models import Transfer
from economy.promotions.models import Promotion

LARGEST_PACK = 1_000_000
PRODUCT_ID = r"^[A-Za-z0-9][A-Za-z0-9._-]*$"
LONGEST_PRODUCT_ID = 150
# A refund's share is in thousandths of a percent, as Apple gives it.
WHOLE = 100_000


class Store(models.TextChoices):
    APPLE = "apple", "App Store"
    GOOGLE = "google", "Google Play"


class Seller(MobileCredentials):
    """An app's account with a store."""

    may_sell = models.BooleanField(
        "approved to sell",
        default=False,
        help_text="The publisher is paid, and this server gives coins. Refunds always apply.",
    )
    sandbox_earns = models.BooleanField(
        "test purchases earn coins",
        default=False,
        help_text="They cost nothing, and the publisher chooses who may make them.",
    )

    class Meta(MobileCredentials.Meta):
        abstract = True


class AppStoreSeller(Seller):
    bundle_id = models.CharField("bundle ID", max_length=155)
    apple_id = models.PositiveBigIntegerField(
        "Apple ID", help_text="The app's number, under App Information in App Store Connect."
    )
    issuer_id = models.CharField("issuer ID", max_length=36)
    key_id = models.CharField("key ID", max_length=10)
    private_key = EncryptedTextField(
        validators=[validate_apple_key],
        help_text="The .p8 file of an In-App Purchase key. It fetches refunds that were missed.",
    )

    probe = "economy.purchases.app_store_history.probe"

    class Meta(Seller.Meta):
        verbose_name = "App Store purchases"


class GooglePlaySeller(Seller):
    package_name = models.CharField(max_length=255)
    service_account = EncryptedTextField(
        validators=[validate_service_account],
        help_text="The JSON key of an account that may view financial data and manage orders.",
    )

    probe = "economy.purchases.google_play.probe"

    class Meta(Seller.Meta):
        verbose_name = "Google Play purchases"


class Pack(models.Model):
    """A consumable product of one app. Its price is set in the stores."""

    app = models.ForeignKey(
        ClientApp, models.PROTECT, related_name="+", limit_choices_to=~models.Q(pk=OPERATOR)
    )
    product_id = models.CharField(
        "product ID",
        max_length=LONGEST_PRODUCT_ID,
        validators=[RegexValidator(PRODUCT_ID, "Use letters, digits, dots, hyphens and _ only.")],
        help_text="As in App Store Connect and the Play Console.",
    )
    coins = models.PositiveIntegerField(
        validators=[MinValueValidator(1), MaxValueValidator(LARGEST_PACK)],
        help_text="A change applies to receipts sent from then on.",
    )
    on_sale = models.BooleanField(
        default=True, help_text="Otherwise apps do not list it, but its receipts still count."
    )

    class Meta:
        default_permissions = ["add", "change", "view"]
        constraints = [
            models.UniqueConstraint(fields=["app", "product_id"], name="product_is_one_pack")
        ]

    def __str__(self) -> str:
        return self.product_id


class Purchase(RetriedWork):
    """One payment to a store. It has no player if its refund came before its receipt.

    Its retried work is to tell Google Play to consume it.
    """

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    store = models.CharField(max_length=10, choices=Store)
    reference = models.TextField(help_text="Apple's transaction ID or Google's purchase token.")
    order_id = models.CharField("order ID", max_length=100, blank=True, db_index=True)
    app = models.ForeignKey(ClientApp, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+", db_index=False)
    product_id = models.CharField("product ID", max_length=LONGEST_PRODUCT_ID, blank=True)
    quantity = models.PositiveIntegerField(default=1)
    is_sandbox = models.BooleanField("test purchase", default=False)
    coins = models.PositiveBigIntegerField(default=0)
    # The part of `coins` that the promotion added. A refund takes back its share of both.
    bonus = models.PositiveBigIntegerField(default=0, db_default=0)
    promotion = models.ForeignKey(
        Promotion, models.PROTECT, null=True, related_name="+", db_index=False
    )
    refunded = models.PositiveBigIntegerField(default=0)
    # What stands in the ledger: the coins less those refunded.
    credit = models.ForeignKey(
        Transfer, models.PROTECT, null=True, related_name="+", db_index=False
    )
    at = models.DateTimeField("when", default=clock.now)

    class Meta:
        default_permissions = ["view"]
        indexes = [
            models.Index(fields=["player", "id"], name="purchases_by_player"),
            models.Index(
                fields=["id"], condition=models.Q(refunded__gt=0), name="purchases_refunded"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["store", "reference"], name="payment_counts_once")
        ]

    def __str__(self) -> str:
        return f"{self.get_store_display()} order {self.order_id or self.id}"


class Refund(Internal):
    """One word from a store: that `units` more were refunded, or else that `share` of the whole
    purchase now is. A share of 0 reverses a refund."""

    purchase = models.ForeignKey(Purchase, models.PROTECT, related_name="refunds", db_index=False)
    key = models.CharField(max_length=100)
    share = models.PositiveIntegerField()
    units = models.PositiveIntegerField(null=True)
    # Then `units` counts all refunds so far, of which other rows may tell as well.
    is_total = models.BooleanField(default=False, db_default=False)
    at = models.DateTimeField(help_text="By the store's clock.")

    class Meta(Internal.Meta):
        constraints = [
            models.UniqueConstraint(fields=["purchase", "key"], name="refund_counts_once")
        ]

    def __str__(self) -> str:
        if self.units:
            return f"{self.units} refunded{' in all' if self.is_total else ''}"
        return f"{self.share / WHOLE:.0%} refunded" if self.share else "Refund reversed"
