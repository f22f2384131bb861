ROLE_PERMISSIONS = {
    "support": ["shop.view_item"],
    "economist": ["shop.view_item", "shop.add_item", "shop.change_item"],
}
