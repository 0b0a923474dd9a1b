"""`mqmkit users`."""

from mqmkit.services.team import signing_in
from tests.building import mqmkit, project_of, translation


def test_an_account_from_its_invitation_to_its_removal(store):
    project_of(store, [translation(system="vendor")], name="job")
    link = mqmkit("users", "add", "Tom", "--role", "translator", "--url", "https://mqm.test/").stdout.strip()
    assert signing_in.invited(store, link.removeprefix("https://mqm.test/invitation#")).name == "Tom"
    mqmkit("users", "invite", "tom", "--password", input="a rather long password\r\n")
    assert signing_in.sign_in(store, "tom", "a rather long password", "")
    mqmkit("users", "grant", "tom", "--project", "job", "--system", "vendor", "--lang", "de")
    assert "project job (vendor, de)" in mqmkit("users").stdout
    token = mqmkit("users", "token", "tom", "--new", "ci").stdout.strip()
    assert signing_in.user_with(store, token) and token not in mqmkit("users", "token", "tom").stdout
    assert "Access: nothing" in mqmkit("users", "revoke", "tom", "--project", "job").stdout
    assert "reviewer, disabled" in mqmkit("users", "set", "tom", "--role", "reviewer", "--disabled").stdout
    assert "only a translator's" in mqmkit("users", "grant", "tom", "--client", "default", "--lang", "de").stderr
    assert mqmkit("users", "remove", "tom", "--yes").exit_code == 0 and "no accounts" in mqmkit("users").stderr
