import json
import shlex

from support import Case, SOURCE


class New(Case):
    def test_the_starter_draws_and_its_editor_set_up_finds_every_definition(self):
        hint = self.vaolab("new", "my 'scene'/").stdout.split("Open it with: ")[1]
        _, scene = shlex.split(hint)
        result = self.vaolab("render", scene, "-o", "out.png", "--size", "64x36", events=True)
        self.assertNotIn("warning", [event["event"] for event in result.events])
        self.assertGreater(len(self.picture("out.png").colors()), 50)

        folder = (self.folder / scene).parent
        library = folder / json.loads((folder / ".luarc.json").read_text())["workspace.library"][0]
        for definitions in (SOURCE / "lua/types").iterdir():
            self.assertEqual((library / definitions.name).read_text(), definitions.read_text())

    def test_it_fills_in_what_is_missing_and_overwrites_nothing(self):
        mine = self.write("scene.frag", "mine")
        (self.folder / "scene.vert").symlink_to("not-yet-written")
        output = self.vaolab("new", ".").stdout
        self.assertIn("scene.frag exists", output)
        self.assertEqual(mine.read_text(), "mine")
        self.assertTrue((self.folder / "scene.vert").is_symlink() and (self.folder / "scene.lua").exists())

    def test_a_file_or_no_name_is_no_folder(self):
        self.write("taken", "mine")
        self.assertIn("Not a directory", self.vaolab("new", "taken", status=1).stderr)
        self.vaolab("new", "", status=2)
        self.vaolab("new", status=2)
