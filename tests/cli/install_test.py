import gzip
import re
import subprocess

from support import Case, VAOLAB


class Install(Case):
    def setUp(self):
        super().setUp()
        install = ["cmake", "--install", VAOLAB.parent, "--prefix", self.folder / "first place"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
        self.prefix = (self.folder / "first place").rename(self.folder / "moved")

    def options_of(self, command):
        return set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", self.vaolab(command, "--help").stdout, flags=re.M))

    def commands(self):
        commands = re.findall(r"^  ([a-z]+) ", self.vaolab("--help").stdout, flags=re.M)
        self.assertGreaterEqual(len(commands), 9)
        return commands

    def complete(self, *words):
        script = """
            source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _vaolab vaolab "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}"
        """
        command = ["bash", "-c", script, self.prefix / "share/bash-completion/completions/vaolab", "vaolab", *words]
        return set(subprocess.check_output(command, text=True, cwd=self.folder).splitlines()) - {""}

    def test_the_installed_program_works_through_a_link_wherever_its_prefix_went(self):
        link = self.folder / "link"
        link.symlink_to(self.prefix / "bin/vaolab")
        self.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.vaolab("new", "ship", executable=link)
        for scene in ("ship/scene.lua", "model.obj", self.prefix / "share/vaolab/scripts/cube.lua"):
            self.vaolab("render", scene, "--size", "32x32", "-o", "out.png", executable=link)
            self.assertGreater(len(self.picture("out.png").colors()), 1)

    def test_the_man_page_gives_each_command_the_options_that_its_help_does(self):
        page = gzip.decompress((self.prefix / "share/man/man1/vaolab.1.gz").read_bytes()).decode().replace("\\-", "-")
        self.assertNotIn("@", page)
        entries = re.findall(r"\\fB(--[a-z-]+).*\n.*\n\.br\nFor (.*)\.", page)
        for command in self.commands():
            self.assertIn(f"\\fBvaolab {command}\\fR", page)
            listed = {name for name, users in entries if command in users.split(", ")}
            self.assertEqual(listed, self.options_of(command))

    def test_completion_offers_commands_files_and_each_commands_options(self):
        self.write("cube 1.lua", "")
        for command in self.commands():
            self.assertEqual(self.complete(command, "-"), self.options_of(command))
        self.assertEqual(self.complete("c"), {"check", "compare", "cube 1.lua"})
        self.assertEqual(self.complete("scene.lua", "--hea"), {"--headless"})
        self.assertEqual(self.complete("scene.lua", "--", "--hea"), set())
        self.assertEqual(self.complete("check", "--time", "-"), set())
