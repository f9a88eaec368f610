from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        from dashboard.incidents.grouping import place_findings
        from ingest.jobs import findings_saved

        findings_saved.connect(place_findings)
