from games.fairplay.admin import cases, game_page, reviews, voiding
