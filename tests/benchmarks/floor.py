"""The floor: a signed-in POST that inserts one row and renders one line, the least that a comment can be."""

from django.contrib.auth.decorators import login_required
from django.db import connection, models
from django.http import HttpResponse
from django.template import engines
from django.urls import path

from gndt import urls

LINE = engines["jinja2"].from_string("<p>{{ row.pk }}: {{ row.text }}</p>")


class Row(models.Model):
    author = models.IntegerField()
    text = models.TextField()

    class Meta:
        app_label = "floor"

    def __str__(self):
        return self.text


def make_table():
    if Row._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(Row)


@login_required
def floor(request):
    row = Row.objects.create(author=request.user.pk, text=request.POST["text"])
    return HttpResponse(LINE.render({"row": row}))


urlpatterns = [path("floor/", floor), *urls.urlpatterns]
