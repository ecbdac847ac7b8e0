"""The faults that a user can cause or meet. Each carries a message that is fit to show."""

from core.i18n import _


class ParlourError(Exception):
    @property
    def reason(self) -> str:
        """The message for someone who can see where it happened."""
        return str(self)


class InvalidInput(ParlourError, ValueError):
    """Unreadable or invalid input. The message names the field and the cause."""


class TooMany(ParlourError):
    """A rate limit, or a full queue."""


class Gone(ParlourError):
    """What was being played has been deleted, or is not this device's."""


class IllegalStep(ParlourError):
    """A step that breaks a rule. Steps are numbered from 1."""

    def __init__(self, number: int, reason: str) -> None:
        super().__init__(_("Step {number}: {reason}", number=number, reason=reason))
        self.number = number
        self._reason = reason

    @property
    def reason(self) -> str:
        return self._reason
