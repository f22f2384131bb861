from django.urls import path

from games.tournaments import pages
from games.tournaments.api import directing, entries, tournaments

TOURNAMENT = "tournaments/<uuid:tournament_id>"
ENTRANT = f"{TOURNAMENT}/entries/<uuid:player_id>"
TABLE = f"{TOURNAMENT}/rounds/<int:number>/tables/<int:table>"

api_patterns = [
    path("tournaments", tournaments.TournamentsView.as_view()),
    path(TOURNAMENT, tournaments.TournamentDetailView.as_view()),
    path(f"{TOURNAMENT}/pairings", tournaments.PairingsView.as_view()),
    path(f"{TOURNAMENT}/pairings.csv", tournaments.PairingsFileView.as_view()),
    path(f"{TOURNAMENT}/standings", tournaments.StandingsView.as_view()),
    path(f"{TOURNAMENT}/standings.csv", tournaments.StandingsFileView.as_view()),
    path(f"{TOURNAMENT}/bracket", tournaments.BracketView.as_view()),
    path(f"{TOURNAMENT}/entry", entries.OwnEntryView.as_view()),
    path(f"{TOURNAMENT}/eligibility", entries.EligibilityView.as_view()),
    path(f"{TOURNAMENT}/check-in", entries.CheckInView.as_view()),
    path(f"{TOURNAMENT}/entries", entries.EntriesView.as_view()),
    path("games/<uuid:game_id>/tournament", tournaments.TournamentGameView.as_view()),
    path("me/tournaments", entries.OwnEntriesView.as_view()),
    path(f"{TOURNAMENT}/clone", tournaments.CloneView.as_view()),
    path(f"{TOURNAMENT}/start", directing.StartView.as_view()),
    path(f"{TOURNAMENT}/cancel", directing.CancelView.as_view()),
    path(f"{TOURNAMENT}/stop", directing.StopView.as_view()),
    path(f"{TOURNAMENT}/pause", directing.PauseView.as_view()),
    path(f"{TOURNAMENT}/resume", directing.ResumeView.as_view()),
    path(f"{TOURNAMENT}/hold", directing.HoldView.as_view()),
    path(f"{TOURNAMENT}/release", directing.ReleaseView.as_view()),
    path(f"{TOURNAMENT}/add-time", directing.AddTimeView.as_view()),
    path(f"{TOURNAMENT}/sign-off", directing.SignOffView.as_view()),
    path(f"{TOURNAMENT}/prize-items", directing.PrizeItemsView.as_view()),
    path(f"{TOURNAMENT}/house-money", directing.HouseMoneyView.as_view()),
    path(f"{TOURNAMENT}/hand-over", directing.HandOverView.as_view()),
    path(f"{ENTRANT}/check-in", directing.CheckInEntrantView.as_view()),
    path(f"{ENTRANT}/withdraw", directing.WithdrawEntrantView.as_view()),
    path(f"{ENTRANT}/disqualify", directing.DisqualifyView.as_view()),
    path(f"{ENTRANT}/reinstate", directing.ReinstateView.as_view()),
    path(f"{TABLE}/override", directing.OverrideView.as_view()),
    path(f"{TABLE}/replay", directing.ReplayView.as_view()),
]

page_patterns = [
    path("tournaments", pages.index_page, name="tournaments-page"),
    path(TOURNAMENT, pages.tournament_page, name="tournament-page"),
]
