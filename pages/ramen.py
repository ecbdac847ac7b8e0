from pages.play.page import game_page

PAGE = game_page("ramen")
