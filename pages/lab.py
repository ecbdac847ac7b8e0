from pages.parts.lab.page import lab_page

lab_page()
