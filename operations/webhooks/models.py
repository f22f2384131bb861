from datetime import timedelta
from urllib.parse import urlsplit

from django.db import models

from accounts.clients.encryption import EncryptedTextField
from accounts.retries import RetriedWork
from accounts.service_keys.models import ServiceKey
from common import clock
from common.ids import new_id
from common.models import Internal
from operations.feed.models import Event


class Webhook(models.Model):
    """A reader of the feed that posts what it reads. Only what fails needs a row of its own."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    url = models.TextField("URL")
    types = models.JSONField(default=list)  # With none it gets all, those of later releases too.
    key = models.ForeignKey(ServiceKey, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField("made", default=clock.now)
    off_because = models.TextField(blank=True)  # Empty while it is on.
    needs_attention = models.BooleanField(default=False)  # The server switched it off.

    position = models.BigIntegerField()  # Every event up to here has been tried.
    missed_until = models.DateTimeField(null=True)  # The latest event that was pruned undelivered.
    wants_test = models.BooleanField(default=False)
    failures_in_a_row = models.PositiveIntegerField(default=0)
    rests_until = models.DateTimeField(default=clock.now)  # It takes no new event before then.
    leased_until = models.DateTimeField(default=clock.now)  # A worker is sending for it.

    class Meta:
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        """The rest of the URL may be a secret."""
        return f"Webhook to {urlsplit(self.url).netloc}"

    @property
    def is_on(self) -> bool:
        return not self.off_because


class Secret(Internal):
    """The latest has no end. Earlier ones sign beside it for a while."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="secrets")
    text = EncryptedTextField()
    ends_at = models.DateTimeField(null=True)


class Retry(RetriedWork):
    first_wait = timedelta(seconds=10)

    pk = models.CompositePrimaryKey("webhook", "event")
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="retries", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    failing_since = models.DateTimeField()

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["webhook", "due_at"], name="retries_by_webhook")]

    def __str__(self) -> str:
        return f"event {self.event_id} for webhook {self.webhook_id}"


class Attempt(Internal):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="attempts", db_index=False)
    event = models.UUIDField()
    type = models.CharField(max_length=40)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    milliseconds = models.PositiveIntegerField()
    delivered = models.BooleanField()
    status = models.PositiveSmallIntegerField(null=True)
    answer = models.TextField(blank=True)  # The start of its body, or why there was none.

    class Meta(Internal.Meta):
        indexes = [models.Index(fields=["webhook", "-id"], name="attempts_by_webhook")]
