from accounts.inbox import BaseNotice


class ItemAdjusted(BaseNotice, frozen=True, tag="item"):
    """Staff have given you an item or, if `given` is false, taken one back."""

    item: str
    name: str
    given: bool
    reason: str
