def announce(staff, title="Hello", *, expect=201, **more):
    return staff.post(
        "/announcements", {"title": title, "body": "Some news."} | more, expect=expect
    )


def messages(player, **options):
    return player.get("/me/messages", **options)["results"]


def titles(player):
    return [message["title"] for message in messages(player)]


def claim(player, announcement, expect=201):
    return player.post(f"/me/messages/{announcement['id']}/claim", expect=expect)
