"""Which model files and addresses the user has allowed."""

from workbench.domain.setup import ModelSpec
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
