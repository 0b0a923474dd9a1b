"""Accounts for tests."""

from pwdlib.hashers.argon2 import Argon2Hasher

from mqmkit.services.team import signing_in, users
from mqmkit.store import accounts

_HASH = Argon2Hasher(1, 64, 1).hash("a password of the tests")  # a real one takes a while


def account(store, role, *granted, name=None, system="", lang=""):
    """An API token, which works as a cookie too, of a new user. `granted` are projects and clients."""
    user, _ = users.add_user(store, name or role, role)
    with store.write() as db:
        accounts.change(db, user.id, password=_HASH)
    for on in granted if role != "admin" else ():
        users.grant(store, user, on, system, lang)
    return signing_in.new_token(store, user.id, "tests")[0]
