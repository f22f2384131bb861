from pathlib import Path

INSTALLED_APPS = [
    "config",
    "operations",
    "operations.overview",
    "operations.feed",
    "operations.webhooks",
    "operations.announcements",
    "operations.reports",
    "games.statistics",
    "games.watching",
    "games.fairplay",
    "games.web",
    "games.lessons",
    "games.emotes",
    "games.tournaments",
    "games.ladders",
    "games.analysis",
    "games.play",
    "economy.shop",
    "economy.promotions",
    "economy.purchases",
    "economy",  # Locks wallets.
    "accounts.push",
    "accounts.presence",
    "accounts.friends",
    "accounts.blocking",
    "accounts.sanctions",
    "accounts.identities",
    "accounts.mail",
    "accounts.oauth",
    "accounts.clients",
    "accounts.service_keys",
    "accounts.staff",
    "accounts",
    "common",
    "unfold.apps.BasicAppConfig",
    "config.admin_app.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_otp",
    "django_otp.plugins.otp_totp",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

# The apps that have a `receivers` module, in the order in which their receivers hear a signal.
# Receivers share the sender's transaction, so this follows the lock order in docs/architecture.md.
RECEIVER_ORDER = [
    "operations.reports",
    "operations.announcements",
    "operations.overview",
    "games.fairplay",
    "games.tournaments",  # Locks tournaments.
    "games.ladders",  # Locks ladders and seasons, then players.
    "games.play",  # Locks live games.
    "games.lessons",  # Locks live games.
    "games.emotes",
    "games.analysis",
    "economy",  # Locks wallets.
    "economy.purchases",
    "economy.shop",
    "games.statistics",  # Locks statistics.
    "games.watching",
    "accounts.push",
    "accounts.friends",
    "accounts.blocking",
    "accounts.sanctions",
    "accounts.identities",
    "accounts.mail",
    "accounts.staff",
    "operations.webhooks",
    "operations.feed",  # It tells of what the others did.
]

# Hosts, body sizes, CORS and the API's headers are common.http.front's work: it stands in front
# of the hot endpoints too, which pass through no middleware.
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "common.http.cookies.allow_cookies_over_plain_http",
    "operations.keys.retired.drop_retired_keys",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

ROOT_URLCONF = "config.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
# Served from the installed packages, so that there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True
# The web table runs on the client kit, which the wheel holds at the same path.
STATICFILES_DIRS = [("client", Path(__file__).parents[2] / "clients/js/src")]
