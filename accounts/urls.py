from django.urls import path

from accounts.api import auth, devices, events, me

api_patterns = [
    path("auth/guest", auth.GuestView.as_view()),
    path("auth/register", auth.RegisterView.as_view()),
    path("auth/login", auth.LoginView.as_view()),
    path("auth/refresh", auth.RefreshView.as_view()),
    path("auth/logout", auth.LogoutView.as_view()),
    path("countries", me.CountriesView.as_view()),
    path("me", me.MeView.as_view()),
    path("me/password", me.PasswordView.as_view()),
    path("me/email", me.EmailView.as_view()),
    path("me/devices", devices.DevicesView.as_view()),
    path("me/devices/<uuid:device_id>", devices.DeviceView.as_view()),
    path("me/apps", devices.AppsView.as_view()),
    path("me/apps/<str:client_id>", devices.AppView.as_view()),
    path("me/events", events.NoticesView.as_view()),
]
