"""Where isogloss keeps what it remembers between runs."""

import os
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_cache_path


def cache_path(kind: str, identity: str) -> Path:
    folder = os.environ.get("ISOGLOSS_HUB_CACHE") or user_cache_path("isogloss")
    return Path(folder).expanduser() / f"{kind}-{text_key(identity).hex()}"


def text_key(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()
