"""Whether strangers can reach this server. The environment is read late, after Streamlit's secrets."""

import os
from pathlib import Path

URL_VARIABLE = "PARLOUR_PUBLIC_URL"
KEY_VARIABLE = "PARLOUR_SERVER_KEY"
ON_COMMUNITY_CLOUD = "/mount/src/" in Path(__file__).as_posix()  # where it puts an app's repository


def public_url() -> str | None:
    """The home page's address, ending in a slash."""
    url = os.environ.get(URL_VARIABLE)
    return url.rstrip("/") + "/" if url else None


def is_public() -> bool:
    return bool(ON_COMMUNITY_CLOUD or public_url() or os.environ.get(KEY_VARIABLE))


def loses_data_at_restart() -> bool:
    return ON_COMMUNITY_CLOUD and not os.environ.get("PARLOUR_DATABASE_URL", "").startswith("postgres")
