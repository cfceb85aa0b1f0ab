"""HTTP by hand, for what a well-behaved client will not do: stop halfway, or stop reading."""

import http.client
import re
import socket
from typing import NamedTuple


def request_head(method, path, cookies=None, headers=None):
    fields = {"Host": "127.0.0.1", **(headers or {})}
    if cookies:
        fields["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        fields["X-CSRFToken"] = cookies["csrftoken"]
    lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
    return "\r\n".join(lines).encode()


def connect(site, sent=b"", *, small_window=False):
    line = socket.socket()
    if small_window:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    line.settimeout(30)
    line.connect(("127.0.0.1", site.port))
    line.sendall(sent)
    return line


def answer(line):
    response = http.client.HTTPResponse(line)
    response.begin()
    return response


class Event(NamedTuple):
    name: str
    id: int | None
    data: str

    @property
    def notes(self):
        """The numbers of the comments in it that read `note-N.`"""
        return [int(number) for number in dict.fromkeys(re.findall(r"note-(\d+)\.", self.data))]


class Stream:
    """A watcher. It reads only when asked to."""

    def __init__(self, site, slug, after, username=None, *, cookies=None, headers=None, line=None):
        cookies = cookies or (site.cookies(username) if username else None)
        self.line = line or connect(site)
        self.line.sendall(request_head("GET", f"/games/{slug}/stream/?after={after}", cookies, headers))
        self.response = answer(self.line)
        assert self.response.status == 200
        self.last = after

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.response.close()
        self.line.close()

    def __iter__(self):
        fields = {}
        while line := self.response.readline().decode():
            if line.strip("\r\n"):
                name, _, value = line.rstrip("\r\n").partition(":")
                fields.setdefault(name, []).append(value.removeprefix(" "))
                continue
            event, fields = fields, {}
            if "data" in event:
                number = int(event["id"][0]) if "id" in event else None
                self.last = number or self.last
                yield Event(event.get("event", ["message"])[0], number, "\n".join(event["data"]))

    def notes_until(self, number):
        notes = []
        for event in self:
            notes += event.notes
            if self.last >= number:
                return notes
        raise AssertionError(f"The stream ended at {self.last}, before {number}")
