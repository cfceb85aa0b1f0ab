"""Changing a password, and getting a new one by mail or from an administrator."""

import email
import re
import socketserver
import threading

import pytest
from django.test import Client

from tests.server import PASSWORD
from tests.site.visiting import account, sign_in, signed_in

pytestmark = pytest.mark.django_db
NEW = "heather-and-broom-52"
TWICE = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def with_mail(settings):
    settings.GNDT_SENDS_MAIL, settings.GNDT_URL = True, "https://games.example.org"


def choose_new_password(link):
    client = Client()
    form = client.get(link, follow=True)
    if "new_password1" not in form.text:
        return False
    return client.post(form.redirect_chain[-1][0], TWICE).url == "/accounts/login/"


def test_changing_a_password_needs_the_old_one_and_signs_out_other_devices(client):
    ada, phone = account("ada"), Client()
    sign_in(client, "ada")
    sign_in(phone, "ada")
    assert client.post("/accounts/password/", {"old_password": "wrong", **TWICE}).status_code == 200
    assert client.post("/accounts/password/", {"old_password": PASSWORD, **TWICE}).url == "/accounts/"
    ada.refresh_from_db()
    assert (ada.check_password(NEW), signed_in(client), signed_in(phone)) == (True, True, False)


def test_a_mailed_link_leads_to_the_sites_own_address_and_works_once(client, with_mail, mailoutbox):
    account("ada", email="ada@example.org")
    client.post("/accounts/reset/", {"email": "ADA@example.org"}, HTTP_HOST="localhost")
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == (["ada@example.org"], "Choose a new password for games.example.org")
    link = re.search(r"^https://games\.example\.org(/\S+)$", mail.body, re.MULTILINE)[1]
    assert [choose_new_password(link), choose_new_password(link)] == [True, False]
    assert sign_in(client, "ada", NEW).status_code == 302


def test_the_answer_is_the_same_for_an_unknown_address(client, with_mail, mailoutbox):
    assert client.post("/accounts/reset/", {"email": "nobody@example.org"}).url == "/accounts/reset/sent/"
    assert mailoutbox == []


def test_nobody_can_be_flooded_with_mail(client, with_mail, mailoutbox):
    account("ada", email="ada@example.org")
    statuses = [client.post("/accounts/reset/", {"email": "ada@example.org"}).status_code for _ in range(11)]
    assert (statuses, len(mailoutbox)) == ([302] * 10 + [429], 3)


def test_an_email_address_is_changed_only_with_the_password(client, with_mail):
    ada = account("ada")
    client.force_login(ada)
    for password, saved in (("wrong", ""), (PASSWORD, "ada@example.org")):
        client.post("/accounts/email/", {"email": "ada@example.org", "password": password})
        ada.refresh_from_db()
        assert ada.email == saved


def test_with_no_mail_the_page_points_to_the_administrator(client, mailoutbox):
    account("ada", email="ada@example.org")
    assert "Ask its administrator" in client.post("/accounts/reset/", {"email": "ada@example.org"}).text
    assert mailoutbox == []
    assert 'name="email"' not in client.get("/accounts/signup/").text


def test_an_administrator_makes_a_link_and_never_learns_the_password(client):
    ada = account("ada")
    client.force_login(account("root", is_staff=True, is_superuser=True))
    action = {"action": "make_reset_link", "_selected_action": ada.pk}
    page = client.post("/admin/auth/user/", action, follow=True)
    assert choose_new_password(re.search(r"<code>(\S+)</code>", page.text)[1])
    assert sign_in(Client(), "ada", NEW).status_code == 302


class Mailbox(socketserver.StreamRequestHandler):
    """As much of SMTP as taking one mail needs."""

    def handle(self):
        self.wfile.write(b"220 \r\n")
        for line in self.rfile:
            if line.upper() == b"DATA\r\n":
                self.wfile.write(b"354 \r\n")
                self.server.mail = email.message_from_bytes(b"".join(iter(self.rfile.readline, b".\r\n")))
            self.wfile.write(b"221 \r\n" if line.upper() == b"QUIT\r\n" else b"250 \r\n")


def test_the_mail_goes_to_the_server_that_the_settings_name(new_site):
    with socketserver.TCPServer(("127.0.0.1", 0), Mailbox) as mailbox:
        threading.Thread(target=mailbox.handle_request, daemon=True).start()
        smtp = f"smtp://127.0.0.1:{mailbox.server_address[1]}"
        site = new_site(env={"GNDT_EMAIL_URL": smtp, "GNDT_URL": "http://games.example.org"}).start()
        site.account("ada", email="ada@example.org")
        site.client().post("/accounts/reset/", data={"email": "ada@example.org"})
    assert (mailbox.mail["From"], mailbox.mail["To"]) == ("gndt@games.example.org", "ada@example.org")
    assert "http://games.example.org/accounts/reset/" in mailbox.mail.get_payload()
