import pytest

from tests.companion.night.host import Host


@pytest.fixture
def host(client, database):
    return Host(client, database)
