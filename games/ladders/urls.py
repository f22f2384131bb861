from django.urls import path

from games.ladders.api import ladders, profiles, queue, quick_play, standings

api_patterns = [
    path("ladders", ladders.LaddersView.as_view()),
    path("ladders/<slug:slug>", ladders.LadderView.as_view()),
    path("ladders/<slug:slug>/seasons", ladders.SeasonsView.as_view()),
    path("ladders/<slug:slug>/queue", queue.QueueView.as_view()),
    path("ladders/<slug:slug>/standings", standings.StandingsView.as_view()),
    path("ladders/<slug:slug>/standings/me", standings.MyStandingView.as_view()),
    path("ladders/<slug:slug>/standings/around-me", standings.AroundMeView.as_view()),
    path("ladders/<slug:slug>/standings/friends", standings.FriendsStandingsView.as_view()),
    path("quick-play", quick_play.QuickPlayView.as_view()),
    path("me/cooldown", queue.CooldownView.as_view()),
    path("players/<uuid:player_id>", profiles.ProfileView.as_view()),
    path("players/<uuid:player_id>/games", profiles.PlayerGamesView.as_view()),
    path("players/<uuid:player_id>/rating-history", profiles.RatingHistoryView.as_view()),
]
