"""The manual's links lead somewhere."""

import re
import unittest

from docs.pages import BLOCK, PAGES, anchor


def prose(page):
    """The page without its fenced blocks."""
    return BLOCK.sub(lambda block: f"![]({block[3]})" if block[3] else "", page.read_text())


class Links(unittest.TestCase):
    def test_every_link_has_its_file_and_heading(self):
        for page in PAGES:
            for path, heading in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)", prose(page)):
                with self.subTest(page=page.name, link=f"{path}#{heading}"):
                    target = page.parent / (path or page.name)
                    self.assertTrue(target.exists())
                    if heading:
                        self.assertIn(heading, map(anchor, re.findall(r"^#+ (.*)", prose(target), re.M)))
