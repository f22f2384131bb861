from django.urls import path

from operations.webhooks import api

WEBHOOK = "webhooks/<uuid:webhook_id>"

api_patterns = [
    path("webhooks", api.WebhooksView.as_view()),
    path(WEBHOOK, api.WebhookView.as_view()),
    path(f"{WEBHOOK}/attempts", api.AttemptsView.as_view()),
    path(f"{WEBHOOK}/rotate-secret", api.RotateSecretView.as_view()),
    path(f"{WEBHOOK}/test", api.SendTestView.as_view()),
    path(f"{WEBHOOK}/replay", api.ReplayView.as_view()),
    path(f"{WEBHOOK}/switch-on", api.SwitchOnView.as_view()),
    path(f"{WEBHOOK}/switch-off", api.SwitchOffView.as_view()),
]
