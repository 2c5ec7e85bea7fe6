from pathlib import Path

import pytest

from provenance.config.loader import load_config
from provenance.errors import InputError


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_config_from_a_windows_editor(tmp_path, encoding):
    (tmp_path / "c.toml").write_bytes("records = ['data\\events']\r\n[network]\r\ntimeout = 5\r\n".encode(encoding))
    config = load_config(tmp_path / "c.toml")
    assert (config.records, config.network.timeout) == ((Path("data/events"),), 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[network]\n\ntimout = 5", "c.toml:3: unknown key `network.timout`; did you mean `network.timeout`"),
        ("[network]\ntimeout = -1", "c.toml:2: `network.timeout`"),
        ("[network]\nallow = ['lab']", "`network.allow`"),
        ("[schedule]\ncheck = '61 * * * *'", "bad minute"),
        ("[schedule]\ntimezone = 'Mars'", "unknown time zone"),
        (
            "[registries]\n\ngithb = 'https://a.test'",
            "c.toml:3: unknown key `registries.githb`; did you mean `registries.gi",
        ),
        ("[registries]\ntime_budge = 5", "did you mean `registries.time_budget`"),
        ("[registries]\ngithub = 'a.test'", "must start with https://"),
        ("records = [", "not valid TOML"),
    ],
)
def test_bad_config_names_the_cause(tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(InputError) as caught:
        load_config(tmp_path / "c.toml")
    assert message in str(caught.value)
