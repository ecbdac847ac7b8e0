from pages.parts.play.page import game_page

game_page("queens")
