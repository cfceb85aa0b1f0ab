"""Whatever goes wrong with a post, its text comes back."""

from django.db import OperationalError, connection

from tests.server import new_token

TEXT = "\n</textarea> A speech"
KEPT = ">\n\n&lt;/textarea&gt; A speech</textarea>"


def comment(client, text):
    client.raise_request_exception = False
    return client.post(client.game.url + "comments/", {"text": text, "token": new_token()})


def failing_with(error):
    def fail(execute, sql, *rest):
        if "INSERT" in sql and "combat_entry" in sql:
            raise error
        return execute(sql, *rest)

    return connection.execute_wrapper(fail)


def test_an_expired_form_shows_the_text_and_offers_no_way_to_send_it(ada):
    ada.handler.enforce_csrf_checks = True
    response = comment(ada, TEXT)
    assert response.status_code == 403
    assert KEPT in response.text
    assert 'name="token"' not in response.text


def test_a_fault_shows_the_text_and_nothing_of_itself(ada):
    with failing_with(ZeroDivisionError("inner workings")):
        response = comment(ada, TEXT)
    assert response.status_code == 500
    assert KEPT in response.text
    assert "inner workings" not in response.text


def test_an_outage_shows_the_text_and_logs_its_cause_without_the_rows_it_quotes(ada, caplog):
    with failing_with(OperationalError("database or disk is full\nDETAIL: the seed")):
        response = comment(ada, TEXT)
    assert (response.status_code, response["Retry-After"]) == (503, "5")
    assert KEPT in response.text
    assert "Send it again" in response.text
    assert caplog.messages == [f"POST '{ada.game.url}comments/' failed: database or disk is full"]


def test_htmx_gets_one_plain_sentence(ada):
    with failing_with(OperationalError("database is locked")):
        response = ada.comment(TEXT)
    assert response["Content-Type"].startswith("text/plain")
    assert response.text == "The site cannot use its database just now. Try again soon."
