"""A long-lived Django shell for tests/server.py: a line of JSON in, and a line out."""

import contextlib
import functools
import io
import json
import sys
import traceback

import django


@functools.cache
def hashed(password):
    from django.contrib.auth.hashers import make_password

    return make_password(password)


def account(username, password, **fields):
    from django.contrib.auth.models import User

    User.objects.update_or_create(
        username=username, defaults=fields, create_defaults={"password": hashed(password), **fields}
    )


def session(username):
    from django.contrib import auth
    from django.contrib.auth.models import User
    from django.contrib.sessions.backends.db import SessionStore

    user = User.objects.get(username=username)
    store = SessionStore()
    store[auth.SESSION_KEY] = str(user.pk)
    store[auth.BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
    store[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
    store.create()
    return store.session_key


def main():
    django.setup()
    from django.apps import apps
    from django.core.management import call_command
    from django.db import connection

    names = {model.__name__: model for model in apps.get_models()}
    names |= {"account": account, "session": session, "call_command": call_command}
    for line in sys.stdin:
        code, values = json.loads(line)
        scope = names | values | {"result": None}
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(code, scope)
            answer = json.dumps({"result": scope["result"]})
        except BaseException:
            answer = json.dumps({"error": traceback.format_exc()})
        connection.close()
        print(answer, flush=True)


if __name__ == "__main__":
    main()
