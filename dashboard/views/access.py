"""The released names of two views, for programs that import them from here."""

from dashboard.views.probes import healthz
from dashboard.views.sign_in import sign_in_by_link

__all__ = ["healthz", "sign_in_by_link"]
