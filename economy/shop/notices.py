from accounts.inbox import BaseNotice


class ItemAdjusted(BaseNotice, frozen=True, tag="item"):
    """You were granted or have won an item or, if `given` is false, it was taken back."""

    item: str
    name: str
    given: bool
    reason: str
