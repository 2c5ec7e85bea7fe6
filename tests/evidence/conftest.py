import pytest
from machines import Machines


@pytest.fixture
def machines(project, monkeypatch):
    return Machines(project, monkeypatch)
