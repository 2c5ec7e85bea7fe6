"""The places on a page that an address's fragment can name."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from provenance.pages.labels import is_suspect

MOST_HEADINGS = 2000
_MOST_ANCESTORS = 12


def anchors_of(tree: LexborHTMLParser) -> tuple[str, ...]:
    nodes = tree.css("[id], a[name]")
    names = (node.attrs.get(name) for node in nodes for name in ("id", "name") if name == "id" or node.tag == "a")
    return tuple(filter(None, names))


def sections_of(tree: LexborHTMLParser) -> dict[str, str]:
    """The words of each heading that has an id of its own, by that id. A headline or a widget's does not count."""
    named = ((_id_of(heading), heading) for heading in tree.css("h2, h3, h4, h5, h6")[:MOST_HEADINGS])
    return {name: heading.text() for name, heading in named if name and not _is_of_the_site(heading)}


def _id_of(heading: LexborNode) -> str | None:
    """Site generators put it on the heading, inside it, on a link after it, or on a section that it links to."""
    inner, after, parent = heading.css_first("[id], a[name]"), heading.next, heading.parent
    if named := inner or (after if after and after.tag == "a" else None):
        return heading.id or named.id or named.attrs.get("name")
    link = heading.css_first('a[href^="#"]')
    links_to_its_section = link and parent and link.attrs.get("href") == f"#{parent.id}"
    return heading.id or (parent.id if parent and links_to_its_section else None)


def _is_of_the_site(heading: LexborNode) -> bool:
    node: LexborNode | None = heading
    for _ in range(_MOST_ANCESTORS):
        if node is None or node.tag in ("main", "article", "body"):
            return False
        if is_suspect(node.tag or "", node.attributes):
            return True
        node = node.parent
    return False
