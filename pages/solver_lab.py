from markupsafe import Markup

from pages.web.visit import Visit


def view(visit: Visit) -> Markup:
    raise NotImplementedError
