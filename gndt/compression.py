"""Gzips text, but never a live stream, whose events would wait in the compressor."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

ONE_PACKET = 1400
TEXT_KINDS = ("text/", "json", "xml")


class CompressionMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if isinstance(response, HttpResponse) and len(response.content) < ONE_PACKET:
            return response
        kind = response.get("Content-Type", "").partition(";")[0]
        if kind == "text/event-stream" or response.status_code == 206:
            return response
        if not any(text in kind for text in TEXT_KINDS):
            return response
        return super().process_response(request, response)
