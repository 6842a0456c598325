"""What reaching a server takes: its key, and a route that goes nowhere else."""

import os
import re
from collections.abc import Callable

import httpx2
import openai

from corrigenda.core.errors import ModelError
from corrigenda.readers.openai.address import is_loopback
from corrigenda.readers.openai.providers import AZURE, KEY, Provider

TOKEN = re.compile(r"eyJ[\w-]*\.[\w-]+\.[\w-]*")
"""A JSON web token, as Microsoft Entra gives in place of a key."""


def read_key(provider: Provider) -> tuple[str, str]:
    """The variable that holds the key, and the key, which a server of one's own can do without."""
    keys = {name: os.environ.get(name, "").strip() for name in provider.keys or (KEY,)}
    name = next((name for name, key in keys.items() if key), next(iter(keys)))
    if provider.keys and not keys[name]:
        raise ModelError(
            "The openai reader needs a key:",
            hint=f"set {name}, or set OPENAI_BASE_URL to a server of your own, or use"
            " --reader local.",
        )
    if not (keys[name].isascii() and keys[name].isprintable()):
        raise ModelError(
            "The key holds characters that no key has", hint=f"copy it again into {name}."
        )
    return name, keys[name]


def key_headers(provider: Provider, key: str) -> dict[str, str | openai.Omit]:
    """What differs from the bearer token that the SDK sends."""
    if provider is AZURE and not TOKEN.fullmatch(key):
        return {"api-key": key, "Authorization": openai.omit}
    return {}


def http_client(url: str, on_response: Callable[[httpx2.Response], None]) -> httpx2.Client:
    try:
        return openai.DefaultHttpx2Client(
            # A redirect would send the contract to a host that the user did not configure.
            follow_redirects=False,
            # So would a proxy. A client that is given its transport looks for none.
            transport=httpx2.HTTPTransport() if is_loopback(url) else None,
            event_hooks={"response": [on_response]},
        )
    except (ValueError, httpx2.InvalidURL):
        # Not chained: a proxy's address may hold a password.
        raise ModelError(
            "The proxy cannot be used",
            hint="set HTTPS_PROXY, HTTP_PROXY and ALL_PROXY to an http, https or socks5 address, or"
            " unset them, and check NO_PROXY.",
        ) from None
    except OSError as error:
        raise ModelError(
            f"The certificates cannot be read ({error.strerror})",
            hint="check SSL_CERT_FILE and SSL_CERT_DIR.",
        ) from None
