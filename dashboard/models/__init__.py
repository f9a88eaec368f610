from dashboard.models.alerts import Alert
from dashboard.models.credentials import ApiToken, SignInLink
from dashboard.models.incidents import Entry, Incident, Member, Notification

__all__ = ["Alert", "ApiToken", "Entry", "Incident", "Member", "Notification", "SignInLink"]
