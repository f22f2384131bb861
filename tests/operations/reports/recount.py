"""Every report, worked out again from the raw rows, with none of the roll-ups' code."""

from collections import Counter, defaultdict
from datetime import timedelta
from math import ceil

from accounts.models import Device, Player
from common import clock
from economy.models import Kind, Transfer, Wallet
from economy.promotions.models import Promotion
from economy.promotions.terms import Terms, terms_at
from economy.purchases.models import Purchase
from games.play.models import Seat
from operations.reports import forecast, tables

DAY = timedelta(days=1)
SIGNS = {"grants": -1, "sales": -1, "summons": 1, "shop": 1, "cuts": 1}


def percent(part, whole):
    return round(100 * part / whole, 1) if whole else None


class Raw:
    def __init__(self, app):
        self.today = clock.now().date()
        self.scope = tables.Scope(self.today - 59 * DAY, self.today, app)
        self.days = [self.today - n * DAY for n in range(59, -1, -1)]
        everyone = Player.objects.filter(is_staff=False, service_key=None)
        firsts = dict(Device.objects.order_by("-created_at").values_list("player", "app"))
        apps = {player.id: firsts.get(player.id, "") for player in everyone}
        self.players = [player for player in everyone if app in (None, apps[player.id])]
        self.active, self.ranked = defaultdict(set), set()
        dealt = Seat.objects.filter(
            player__in=self.players, game__status__in=["active", "finished"]
        )
        for player, at, mode in dealt.values_list("player", "game__created_at", "game__mode"):
            self.active[at.date()].add(player)
            self.ranked |= {player} if mode == "ranked" else set()
        self.sales = [each for each in Purchase.objects.all() if app in (None, each.app_id)]
        self.moved = []  # Each with its transfer, kind, whether it is a sink, and coins.
        for each in Transfer.objects.select_related("reverses").prefetch_related("postings"):
            postings = each.postings.all()
            owner = next((apps.get(p.wallet_id, "") for p in postings if p.wallet_id), "")
            for p in postings:
                if p.house in SIGNS and app in (None, owner):
                    kind, sign = (each.reverses or each).kind, SIGNS[p.house]
                    self.moved.append((each, kind, sign > 0, sign * p.amount))

    def joined_on(self, days):
        return [player for player in self.players if player.created_at.date() in days]

    def actives(self):
        def monthly(day):
            return len(set().union(*(self.active[day - n * DAY] for n in range(30))))

        return [[d, len(self.joined_on([d])), len(self.active[d]), monthly(d)] for d in self.days]

    def retention(self):
        rows = []
        for monday in sorted({day - day.weekday() * DAY for day in self.days}):
            cohort = self.joined_on([monday + n * DAY for n in range(7)])
            rows.append([monday, len(cohort)])
            for age in (1, 7, 30):
                dates = [(p.id, p.created_at.date() + age * DAY) for p in cohort]
                back = [pk in self.active[day] for pk, day in dates if day < self.today]
                rows[-1].append(percent(sum(back), len(back)))
        return rows

    def funnel(self):
        left = everyone = {player.id for player in self.players}
        rows = []
        for name, takers in {
            "Joined": everyone,
            "Played a game": set().union(*self.active.values()),
            "Registered": {player.id for player in self.players if not player.is_guest},
            "Played ranked": self.ranked,
            "Paid": everyone & set(Purchase.objects.values_list("player", flat=True)),
        }.items():
            left = left & takers
            rows.append([name, len(left), percent(len(left), len(everyone)), len(takers)])
        return rows

    def packs(self):
        sums = defaultdict(lambda: [0] * 5)
        for sale in self.sales:
            own = [1, sale.quantity, sale.coins, sale.refunded > 0, sale.refunded]
            sums[sale.product_id] = list(map(sum, zip(sums[sale.product_id], own, strict=True)))
        return [[pack, *row] for pack, row in sorted(sums.items())]

    def balances(self):
        wallets = dict(Wallet.objects.values_list("pk", "balance"))
        held = sorted(wallets.get(p.id, 0) for p in self.players if p.is_active and not p.is_guest)
        percentiles = (10, 25, 50, 75, 90, 99, 100) if held else ()
        return [
            [self.today, len(held), p, held[ceil(len(held) * p / 100) - 1]] for p in percentiles
        ]

    def sinks(self):
        sums = Counter()
        for _, kind, is_sink, coins in self.moved:
            sums.update({Kind(kind).label: coins, "All sinks" if is_sink else "All sources": coins})
        return {name: [n, percent(n, sums["All sources"])] for name, n in sums.items() if n}

    def stretch(self, first, last):
        days = [first + n * DAY for n in range((last - first).days + 1)]
        moved = [(is_sink, n) for each, _, is_sink, n in self.moved if each.at.date() in days]
        return [
            round(sum(len(self.active[day]) for day in days) / len(days), 1),
            len(self.joined_on(days)),
            sum(sale.quantity for sale in self.sales if sale.at.date() in days),
            *(sum(n for is_sink, n in moved if is_sink == wanted) for wanted in (False, True)),
        ]

    def gained_by(self, promotion):
        return sum(
            each.promotion_coins for each, *_ in self.moved if each.promotion == promotion.id
        )


def check_every_report():
    for app in {None, "", *Device.objects.values_list("app", flat=True)}:
        raw = Raw(app)
        for name in ("actives", "retention", "funnel", "packs", "balances"):
            assert getattr(tables, name)(raw.scope).rows == getattr(raw, name)(), (name, app)
        assert {row[0]: row[1:] for row in tables.sinks(raw.scope).rows if row[1]} == raw.sinks()
        compared = tables.promotions_compared(raw.scope).rows
        begun = {each.name: each for each in Promotion.objects.filter(starts_at__lte=clock.now())}
        assert Counter(row[0] for row in compared) == dict.fromkeys(begun, 5)
        for name, when, first, last, *figures, gained in compared:
            assert figures == raw.stretch(first, last)
            if when == "During":
                assert (first, gained) == (begun[name].starts_at.date(), raw.gained_by(begun[name]))


def check_the_forecast():
    happened, usual = Counter(), Terms(terms_at().standing)
    for _, kind, _, coins in Raw(None).moved:
        happened[kind] += coins

    lines = forecast.forecast(usual, usual)

    assert {line.kind: line.forecast for line in lines if line.forecast} == {
        kind: coins for kind, coins in happened.items() if coins
    }
