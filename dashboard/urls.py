from django.urls import include, path

from dashboard.access import oidc
from dashboard.views import (
    catalog,
    connect,
    figures,
    files,
    findings,
    fleet,
    incidents,
    management,
    probes,
    screens,
    search,
    sign_in,
    uploads,
)

cluster_pages = [
    path("", screens.overview, name="overview"),
    path("incidents/", incidents.incident_list, name="incidents"),
    path("alerts/", incidents.alert_list, name="alerts"),
    path("connect/", connect.connect, name="connect"),
    path("timeline/", screens.timeline, name="timeline"),
    path("crashes/", screens.crash_list, name="crashes"),
    path("rollouts/", screens.rollout_list, name="rollouts"),
    path("webhooks/", screens.webhook_list, name="webhooks"),
    path("identities/", screens.identity_census, name="identities"),
    path("etcd/", screens.etcd_state, name="etcd"),
    path("audit/", search.audit_requests, name="audit"),
    path("audit.csv", search.audit_export, name="audit-export"),
    path("events/", search.event_list, name="events"),
    path("logs/", search.log_lines, name="logs"),
    path("compare/", screens.comparison, name="compare"),
    path("figures/<slug:name>.json", figures.figure, name="figure"),
    path("findings/<slug:key>/", findings.finding, name="finding"),
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/activity/", uploads.activity, name="activity"),
    path("settings/", management.cluster_settings, name="cluster-settings"),
    path("delete/", management.remove_cluster, name="delete-cluster"),
]

upload_pages = [
    path("", uploads.receipt, name="receipt"),
    path("again/", uploads.again, name="read-again"),
    path("release/", uploads.release, name="release-upload"),
    path("delete/", uploads.delete, name="delete-upload"),
    path("originals/<int:original_id>/", uploads.original, name="original"),
    path("files/<int:number>/", files.viewer, name="file"),
    path("files/<int:number>/context/<int:line>/", files.context, name="context"),
    path("files/<int:number>/event/<int:line>/", files.raw_event, name="raw-event"),
]

incident_pages = [
    path("", incidents.incident, name="incident"),
    path("change/", incidents.change, name="change-incident"),
    path("export/", incidents.export, name="export-incident"),
]

urlpatterns = [
    path("", fleet.fleet, name="fleet"),
    path("healthz", probes.healthz, name="healthz"),
    path("readyz", probes.readyz, name="readyz"),
    path("metrics", probes.metrics, name="metrics"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/<str:secret>/", sign_in.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("oidc/", oidc.begin, name="oidc"),
    path("oidc/callback/", oidc.callback, name="oidc-callback"),
    path("settings/", sign_in.account, name="account"),
    path("settings/users/", management.users, name="users"),
    path("settings/users/<int:user_id>/", management.user, name="user"),
    path("settings/tokens/", management.tokens, name="tokens"),
    path("clusters/<int:cluster_id>/", include(cluster_pages)),
    path("clusters/", connect.new_cluster, name="new-cluster"),
    path("incidents/<int:incident_id>/", include(incident_pages)),
    path("examples/", uploads.examples, name="load-examples"),
    path("patterns/", catalog.pattern_list, name="patterns"),
    path("patterns/rerun", catalog.rerun, name="rerun"),
    path("patterns/schema.json", catalog.schema, name="pattern-schema"),
    path("patterns/<slug:pattern_id>/", catalog.pattern_detail, name="pattern"),
    path("uploads/", uploads.create, name="upload"),
    path("uploads/<uuid:upload_id>/", include(upload_pages)),
]
