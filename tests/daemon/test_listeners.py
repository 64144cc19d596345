import json
import socket

import pytest

from tests.support.esphome import KEY
from tests.support.service_process import ServiceProcess


def problems_of(service):
    return json.loads(service.command("health", "--json").stdout)["problems"]


@pytest.mark.parametrize("name", ["http", "wyoming", "agi", "esphome"])
def test_a_taken_port_is_a_problem_until_a_reload_gets_it_or_gives_it_up(tmp_path, tiny_models, name):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        address, key = rival.getsockname(), f"{name}.listen"
        listen = f"127.0.0.1:{address[1]}"
        settings = {key: listen, "esphome.key": KEY, "agi.spool_dir": tmp_path / "spool"}
        with ServiceProcess(tmp_path, tiny_models, settings) as service:
            (problem,) = problems_of(service)
            assert f"cannot listen on {listen} (Address already in use). Change {key}" in problem
            assert service.reload({key: ""})
            assert problems_of(service) == []
            assert service.reload({key: listen})
            assert problems_of(service) == [problem]
            rival.close()
            assert service.reload({})
            socket.create_connection(address).close()
            assert problems_of(service) == []
            assert service.stop() == 0
            assert "Traceback" not in service.log
