"""Accounts for tests."""

from mqmkit.services import signing_in, users
from mqmkit.store import accounts


def account(store, role, *granted, name=None, system="", lang=""):
    """An API token, which works as a cookie too, of a new user. `granted` are projects and clients."""
    user, _ = users.add_user(store, name or role, role)
    with store.write() as db:
        accounts.change(db, user.id, password="no password has this hash")  # a real one takes a while
    for on in granted if role != "admin" else ():
        users.grant(store, user, on, system, lang)
    return signing_in.new_token(store, user.id, "tests")[0]
