"""A pytest plugin for the run on a second database: it keeps the tests that could tell the difference."""

# Every real server has a temporary folder.
DATABASE_FIXTURES = {"db", "transactional_db", "tmp_path_factory"}


def uses_the_database(test):
    fixtures = set(test.fixturenames)
    return "browser" not in fixtures and (
        fixtures & DATABASE_FIXTURES or test.get_closest_marker("django_db")
    )


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[test for test in items if not uses_the_database(test)])
    items[:] = filter(uses_the_database, items)
