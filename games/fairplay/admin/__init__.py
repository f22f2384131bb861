from games.fairplay.admin import cases, game_page, prizes, reviews, voiding
