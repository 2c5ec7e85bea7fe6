import pytest

from provenance.pages import notices


@pytest.mark.parametrize(
    "text",
    [
        "This post has been deleted by its author.",
        "Publication withdrawn",
        "This repository is empty.",
        "Access to this dataset has been disabled.",
        "Dieser Beitrag wurde vom Autor gelöscht.",
        "Cet article a été supprimé.",
        "Este contenido ya no está disponible.",
        "Страница была удалена.",
        "该内容已被发布者删除",
        "この記事は削除されました",
        "삭제된 게시물입니다",
    ],
)
def test_removal_notices(text):
    assert notices.REMOVED.search(text)


@pytest.mark.parametrize(
    "text", ["The bug was removed in May.", "We removed duplicate problems.", "How papers are withdrawn"]
)
def test_talk_of_other_removals(text):
    assert not notices.REMOVED.search(text)


@pytest.mark.parametrize(
    ("heading", "only"),
    [
        ("Oops! 404 – Page not found", True),
        ("Diese Seite wurde leider nicht gefunden", True),
        ("抱歉，您访问的页面不存在", True),
        ("お探しのページは見つかりませんでした", True),
        ("Page not found: a history of link rot", False),
        ("Peugeot 404", False),
    ],
)
def test_headings_that_say_only_that_it_is_missing(heading, only):
    assert notices.says_only_missing(heading) is only
