"""Settings, by subject. docs/settings.md lists the variables that operators set."""

import django_stubs_ext

from config.settings.admin import *
from config.settings.api import *
from config.settings.apps import *
from config.settings.environment import DATA_DIR as DATA_DIR
from config.settings.logs import *
from config.settings.mobile import *
from config.settings.security import *
from config.settings.sign_in import *
from config.settings.stack import *
from config.settings.webhooks import *

# Lets Django's generic classes be subscripted at run time, as their stubs expect.
django_stubs_ext.monkeypatch()
