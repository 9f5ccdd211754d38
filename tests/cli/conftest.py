import json

import pytest

from delvewright.cli import main


@pytest.fixture
def cli(capsys):
    def cli(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main(list(map(str, arguments)))
        return exit_.value.code, *capsys.readouterr()

    return cli


@pytest.fixture
def as_json(cli):
    def as_json(*arguments):
        status, out, err = cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return as_json
