from django.urls import include, path

from dashboard.api import api

urlpatterns = [path("api/v1/", api.urls), path("", include("dashboard.urls"))]

handler500 = "dashboard.views.errors.server_error"
