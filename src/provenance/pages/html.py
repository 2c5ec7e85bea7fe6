"""HTML to content."""

import re
from contextlib import suppress
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from provenance.pages.blocks import flatten
from provenance.pages.content import LONG_NOTICE, Content
from provenance.pages.labels import is_suspect
from provenance.pages.layout import lay_out
from provenance.pages.watched import mark_watched

MAX_DEPTH = 1000
MAX_TAGS = 200_000
MOST_HEADINGS = 2000
_MOST_ANCESTORS = 12
LONGEST_STUB_SCRIPT = 2000  # characters; a longer script does more than forward
_CONTAINER = re.compile(
    r"<(/?)(?:div|section|article|main|nav|aside|header|footer|figure|details|[uod]l|blockquote|center|fieldset|span)"
    r"(?![\w-])[^<>]{0,5000}>",
    re.I,
)
_MOUNTS = "#root, #app, #__next, #__nuxt, #react-root, #___gatsby, app-root, [ng-app], [ng-view], [data-reactroot]"
_CHALLENGE_SCRIPT = re.compile(r"document\.cookie|location\.reload|\.submit\(\)|challenge|verif", re.I)


def read_html(markup: str) -> Content:
    tree = LexborHTMLParser(_bounded(markup))
    meta = _meta(tree)
    sections = _sections(tree)
    anchors = _anchors(tree) if sections else ()
    _drop_menus(tree)
    _drop_struck_text(tree)
    if "data-cfemail" in markup:
        _reveal_addresses(tree)
    blocks, regions = flatten(tree.body) if tree.body else ([], [])
    mark_watched(blocks, regions, lay_out(blocks, regions), is_paper="citation_doi" in meta or "citation_title" in meta)
    titles = (node for node in tree.tags("title") if node.parent and node.parent.tag != "svg")
    own = [block for block in blocks if not block.boilerplate]
    headings = [b.shown for b in own if b.tag == "h1"][:3] or [b.shown for b in own if b.tag in ("h2", "h3")][:1]
    title = _text(next(titles, None))[:300]
    headlines = tuple(heading[:300] for heading in [*headings, meta.get("og:title", "")] if heading)
    root = tree.css_first("html")
    canonical = tree.css_first('link[rel="canonical" i]')
    content = Content(
        "html",
        blocks,
        title,
        headlines,
        meta,
        language=_language(root.attrs.get("lang") if root else ""),
        canonical=(canonical.attrs.get("href") if canonical else None) or meta.get("og:url", ""),
        translations=tuple(
            (_language(node.attrs.get("hreflang")), node.attrs.get("href") or "")
            for node in tree.css("link[hreflang]")[:100]
        ),
        linked_data=tuple(node.text() for node in tree.css('script[type="application/ld+json" i]')[:10]),
        sections=sections,
        anchors=anchors,
    )
    return _with_short_page_traits(content, tree, markup) if content.prose_words < LONG_NOTICE else content


def _with_short_page_traits(content: Content, tree: LexborHTMLParser, markup: str) -> Content:
    """Those by which a wall, a shell or a stub is told from a page."""
    scripts = tree.tags("script")
    on_load = [node.attrs.get("onload") or "" for node in tree.css("body[onload], frameset[onload]")]
    return replace(
        content,
        markup=markup,
        scripts=tuple(
            text for text in (*on_load, *(s.text() for s in scripts[:20])) if len(text) < LONGEST_STUB_SCRIPT
        ),
        noscript=" ".join(_text(node) for node in tree.tags("noscript"))[:5000],
        frames=_frames(tree, has_script=bool(scripts)),
        has_script=bool(scripts),
        has_media=tree.css_first("frame, embed, object, video, audio, img, iframe") is not None and not scripts,
        has_password_field=any(map(_in_the_open, tree.css('input[type="password" i]')[:10])),
        has_empty_mount=any(len(_text(node)) < 40 for node in tree.css(_MOUNTS)[:10]),
        acts_by_itself="refresh" in content.meta
        or tree.css_first("form, iframe, noscript, script[src]") is not None
        or any(_CHALLENGE_SCRIPT.search(script.text()) for script in scripts[:20]),
    )


def _meta(tree: LexborHTMLParser) -> dict[str, str]:
    meta: dict[str, str] = {}
    for node in tree.tags("meta"):
        attributes = node.attributes
        name = attributes.get("name") or attributes.get("property") or attributes.get("http-equiv")
        if name and not (name.lower() == "refresh" and node.parent and node.parent.tag == "noscript"):
            meta.setdefault(name.lower(), " ".join((attributes.get("content") or "").split())[:2000])
    return meta


def _language(tag: str | None) -> str:
    return (tag or "").strip().lower().replace("_", "-").partition("-")[0][:8]


def _anchors(tree: LexborHTMLParser) -> tuple[str, ...]:
    """The places that an address's fragment can name."""
    nodes = tree.css("[id], a[name]")
    names = (node.attrs.get(name) for node in nodes for name in ("id", "name") if name == "id" or node.tag == "a")
    return tuple(filter(None, names))


def _sections(tree: LexborHTMLParser) -> dict[str, str]:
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


def _frames(tree: LexborHTMLParser, *, has_script: bool) -> tuple[str, ...]:
    """Those that show a page. Scripted pages also hide frames for tracking, so there one has to fill the window."""
    inline = [node for node in tree.tags("iframe") if node.parent and node.parent.tag != "noscript"]
    shown = [node for node in inline if not has_script or "100" in str(node.attributes.values())]
    return tuple(filter(None, (node.attrs.get("src") for node in (*tree.tags("frame"), *shown))))


def _in_the_open(node: LexborNode) -> bool:
    """Many sites have a sign-in box in the header or a dialog of every page."""
    while (parent := node.parent) and parent.tag not in ("body", "main", "html"):
        if parent.tag == "header" or is_suspect(parent.tag or "", parent.attributes):
            return parent.css_first("h1") is not None and parent.tag != "header"
        node = parent
    return True


def _text(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _drop_menus(tree: LexborHTMLParser) -> None:
    """Menus are most of a page's elements, so three links stand in for each. An unclosed one may hold the story."""
    for menu in reversed(tree.tags("nav")[:200]):
        if menu.css_first("main, article, h1, p") is None and len(menu.css("a")) > 3:
            menu.inner_html = '<p><a href="/">menu</a></p>' * 3


def _drop_struck_text(tree: LexborHTMLParser) -> None:
    """What is struck out is no longer said. An element's own style can do that too."""
    for node in tree.css('body [style*="line-through" i]')[::-1]:
        node.decompose()


def _reveal_addresses(tree: LexborHTMLParser) -> None:
    """Cloudflare hides e-mail addresses as hexadecimal bytes, each XORed with the first."""
    for node in tree.css("body [data-cfemail]")[::-1]:
        with suppress(ValueError):
            key, *hidden = bytes.fromhex(node.attrs.get("data-cfemail") or "")
            if (address := bytes(byte ^ key for byte in hidden).decode()).isprintable():
                node.replace_with(address)


def _bounded(markup: str) -> str:
    """Flattens what lies past MAX_DEPTH, as parsing is quadratic in depth, and drops what lies past MAX_TAGS."""
    if len(markup) < 25_000 or markup.count("<") < 5 * MAX_DEPTH:
        return markup
    depth = 0

    def level(tag: re.Match[str]) -> str:
        nonlocal depth
        depth = max(0, depth - 1) if tag[1] else depth + 1
        return tag[0] if depth + len(tag[1]) <= MAX_DEPTH else "<hr>"

    shallow = re.sub(r"<hr>(?:<hr>)++", "<hr>", _CONTAINER.sub(level, markup))
    return "<".join(shallow.split("<", MAX_TAGS + 1)[: MAX_TAGS + 1])
