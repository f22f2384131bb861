from django.urls import path

from accounts.identities import api

api_patterns = [
    path("auth/apple", api.AppleSignInView.as_view()),
    path("auth/apple/notifications/<slug:client_id>", api.AppleEventsView.as_view()),
    path("auth/google", api.GoogleSignInView.as_view()),
    path("auth/oidc", api.OpenIdSignInView.as_view()),
    path("me/identities", api.IdentitiesView.as_view()),
    path("me/identities/apple", api.AppleLinkView.as_view()),
    path("me/identities/google", api.GoogleLinkView.as_view()),
    path("me/identities/oidc", api.OpenIdLinkView.as_view()),
]
