"""vaolab fit and compare, --layout on a model, and the tutorial."""

import json
import math
import re
import shlex
import subprocess
import tempfile

from support import SHARED, SOURCE, Case, read_png

BARREL = SOURCE / "assets/models/barrel.glb"
SMALL = "position:unorm16x3:bounds normal:snorm8x2:octahedral uv:unorm16x2"
COARSE = "position:unorm8x3:bounds normal:snorm8x2:octahedral uv:unorm8x2"
QUICK = ["--size", "64x48", "--views", "2", "--frames", "3"]
SHADER_CACHE = tempfile.TemporaryDirectory()
tearDownModule = SHADER_CACHE.cleanup

TWO_SHAPES = """
    local vl = require "vaolab"
    local layout = "position:float32x3 normal:float32x3 uv:float32x2"
    local ball = vl.shapes.sphere { name = "ball", layout = layout }
    local program = %s
    local group = vl.scene:add {}
    group:add { mesh = ball, program = program, position = { -0.6, 0, 0 } }
    group:add { mesh = ball, program = program, position = { 0.6, 0, 0 } }
    vl.scene:add { mesh = vl.shapes.cube { name = "box", layout = "position:float32x3" }, position = { 0, -1.2, 0 } }
    vl.camera:frame()
    print "this is no part of a result"
"""

OWN_PROGRAM = """vl.program {
      layout = %s,
      aliases = { uModel = "model" },
      values = { tint = { 1, 0.5, 0 } },
      defines = { GAIN = "0.9" },
      vertex_source = [[#version 330 core
        %s
        uniform mat4 uModel, view_projection;
        out vec3 shade;
        void main() { gl_Position = view_projection * uModel * vec4(get_position(), 1.0); shade = abs(get_normal());
        }]],
      fragment_source = [[#version 330 core
        in vec3 shade; uniform vec3 tint; out vec4 color;
        void main() { color = vec4(shade * tint * GAIN, 1.0); }]],
    }"""
DECODING = OWN_PROGRAM % ("layout", "#include <vaolab/inputs.glsl>")
PLAIN = OWN_PROGRAM % (
    "nil",
    "in vec3 position, normal; vec3 get_position() { return position; } vec3 get_normal() { return normal; }",
)


class Lab(Case):
    """These runs look for no shader warnings, so they can share Mesa's cache, which saves most of their time."""

    def vaolab(self, *arguments, **options):
        env = {"MESA_SHADER_CACHE_DISABLE": "false", "MESA_SHADER_CACHE_DIR": SHADER_CACHE.name}
        return super().vaolab(*arguments, env=env, **options)

    def result(self, *arguments, status=0):
        return json.loads(self.vaolab(*arguments, "--json", status=status).stdout)


class Fit(Lab):
    def test_spot_takes_twelve_bytes(self):
        spot = SHARED / "models/generated/spot.glb"
        if not spot.exists():
            self.skipTest("needs ../shared")
        budgets = {"position": 0.0001, "normal": 1, "uv": 0.0005}
        fit = self.result("fit", spot, *(f"--max-error={name}={budget}" for name, budget in budgets.items()))
        self.assertEqual((fit["stride"], fit["original_bytes"] / fit["vertex_count"]), (12, 32))
        for name, budget in budgets.items():
            self.assertTrue(0 < fit["errors"][name]["rms"] < fit["errors"][name]["max"] <= budget)

    def test_a_script_gives_each_mesh_once_and_mesh_picks_one(self):
        self.write("scene.lua", TWO_SHAPES % "nil")
        both, box = self.result("fit", "scene.lua"), self.result("fit", "scene.lua", "--mesh", "box")
        self.assertEqual((both["mesh_count"], both["stride"]), (2, 12))
        self.assertEqual((box["vertex_count"], box["stride"], box["errors"]["position"]["max"]), (24, 4, 0))
        self.assertEqual(self.result("fit", "scene.lua", "--mesh", "1"), box)
        self.assertIn('"box", "ball"', self.vaolab("fit", "scene.lua", "--mesh", "bal", status=1).stderr)

    def test_an_impossible_budget_shows_the_best_there_is(self):
        run = self.vaolab("fit", BARREL, "--max-stride", "8", status=1)
        self.assertRegex(run.stderr, r"need 12 bytes.*best layout of 8 bytes reaches position .*\[fit-impossible\]")
        self.assertIn("(over)", run.stdout)
        closest = self.result("fit", BARREL, "--max-stride", "8", status=1)
        self.assertEqual((closest["met"], closest["stride"]), (False, 8))
        self.assertTrue(self.result("fit", BARREL, "--max-stride", "8", "--drop", "uv")["met"])

    def test_mistakes_are_named(self):
        for budget in ("normal", "normal=-1", "normal=much", "=1"):
            self.assertIn("normal=0.5", self.vaolab("fit", BARREL, "--max-error", budget, status=2).stderr)
        self.assertIn('Did you mean "normal"', self.vaolab("fit", BARREL, "--max-error", "nromal=1", status=1).stderr)
        self.write("empty.lua", "local unused")
        self.assertIn("[no-mesh]", self.vaolab("fit", "empty.lua", status=1).stderr)
        self.write("broken.lua", "local unused\nerror 'no'")
        self.assertIn("broken.lua:2", self.vaolab("fit", "broken.lua", status=1).stderr)


class Compare(Lab):
    def test_a_coarser_layout_is_smaller_and_differs_more(self):
        floats = "position:float32x3 | normal:float32x3 uv:float32x2"
        found = self.result("compare", BARREL, "--layout", floats, "--layout", SMALL, "--layout", COARSE, *QUICK)
        same, small, coarse = found["layouts"]
        self.assertEqual([each["stride"] for each in (found["original"], same, small, coarse)], [32, 32, 12, 8])
        self.assertEqual(same["total_bytes"] - small["total_bytes"], 20 * found["vertex_count"])
        self.assertEqual(same["picture"], {"identical": True, "psnr": None, "worst": 0, "pixels": 0})
        self.assertTrue(small["picture"]["psnr"] > coarse["picture"]["psnr"] + 3 > 15)
        self.assertGreater(coarse["errors"]["uv"]["max"], 100 * small["errors"]["uv"]["max"])
        self.assertTrue(0 < small["time"]["low_ms"] <= small["time"]["median_ms"] <= small["time"]["high_ms"])
        self.assertEqual(small["time"]["verdict"], "within noise")  # three frames can prove nothing

    def test_the_difference_is_that_of_two_renders(self):
        self.vaolab("render", BARREL, "--size", "64x48", "-o", "plain.png")
        self.vaolab("render", BARREL, "--size", "64x48", "-o", "packed.png", "--layout", COARSE)
        pairs = zip(self.picture("plain.png").data, self.picture("packed.png").data)
        differences = [abs(a - b) for i, (a, b) in enumerate(pairs) if i % 4 < 3]
        psnr = 10 * math.log10(255**2 * len(differences) / sum(each**2 for each in differences))
        found = self.result("compare", BARREL, "--layout", COARSE, "--size", "64x48", "--views", "1", "--frames", "1")
        self.assertAlmostEqual(found["layouts"][0]["picture"]["psnr"], psnr, 3)
        self.assertEqual(found["layouts"][0]["picture"]["worst"], max(differences))

    def test_a_script_is_drawn_with_its_own_shaders(self):
        found = {}
        for name, program in (("decoding", DECODING), ("plain", PLAIN), ("built-in", "nil")):
            self.write("scene.lua", TWO_SHAPES % program)
            found[name] = self.result("compare", "scene.lua", "--layout", COARSE, *QUICK)["layouts"][0]
        self.assertEqual(["time" in each for each in found.values()], [True, False, True])
        self.assertAlmostEqual(found["decoding"]["picture"]["psnr"], found["plain"]["picture"]["psnr"], delta=0.5)
        self.assertNotEqual(found["decoding"]["picture"], found["built-in"]["picture"])

    def test_the_original_holds_the_integers_of_every_mesh(self):
        scene = """
            local vl = require "vaolab"
            for _, each in ipairs { %s } do
              local vertices = { position = { 0, 0 }, joints = { table.unpack(each, 2) } }
              local layout = "position:float32x2 joints:" .. each[1]
              vl.scene:add { mesh = vl.mesh { layout = layout, vertices = vertices, mode = "points" } }
            end
        """
        for meshes, wanted in (
            ('{ "uint8", 1 }, { "uint16", 300 }', "uint16"),
            ('{ "uint16", 300 }, { "uint8x2", 1, 2 }', "uint16x2"),
            ('{ "uint8", 200 }, { "sint8", -3 }', "sint16"),
            ('{ "uint8", 200 }, { "float16", 0.5 }', "float32"),
        ):
            with self.subTest(meshes):
                self.write("scene.lua", scene % meshes)
                original = self.result("compare", "scene.lua", "--layout", "position:float16x2", *QUICK)["original"]
                self.assertEqual(original["layout"], "position:float32x2 joints:" + wanted)
                self.assertEqual(original["errors"]["joints"]["max"], 0)

    def test_the_table_names_what_was_clamped_and_dropped(self):
        text = self.vaolab("compare", BARREL, "--layout", "position:unorm16x3:clamp normal:snorm8x2:octahedral", *QUICK)
        self.assertRegex(text.stdout, r"A +position +unorm16x3:clamp +6 .* [1-9]\d+\n")
        self.assertRegex(text.stdout, r"uv +dropped")
        self.assertIn("[value-range]", self.vaolab("compare", BARREL, "--layout", "position:unorm8x3", status=1).stderr)
        self.assertIn('"position"', self.vaolab("compare", BARREL, "--layout", "positon:vec3", status=1).stderr)

    def test_the_contact_sheet_holds_each_picture_and_its_amplified_difference(self):
        size = ["--size", "64x48"]
        self.vaolab("render", BARREL, *size, "-o", "plain.png")
        self.vaolab("render", BARREL, *size, "-o", "packed.png", "--layout", COARSE)
        self.vaolab("compare", BARREL, "--layout", COARSE, *size, "--views", "1", "--frames", "1", "-o", "sheet.png")
        plain, packed = self.picture("plain.png").data, self.picture("packed.png").data
        amplified = bytes(255 if i % 4 == 3 else min(32 * abs(plain[i] - packed[i]), 255) for i in range(len(plain)))
        sheet = self.picture("sheet.png")
        for tile in (plain, packed, amplified):
            rows = [tile[256 * y :][:256] for y in range(48)]
            start = sheet.data.index(rows[24]) - 24 * 4 * sheet.width
            self.assertEqual([sheet.data[start + 4 * sheet.width * y :][:256] for y in range(48)], rows)


class Tutorial(Lab):
    def test_its_commands_print_what_it_shows(self):
        """A line "..." stands for any lines. Only in compare's summary, which has timings, may digits differ."""
        page = (SOURCE / "docs/lab-tutorial.md").read_text()
        (self.folder / "assets").symlink_to(SOURCE / "assets")
        steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)
        self.assertGreater(len(steps), 4)
        for command, shown in steps:
            words = shlex.split(command.replace("\\\n", ""))
            if words[0] == "vaolab":
                run = self.vaolab(*words[1:], status=int("error:" in shown))
                printed = run.stdout + run.stderr
            else:
                printed = subprocess.check_output(words, cwd=self.folder, text=True)
            self.assertRegex(printed, r"\A" + "".join(map(self.pattern_of, shown.splitlines())) + r"\Z")
        for name in re.findall(r"\]\(images/(.*?)\)", page):
            shown, made = read_png(SOURCE / "docs/images" / name), self.picture(name)
            self.assertEqual((shown.width, shown.height), (made.width, made.height))

    @staticmethod
    def pattern_of(line):
        if line == "...":
            return r"(.*\n)*"
        if "timed frame" in line:
            return re.escape(line.split(" on ")[0]) + r".*\n"
        if timed := re.match(r"(.*?) +[\d.]+ \([\d.]+ to ", line):
            return re.escape(timed[1]) + r" .*\n"
        return r" +".join(map(re.escape, re.split(" +", line))) + r"\n"
