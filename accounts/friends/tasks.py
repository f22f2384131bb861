from accounts.friends import links
from common.scheduling.sweeps import sweep


@sweep(every=3600)
def forget_expired_links() -> None:
    links.forget_expired()
