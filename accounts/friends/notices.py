from datetime import timedelta

from accounts.inbox import BaseNotice
from accounts.push.alerts import Alert
from accounts.shapes import PlayerRef
from common import clock
from common.wording import say

# Also how long it is before the same player's next request is pushed.
PUSHED_FOR = timedelta(days=1)


class FriendRequest(BaseNotice, frozen=True, tag="friend_request"):
    """This player asks to be your friend."""

    player: PlayerRef

    def alert(self) -> Alert:
        return Alert(
            type="friend_request",
            game=self.player.id,
            deadline=clock.now() + PUSHED_FOR,
            title="Friend request",
            body=say("{name} asks to be your friend.", name=self.player.name),
            names=self.player.id,
        )


class FriendAdded(BaseNotice, frozen=True, tag="friend_added"):
    """This player accepted your request or your link, and is now your friend."""

    player: PlayerRef
