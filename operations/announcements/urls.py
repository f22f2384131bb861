from django.urls import path

from operations.announcements import api

api_patterns = [
    path("announcements", api.AnnouncementsView.as_view()),
    path("announcements/<uuid:announcement_id>/approve", api.ApproveAnnouncementView.as_view()),
    path("announcements/<uuid:announcement_id>/withdraw", api.WithdrawAnnouncementView.as_view()),
    path("me/messages", api.MessagesView.as_view()),
    path("me/messages/<uuid:message_id>/read", api.ReadMessageView.as_view()),
    path("me/messages/<uuid:message_id>/claim", api.ClaimGiftView.as_view()),
    path("me/message-settings", api.MessageSettingsView.as_view()),
]
