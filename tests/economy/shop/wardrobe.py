def buy(player, slug="harlequin", price=150, expect=201):
    return player.post(f"/shop/{slug}/purchase", {"price": price}, expect=expect)


def wear(player, expect=200, **wearing):
    return player.call("PATCH", "/me", {"wearing": wearing}, expect=expect)


def owned(player):
    """Less the free ones."""
    return [item["slug"] for item in player.get("/me/items")["results"] if item["usual_price"]]
