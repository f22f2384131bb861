from tests.economy.shop.wardrobe import owned, wear

PRIZE = {"item": "champion", "reason": "A draw"}


def test_a_prize_item_follows_the_result(opened, staff_with):
    tournament, (first, second) = opened(2, rounds=1)
    path = f"{tournament.path}/prize-items"
    tournament.director.post(path, PRIZE, expect=403)
    added = staff_with("support").post(path, PRIZE)
    assert added["prize_items"] == [{"item": "champion", "name": "The Champion", "places": 1}]
    tournament.direct("start")

    tournament.play_out()
    assert (owned(first), owned(second)) == (["champion"], [])
    wear(first, avatar="champion")

    (table,) = tournament.tables()
    places = [1 if player is second else 2 for player in tournament.seated(table)]
    tournament.correct("override", table, places=places)
    assert (owned(first), owned(second), first.get("/me")["avatar"]) == ([], ["champion"], None)

    tournament.direct("cancel", reason="A mistake")
    assert owned(second) == []
    tournament.check_books()


def test_prize_items_count_as_house_money(opened, staff_with):
    support, (tournament, _) = staff_with("support"), opened()
    reopening, _ = opened(starts_when_full=True, reopens=True)

    support.post(f"{reopening.path}/prize-items", PRIZE, expect=400)
    support.post(f"{tournament.path}/prize-items", PRIZE | {"places": 41}, expect=403)
    support.post(f"{tournament.path}/prize-items", PRIZE | {"places": 40})

    support.post(f"{tournament.path}/house-money", {"amount": 1, "reason": "More"}, expect=403)
    support.post(f"{tournament.path}/entry", expect=403)
