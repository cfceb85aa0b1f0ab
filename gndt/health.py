"""The address that a monitor or load balancer asks."""

from django.db.migrations.recorder import MigrationRecorder
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from gndt.outage import OUTAGES


@require_safe
def health(request: HttpRequest) -> JsonResponse:
    try:
        MigrationRecorder.Migration.objects.exists()
    except OUTAGES:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
