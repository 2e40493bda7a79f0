"""The manual's examples run, print and draw what it says.

A Lua block goes on from the blocks before it on its page, unless it requires vaolab. `--> text` after a print is
the line that it must print. A GLSL block that starts with `// NAME` is saved under that name. A picture that directly
follows a Lua block must be what it draws at time 0. Models and pictures that a block names are provided.
"""

import re
import shutil

from docs.pages import BLOCK, PAGES
from support import SOURCE, Case

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
REQUIRE = 'local vl = require "vaolab"\n'
MODEL = SOURCE / "assets/models/barrel.glb"


class Examples(Case):
    def provide_files(self, script):
        """Stand-ins for the reader's own models and pictures."""
        for name, kind in re.findall(r'"(\w+\.(glb|png|jpg|hdr))"', script):
            shutil.copy(MODEL if kind == "glb" else self.folder / "square.png", self.folder / name)

    def run_script(self, script, picture):
        self.provide_files(script)
        # Drivers may differ along the edges.
        golden = ["--golden", picture, "--samples", 4, "--tolerance", 24, "--max-pixels", 2000]
        view = golden if picture else ["--size", "64x64"]
        result = self.vaolab("check", self.write("example.lua", script), *view)
        self.assertNotIn("warning:", result.stderr)
        printed = iter(" ".join(line.split()) for line in result.stdout.splitlines())
        for line in re.findall(r"--> (.*)", script):
            self.assertIn(line, printed, result.stdout)

    def run_page(self, page):
        """A script is run once it is whole: before a picture, a fresh start or the end of the page."""
        script, blocks = REQUIRE, BLOCK.findall(page.read_text())
        for place, (language, code, picture) in enumerate(blocks):
            if language == "glsl" and (name := re.match(r"// (\S+\.\w+)\n", code)):
                self.write(name[1], code)
            elif language == "lua":
                script = code if REQUIRE in code else script + code
                following = next((later for kind, later, _ in blocks[place + 1 :] if kind == "lua"), REQUIRE)
                if picture or REQUIRE in following:
                    with self.subTest(page=page.name, ending=code[-60:]):
                        self.run_script(script, picture and page.parent / picture)

    def test_every_lua_example_runs(self):
        self.vaolab("render", MODEL, "--size", "8x8", "-o", "square.png")
        shutil.copytree(SOURCE / "scripts/shaders", self.folder / "shaders")
        for page in PAGES:
            self.run_page(page)


class Options(Case):
    def test_the_manual_has_every_option(self):
        commands = re.findall(r"^  (\w+) ", self.vaolab("--help").stdout, re.M)
        offered = "".join(self.vaolab(command, "--help").stdout for command in commands)
        text = "".join((SOURCE / "docs" / name).read_text() for name in ("command-line.md", "lab.md"))
        self.assertEqual(set(OPTION.findall(text)), set(OPTION.findall(offered)))
