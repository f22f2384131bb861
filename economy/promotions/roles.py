ROLE_PERMISSIONS = {
    "support": ["promotions.view_promotion"],
    "economist": ["promotions.view_promotion", "promotions.add_promotion"],
}
