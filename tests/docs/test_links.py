"""Each link in the manual leads to a file and a heading that exist, and the README leads to each page."""

import re

from harness import ROOT, TestCase

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


def links(page):
    """The file and the anchor of each link that stays within the project."""
    for target in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


class Links(TestCase):
    def test_each_leads_somewhere(self):
        self.assertEqual([f"{page.name}: {file.name}#{anchor}" for page in PAGES for file, anchor in links(page)
                          if not file.exists() or anchor and anchor not in anchors(file)], [])

    def test_readme_lists_each_page(self):
        self.assertEqual(set(PAGES[1:]) - {file for file, _ in links(PAGES[0])}, set())
