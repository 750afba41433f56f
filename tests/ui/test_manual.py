import re

from PySide6.QtCore import Qt, QUrl

from workbench import paths
from workbench.ui.manual import as_html, pages

DOCS = paths.bundled("docs").resolve()
PAGES = {path: as_html(path.read_text(encoding="utf-8")) for path in DOCS.rglob("*.md")}


def links(page):
    for target in re.findall(r'(?:href|src)="(?!https?:)([^"]+)"', PAGES[page]):
        file, _, part = target.partition("#")
        yield (page.parent / file).resolve() if file else page, part


def test_every_link_and_picture_in_the_manual_leads_somewhere():
    broken = [
        (page.name, target.name, part)
        for page in PAGES
        for target, part in links(page)
        if not target.is_file() or (part and f'name="{part}"' not in PAGES[target])
    ]
    assert broken == []


def test_the_contents_list_every_page_and_no_two_share_a_name():
    assert set(PAGES) - {target for target, _ in links(DOCS / "index.md")} == {DOCS / "index.md"}
    assert len(pages()) == len(PAGES)


def test_the_manual_opens_from_help_and_follows_its_links(user):
    user.press(Qt.Key.Key_F1)
    view = user.front.pages
    view.anchorClicked.emit(QUrl("how-to/report.md#history"))
    assert "A study keeps its runs" in view.toPlainText() and view.verticalScrollBar().value() > 0
    user.click("← Back")
    assert "ten minutes" in view.toPlainText()
    user.front.close()
