from uuid import UUID

from accounts.inbox import BaseNotice


class MessageArrived(BaseNotice, frozen=True, tag="message"):
    """Staff have written to you alone. It is in `/me/messages`."""

    message: UUID
