import pytest

from provenance.text import urls as addresses


def test_patterns():
    assert addresses.matches("https://a.test/x/y?z", ["a.test/x"])
    assert addresses.matches("https://b.a.test/", ["https://*.a.test"])
    assert not addresses.matches("https://a.test/xy", ["a.test/x"])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [("blog.lab.co.uk", "lab.co.uk", True), ("a.github.io", "b.github.io", False), ("10.0.0.1", "11.0.0.1", False)],
)
def test_the_same_site(one, other, same):
    assert addresses.same_site(f"http://{one}/", f"http://{other}/") is same
