from django.urls import path

from accounts.friends import api

api_patterns = [
    path("players", api.PlayersView.as_view()),
    path("me/friends", api.FriendsView.as_view()),
    path("me/friends/<uuid:player_id>", api.FriendView.as_view()),
    path("me/privacy", api.PrivacyView.as_view()),
    path("me/invite-link", api.MyLinkView.as_view()),
    path("invite-links/<slug:code>", api.LinkView.as_view()),
    path("invite-links/<slug:code>/accept", api.AcceptLinkView.as_view()),
]
