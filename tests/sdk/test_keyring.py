import keyring
import pytest
from keyring.backend import KeyringBackend

from workbench.sdk import access, address_secrets

ADDRESS = "https://example.com"


class _AsOnWindows(KeyringBackend):
    priority = 0.1

    def __init__(self):
        self.held = {}

    def get_password(self, service, username):
        return self.held.get(username)

    def set_password(self, service, username, password):
        if len(password.encode("utf-16-le")) > 2560:
            raise OSError(1783, "The stub received bad data")
        self.held[username] = password

    def delete_password(self, service, username):
        del self.held[username]


@pytest.fixture
def ring(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", made := _AsOnWindows())
    return made


def test_a_long_key_is_kept_replaced_and_forgotten_whole(ring):
    for key in ("".join(map(str, range(2_000))), "b" * 1_500, "b" * 1_500, "short", "c" * 3_000):
        access.remember(ADDRESS, access.Access(key))
        assert access.access_for(ADDRESS).key == key
    access.forget(ADDRESS)
    assert ring.held == {}


def test_a_key_that_has_lost_a_part_is_not_sent(ring):
    access.remember(ADDRESS, access.Access("k" * 3_000))
    del ring.held[list(ring.held)[1]]
    assert access.access_for(ADDRESS).key == ""


def test_a_long_signature_in_an_address_is_kept(ring, monkeypatch):
    monkeypatch.setattr(address_secrets, "_typed", {})
    stored = address_secrets.without_secrets(address := f"{ADDRESS}/score?sig={'a1' * 1_000}")
    assert address_secrets.remember_secrets(stored)
    address_secrets._typed.clear()
    assert address_secrets.with_secrets(stored) == address
