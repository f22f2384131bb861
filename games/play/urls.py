from django.urls import path

from games.play.api import company, lobby, playing, study

api_patterns = [
    path("games/<uuid:game_id>/moves", playing.MovesView.as_view()),
    path("games/<uuid:game_id>/events", playing.EventsView.as_view()),
    path("games/<uuid:game_id>", playing.GameDetailView.as_view()),
    path("games", lobby.GamesView.as_view()),
    path("games/join", lobby.JoinByCodeView.as_view()),
    path("games/<uuid:game_id>/join", lobby.JoinView.as_view()),
    path("games/<uuid:game_id>/decline", lobby.DeclineView.as_view()),
    path("games/<uuid:game_id>/presence", company.PresenceView.as_view()),
    path("games/<uuid:game_id>/rematch", company.RematchView.as_view()),
    path("games/<uuid:game_id>/record", study.RecordView.as_view()),
    path("games/<uuid:game_id>/hints", study.HintsView.as_view()),
    path("me/opponents", company.OpponentsView.as_view()),
    path("rulesets/<slug:ruleset>/simulate", study.SimulationView.as_view()),
]
