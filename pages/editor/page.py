"""The editor's screen, below a game's heading."""

from markupsafe import Markup

from core.store.records import Attempt
from pages.web.visit import Download, Visit


def editor(visit: Visit, attempt: Attempt) -> Markup | Download:
    """Starts from the attempt's puzzle. Playing is StartAttempt(attempt=new_id(), game=…, instance=…)."""
    raise NotImplementedError
