from hypothesis import given
from hypothesis import strategies as st
from support import URL

from provenance import registries
from provenance.net.addresses import redirect_target, requestable
from provenance.text import urls as addresses

STARTS = [
    "http://",
    "https://arxiv.org/abs/",
    "https://doi.org/10.",
    "https://github.com/",
    "http://[",
    "http://a.test/",
    "",
]
ADDRESSES = st.builds(
    str.__add__, st.sampled_from(STARTS), st.text(max_size=30) | st.text("a1./:%@[]?#-é", max_size=20)
)


@given(ADDRESSES)
def test_any_address_is_requestable_once_and_for_all_or_not_at_all(url):
    for question in (addresses.site, addresses.is_root, registries.identify):
        question(url)
    if target := requestable(url):
        assert str(target).isascii()
        assert requestable(str(target)) == target


@given(st.binary(max_size=30))
def test_any_location_gives_an_address_or_none(raw):
    target = requestable(redirect_target(URL, raw.decode("latin-1")))
    assert target is None or target.scheme in ("http", "https")
