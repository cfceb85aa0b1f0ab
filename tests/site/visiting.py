"""Steps that the account tests share, through Django's test client."""

from tests.factories import UserFactory
from tests.server import PASSWORD


def account(username, **fields):
    user = UserFactory(username=username, **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(client, username, password=PASSWORD, *, at="/accounts/login/", address="203.0.113.1"):
    return client.post(at, {"username": username, "password": password}, REMOTE_ADDR=address)


def signed_in(client):
    return client.get("/accounts/").status_code == 200
