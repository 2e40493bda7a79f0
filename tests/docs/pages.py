"""The manual's pages, and the little Markdown that its tests need."""

import re

from support import SOURCE

PAGES = sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md"), *SOURCE.glob("tests/**/*.md")])

# A fenced block: its language, its code, and the picture that directly follows it.
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n!\[.*?\]\((.*?)\))?", re.M | re.S)


def anchor(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
