from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from dashboard.views import access, catalog, clusters, files, findings, uploads

cluster_pages = [
    path("", clusters.overview, name="overview"),
    path("timeline.json", clusters.timeline_figure, name="timeline-figure"),
    path("findings/<slug:key>/", findings.finding, name="finding"),
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/activity/", uploads.activity, name="activity"),
]

upload_pages = [
    path("", uploads.receipt, name="receipt"),
    path("again/", uploads.again, name="read-again"),
    path("release/", uploads.release, name="release-upload"),
    path("delete/", uploads.delete, name="delete-upload"),
    path("files/<int:number>/", files.viewer, name="file"),
]

urlpatterns = [
    path("", clusters.fleet, name="fleet"),
    path("healthz", access.healthz, name="healthz"),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html"), name="sign-in"),
    path("sign-in/<str:secret>/", access.sign_in_by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("clusters/<int:cluster_id>/", include(cluster_pages)),
    path("examples/", uploads.examples, name="load-examples"),
    path("patterns/", catalog.pattern_list, name="patterns"),
    path("patterns/rerun", catalog.rerun, name="rerun"),
    path("patterns/schema.json", catalog.schema, name="pattern-schema"),
    path("patterns/<slug:pattern_id>/", catalog.pattern_detail, name="pattern"),
    path("uploads/", uploads.create, name="upload"),
    path("uploads/<uuid:upload_id>/", include(upload_pages)),
]
