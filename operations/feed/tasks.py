from common.scheduling.sweeps import sweep
from operations.feed import log


# Readers and webhooks do this for themselves. With neither, it keeps the pending events few.
@sweep(every=30)
def number_feed_events() -> None:
    log.number_pending()


@sweep(every=3600)
def forget_old_feed_events() -> None:
    log.forget_old()
