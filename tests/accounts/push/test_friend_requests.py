from tests.accounts.friends.circle import ask, block, part
from tests.accounts.push.phones import push_after, register


def test_a_request_is_pushed_once_however_often_it_is_made(fcm, ada, bob, workers):
    register(bob)
    for _ in range(2):
        part(ada, bob), ask(ada, bob)
        push_after(workers)

    (message,) = fcm.take()
    assert (message["data"]["type"], message["data"]["player"]) == ("friend_request", ada.id)
    assert message["notification"]["body"] == "ada asks to be your friend."


def test_a_block_stops_a_push_that_is_still_unsent(fcm, ada, bob, workers):
    register(bob), ask(ada, bob)

    block(bob, ada), ask(ada, bob)

    push_after(workers)
    assert fcm.take() == []
