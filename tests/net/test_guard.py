from provenance.net.guard import Guard
from provenance.settings import Network


def test_which_addresses_are_private():
    guard = Guard(Network())
    private = [
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "fe80::1%1",
    ]
    assert not any(map(guard.permits, private))
    assert all(map(guard.permits, ["93.184.215.14", "2606:2800::1"]))
