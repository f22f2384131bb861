_EDITING = ["emotes.view_emote", "emotes.add_emote", "emotes.change_emote"]

ROLE_PERMISSIONS = {"moderator": _EDITING, "economist": _EDITING}
