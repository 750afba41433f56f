"""Which model files and addresses the user has allowed."""

from workbench.domain.setup import ModelSpec
from workbench.paths import network_host
from workbench.workspace import preferences


def _token(spec: ModelSpec) -> str:
    # With the loader, since the same bytes can be harmless to one and run code in another.
    return f"{spec.loader} {spec.fingerprint or spec.source}"


class Trust:
    def __init__(self) -> None:
        self._for_now: set[str] = set()

    def __call__(self, spec: ModelSpec) -> bool:
        return _token(spec) in self._for_now or _token(spec) in preferences.get("trusted", [])

    def allow(self, spec: ModelSpec, *, remember: bool) -> None:
        self._for_now.add(_token(spec))
        if remember:
            preferences.put("trusted", sorted({*map(str, preferences.get("trusted", [])), _token(spec)}))

    def knows_host(self, host: str) -> bool:
        return host in self._for_now or host in preferences.get("trusted_hosts", [])

    def allow_host(self, path: str, *, remember: bool) -> None:
        """Lets studies look for models on the computer that holds this file, if it is on a network."""
        if host := network_host(path):
            self._for_now.add(host)
            if remember:
                preferences.put(
                    "trusted_hosts", sorted({*map(str, preferences.get("trusted_hosts", [])), host})
                )
