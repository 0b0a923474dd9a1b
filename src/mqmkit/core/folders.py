"""Where the user's workspace, settings and caches live. MQMKIT_HOME moves all but the downloaded models."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path("mqmkit", appauthor=False)


def settings_folder() -> Path:
    return _home() or platformdirs.user_config_path("mqmkit", appauthor=False)


def cache_folder() -> Path:
    return _home() or platformdirs.user_cache_path("mqmkit", appauthor=False)


def model_folder() -> Path:
    return platformdirs.user_cache_path("mqmkit", appauthor=False) / "models"


def _home() -> Path | None:
    home = os.environ.get("MQMKIT_HOME")
    return Path(home) if home else None
