from tests.support.listeners import gated, served  # noqa: F401
