"""Tells a form that is sent twice, as by a double click, from one that is filled in again."""

import hashlib

from django import forms
from django.http import QueryDict

from combat.rules.secrets import new_salt


class SentOnce(forms.Form):
    """Each drawing of the form carries a new nonce."""

    nonce = forms.CharField(widget=forms.HiddenInput, required=False, initial=new_salt)


def token_of(data: QueryDict) -> str:
    """The token for the entry that a form makes. A script that sends no nonce gets none."""
    return hashlib.sha256(data.urlencode().encode()).hexdigest()[:32] if data.get("nonce") else ""
