import pytest

from tests.factories import SkirmishFile
from tests.rules.play import Play


@pytest.fixture
def play():
    return Play(SkirmishFile())
