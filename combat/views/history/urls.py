"""The audit pages' addresses, below a game's own."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
