from uuid import UUID

import pytest

from accounts import players
from economy.models import Policy
from economy.shop.models import Item, Ownership
from operations.announcements import messages as service
from tests.economy.promotions.offers import in_hours
from tests.games.tournaments.driver import ApiTournament
from tests.operations.announcements.mail import announce, claim, messages

WHY = {"reason": "Agreed"}
embedded_only = pytest.mark.embedded_only


def grant(staff, player, amount):
    path = f"/players/{player.id}/adjustments"
    return staff.request("POST", path, {"amount": amount, **WHY}).status_code


def test_it_is_claimed_once_and_only_by_those_registered_before(api, support, ada):
    Item.objects.create(slug="hat", name="Hat", slot="avatar", price=30)
    guest, convert = api.guest(), api.guest()
    made = announce(support, gift={"coins": 70, "item": "hat"})
    latecomer = api.player()
    players.register(name="convert", password=None, guest_id=UUID(convert.id))

    first, again = claim(ada, made), claim(ada, made, expect=200)

    assert first == again
    assert (first["balance"], first["message"]["read"], made["gift_total"]) == (570, True, 100)
    assert Ownership.objects.get().player.name == "ada"
    assert claim(guest, made, expect=403)["code"] == "registration_required"
    for other in (latecomer, convert, support):
        assert [message["gift"] for message in messages(other)] == [None]
        assert claim(other, made, expect=409)["code"] == "no_gift"


@pytest.mark.postgresql_only
def test_twenty_claims_at_once_give_one_gift(committing_db, support, ada, at_once):
    made = announce(support, gift={"coins": 70})

    claims = at_once([lambda: service.claim(UUID(ada.id), UUID(made["id"]))] * 20)

    assert (sum(is_new for _, is_new in claims), ada.balance()) == (1, 570)


@embedded_only
def test_its_size_times_its_audience_counts_toward_the_cap(support, ada, bob):
    Policy.objects.create(approval_threshold=100)
    assert announce(support, gift={"coins": 40})["gift_total"] == 80
    announce(support, gift={"coins": 11}, expect=202)

    for _ in range(3):
        announce(support, player=ada.id, gift={"coins": 100})
    announce(support, player=ada.id, gift={"coins": 1}, expect=202)

    assert [grant(support, bob, amount) for amount in (100, 21, 20)] == [201, 202, 201]
    own = announce(support, player=support.id, gift={"coins": 1}, expect=403)
    assert own["code"] == "not_for_oneself"


@embedded_only
def test_a_large_one_waits_for_a_second_person(staff_with, admin_as, ada):
    sender, colleague = staff_with("economist"), admin_as("economist")
    made = announce(sender, "Jackpot", gift={"coins": 200_000}, expect=202)
    claim(ada, made, expect=404)
    refusal = sender.post(f"/announcements/{made['id']}/approve", WHY, expect=403)
    assert refusal["code"] == "second_person_required"
    assert "Jackpot" in colleague.read("/admin/approvals/")

    colleague.act(f"/admin/announcements/announcement/{made['id']}/approve-announcement/", **WHY)

    assert claim(ada, made)["balance"] == 200_500
    assert sender.get("/announcements")["results"][0]["gift_total"] == 200_000
    assert grant(sender, ada, 100_000) == 201


@embedded_only
@pytest.mark.parametrize(("arrivals", "status"), [(1, "sent"), (2, "pending")])
def test_a_scheduled_one_is_counted_again_when_due(api, workers, support, ada, arrivals, status):
    Policy.objects.create(approval_threshold=100)
    made = announce(support, gift={"coins": 40}, starts_at=in_hours(48))
    for _ in range(arrivals):
        api.player()
    workers.wait(48 * 3600 + 1)
    claim(ada, made, expect=404)

    workers.sweep()

    (listed,) = support.get("/announcements")["results"]
    assert (listed["status"], listed["gift_total"]) == (status, 40 * (1 + arrivals))
    claim(ada, made, expect=201 if status == "sent" else 404)


@embedded_only
def test_an_entrant_who_pauses_and_returns_keeps_theirs(api, workers, support, ada, bob):
    arena, latecomer = ApiTournament(api.staff(), workers, format="arena", minutes=10), api.player()
    arena.enter(ada, bob)
    arena.direct("start")
    made = announce(support, tournament=arena.id, gift={"coins": 70})
    workers.wait(1)

    arena.withdraw(ada)
    for player in (ada, latecomer):
        player.request("POST", f"{arena.path}/entry").raise_for_status()

    assert claim(ada, made)["balance"] == 570
    assert claim(latecomer, made, expect=409)["code"] == "no_gift"
