_SENDING = ["announcements.view_announcement", "announcements.add_announcement"]

ROLE_PERMISSIONS = {"support": _SENDING, "economist": _SENDING}
