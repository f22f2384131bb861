"""Newcomers meet at the web table."""

import secrets

import pytest
from playwright.sync_api import expect

from harness.client import PASSWORD, play_out
from harness.processes import wait_until
from tests.accounts.friends.circle import befriend, set_privacy

pytestmark = pytest.mark.embedded_only


def register(seat, name):
    """From a screen that offers an account. They come back to it."""
    seat.name = f"{name}-{secrets.token_hex(3)}"
    seat.press("Create an account")
    form = seat.page.locator("section", has_text="New here")
    form.get_by_label("Name").fill(seat.name)
    form.get_by_label("Password", exact=True).fill(PASSWORD)
    form.get_by_role("button").click()
    seat.shows(seat.name, ".who")
    return seat


def panel(title):
    return f'section:has(> h2:text-is("{title}"))'


def become_friends(asker, other):
    asker.page.get_by_label("The start of their name").fill(other.name[:-1].upper())
    asker.press("Search")
    asker.press("Add friend", f'.person:has-text("{other.name}")')
    other.press("Accept", panel("Friend requests"))
    asker.shows(other.name, panel("Your friends"))


def invite(host, guest):
    """From the friends screen, to the deal. Gives the game's id."""
    host.press("Invite", f'{panel("Your friends")} .person:has-text("{guest.name}")')
    host.page.locator("dialog").get_by_label("10 min").check()
    host.press("Send the invitation")
    guest.press("Answer", ".toasts")
    guest.press("Join the game")
    for seat in (host, guest):
        expect(seat.page.locator(".hand [data-card]").first).to_be_visible()
    return host.game_id()


def test_two_newcomers_find_each_other_become_friends_and_play(new_seat, server, axe):
    ada = register(new_seat("phone").open("friends"), "ada")
    bob = register(new_seat().open("friends"), "bob")

    become_friends(ada, bob)

    ada.shows("Online", panel("Your friends"))
    axe(ada.page)
    assert ada.fits_the_screen()

    fan = new_seat().become(third := server.player())
    befriend(third, ada.client)
    for seat in (ada, bob):
        set_privacy(seat.client, friends_may_watch=True)
    game_id = invite(ada, bob)
    fan.open("friends").press("Watch", panel("Your friends"))
    fan.shows("Watching")
    for speaker, hearer in ((ada, bob), (bob, ada)):
        speaker.page.get_by_role("button", name="Say something").click()
        speaker.page.get_by_role("button", name="Good luck!").click()
        hearer.shows(f"{speaker.name} says: Good luck!", "#announcer")

    mover = ada if ada.client.view(game_id)["you"] == 0 else bob
    fan.sees(mover.play({"type": "draw", "from": "stock"}))
    assert fan.hand() == []
    play_out(game_id, [ada.client, bob.client])
    end = ada.client.view(game_id)
    fan.shows("Watch the replay")

    path = f"/players/{ada.client.id}/stats"
    wait_until(lambda: third.get(path)["rulesets"][0]["games"], seconds=60, what="the settlement")
    place = end["result"]["places"][end["you"]]
    winner, loser = (ada, bob) if place == 1 else (bob, ada)
    loser.open(f"players/{winner.client.id}").shows("Against you1 won, 0 drawn, 0 lost")
    winner.open(f"players/{loser.client.id}").shows("Against you0 won, 0 drawn, 1 lost")
    axe(ada.page)


def test_a_link_brings_a_newcomer_who_then_fills_in_their_profile(new_seat, server, axe):
    host = server.player()
    code = host.call("PUT", "/me/invite-link")["code"]
    seat = register(new_seat("phone").open(f"invite/{code}"), "cyd")
    seat.press("Become friends")
    seat.shows(f"You and {host.name} are friends.")

    seat.open("account/profile")
    seat.page.locator("select").select_option(label="France")
    seat.press("Save country")
    seat.shows("Your country is saved.")
    seat.page.get_by_role("group", name="Who may invite").get_by_label("Nobody").check()
    seat.press("Save settings")
    seat.shows("Your settings are saved.")
    seat.page.get_by_label("Name", exact=True).fill(name := f"<i>{seat.name}")
    seat.press("Change name")
    seat.press("Change it")
    seat.shows(name, ".who")
    axe(seat.page)

    seat.press("My page")
    seat.shows(f"{name}France", "header.profile")
    axe(seat.page)
    assert seat.client.get("/me/privacy")["invitations"] == "nobody"
    assert host.get("/me/friends")["results"][0]["player"]["name"] == name
