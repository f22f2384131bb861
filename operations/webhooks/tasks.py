from typing import Any

from celery.signals import worker_shutting_down

from common.scheduling.due import Now
from common.scheduling.sweeps import sweep
from operations.webhooks import delivery, services


@sweep(every=0.25, is_slow=True, when=[delivery.with_work(Now())])
def deliver_webhooks() -> None:
    delivery.deliver_due()


@sweep(every=300)
def forget_old_webhook_attempts() -> None:
    services.forget_old()


@worker_shutting_down.connect
def begin_no_more_batches(**_: Any) -> None:
    delivery.is_stopping.set()
