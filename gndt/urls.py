"""Every address on the site."""

from django.contrib import admin
from django.urls import include, path

from gndt.accounts.throttling import password_check
from gndt.health import health

urlpatterns = [
    path("", include("combat.urls")),
    path("accounts/", include("gndt.accounts.urls")),
    path("admin/login/", password_check(admin.site.login)),
    path("admin/", admin.site.urls),
    path("health/", health, name="health"),
]

handler400 = "gndt.error_pages.bad_request"
handler403 = "gndt.error_pages.forbidden"
handler404 = "gndt.error_pages.not_found"
handler500 = "gndt.outage.server_error"
