import pytest

from companion.store.phone_secrets import PhoneSecrets
from companion.web import create_app
from companion.web.access import Lan
from tests.companion.night.host import Host


@pytest.fixture
def host(client, database):
    return Host(client, database)


@pytest.fixture
def lan(tmp_path):
    return Lan(("127.0.0.1",), 8013, PhoneSecrets(tmp_path))


@pytest.fixture
def lan_app(database, lan, compiled_templates):
    """The same nights, with phones let in."""
    app = create_app(database, lan=lan)
    app.testing = True
    app.jinja_env.bytecode_cache = compiled_templates
    return app
