from economy.shop.admin import items, owners
