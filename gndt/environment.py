"""Reads settings from environment variables. A wrong one is refused in a sentence that names it."""

import ipaddress
import os
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

YES = ("1", "true", "yes", "on")
NO = ("0", "false", "no", "off")
SHORTEST_KEY = 50


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def switch(name: str, default: bool) -> bool:
    value = text(name, str(default))
    if value.lower() not in YES + NO:
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return value.lower() in YES


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number of 1 or more, not {value!r}.")
    return int(value)


def key(name: str) -> str:
    value = text(name)
    if value and len(value) < SHORTEST_KEY:
        raise ImproperlyConfigured(f"{name} must be at least {SHORTEST_KEY} random characters.")
    return value


def networks(name: str, default: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(word)) for word in words(name, default)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list addresses or networks: {error}.") from error


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    # The value is left out of the message, because it may hold a password.
    wrong = ImproperlyConfigured(f"{name} must look like {example}.")
    try:
        url = urlsplit(text(name))
        url.port  # noqa: B018 (reading it checks it)
    except ValueError as error:
        raise wrong from error
    if url.scheme not in schemes:
        raise wrong
    return url


def site_address(name: str) -> SplitResult | None:
    example = "https://games.example.org"
    url = _url(name, ("http", "https"), example)
    if url and (not url.hostname or url.username or url.path.strip("/") or url.query):
        raise ImproperlyConfigured(f"{name} must look like {example}, with no path.")
    return url


def postgresql(name: str) -> dict[str, Any] | None:
    if not _url(name, ("postgres", "postgresql"), "postgres://USER:PASSWORD@HOST:5432/DATABASE"):
        return None
    return dict(Env.db_url_config(text(name)))


def mail(name: str) -> dict[str, Any]:
    """Django's EMAIL_ settings, or none."""
    if not _url(name, ("smtp", "smtp+tls", "smtp+ssl"), "smtp+tls://USER:PASSWORD@HOST:587"):
        return {}
    return dict(Env.email_url_config(text(name)))
