import pytest

from tests.support.esphome import Sounds


@pytest.fixture
def sounds():
    with Sounds() as sounds:
        yield sounds
