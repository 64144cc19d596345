import pytest

from tests.support.home import Home


@pytest.fixture(scope="module")
def one_home(tmp_path_factory, tiny_models):
    settings = {"groups": ["upstairs"], "speaker.text_timeout_s": 3, "speaker.quiet_volume": 0}
    with Home(tmp_path_factory.mktemp("home"), tiny_models, settings) as home:
        yield home


@pytest.fixture
def house(one_home):
    """One service for a module's tests, left idle after each."""
    yield one_home
    for topic, payload in [("/stop", "all"), ("/mute/set", "false"), ("/quiet/set", "auto")]:
        one_home.client.publish(topic, payload)
    one_home.speak("a", speed=4, volume=0)  # the last fade has left the card when this has
