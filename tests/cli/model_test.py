"""The viewer and `vaolab info`."""

import csv
import json
import unittest

from support import SHARED, SOURCE, Case

BARREL = SOURCE / "assets/models/barrel.glb"
MODELS = SHARED / "models"
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
VERTEX = """
    in vec3 position, normal;
    uniform mat4 model, view_projection;
    out vec3 way;
    void main() { way = normal; gl_Position = view_projection * model * vec4(position, 1); }
"""
FRAGMENT = "in vec3 way; out vec4 color; void main() { color = vec4(way, 1); }"
CLOUD = """
    ply
    format ascii 1.0
    element vertex 2
    property float x
    property float y
    property float z
    property uchar class
    end_header
    0 0 0 7
    1 2 3 9
"""


class Viewer(Case):
    def render(self, *arguments):
        result = self.vaolab("render", *arguments, "-o", "out.png", "--size", "48x48")
        self.assertNotIn("warning", result.stderr)
        return self.picture("out.png")

    def test_shaders_come_in_any_order_and_under_any_common_name(self):
        self.write("square.obj", SQUARE)
        for vertex, fragment in [("a.VERT", "a.frag"), ("a.vs", "a.fs.glsl"), ("first.glsl", "second.glsl")]:
            self.write(vertex, VERTEX), self.write(fragment, "// not gl_Position\n" + FRAGMENT)
            self.assertColor(self.render("square.obj", fragment, vertex).centre(), (0, 0, 255))
        self.assertIn("both vertex shaders", self.vaolab("check", "square.obj", "a.vs", "a.VERT", status=2).stderr)

    def test_one_stage_is_enough(self):
        self.write("square.obj", SQUARE), self.write("a.vert", VERTEX)
        self.write("a.frag", FRAGMENT.replace("way", "v_normal"))
        self.assertColor(self.render("square.obj", "a.frag").centre(), (0, 0, 255))
        self.assertColor(self.render("square.obj", "a.vert").centre(), self.render("square.obj").centre(), 4)

    def test_a_chooser_refuses_a_vertex_shader_that_it_would_not_use(self):
        self.write("scene.lua", 'require("vaolab").programs.chooser { vertex = "a.vert", fragment = "a.frag" }')
        self.assertRegex(self.vaolab("check", "scene.lua", status=1).stderr, r'"vertex".*\[unknown-key\]')

    def test_an_alias_feeds_a_name_that_is_not_a_common_one(self):
        self.write("square.obj", SQUARE), self.write("a.frag", FRAGMENT)
        self.write("a.vert", VERTEX.replace("position", "spot").replace("normal", "aNormal").replace("model", "place"))
        files = ["square.obj", "a.vert", "a.frag"]
        self.assertIn("--alias spot=", self.vaolab("check", *files, status=1).stderr)
        self.assertIn("--alias spot=position", self.vaolab("check", *files, "--alias=spot=postion", status=1).stderr)
        self.assertIn("--alias place=", self.vaolab("check", *files, "--alias", "spot=position").stderr)
        self.assertColor(self.render(*files, "--alias", "spot=position", "--alias=place=model").centre(), (0, 0, 255))
        self.assertIn('not "spot"', self.vaolab("check", *files, "--alias", "spot", status=2).stderr)
        self.assertIn("your shaders", self.vaolab("check", "square.obj", "--alias", "a=b", status=2).stderr)

    def test_a_layout_changes_the_bytes_and_not_the_picture(self):
        self.write("a.vert", """
            #include <vaolab/inputs.glsl>
            uniform mat4 view_projection;
            out vec3 way;
            void main() { way = get_normal(); gl_Position = view_projection * vec4(get_position(), 1); }
        """)
        self.write("a.frag", FRAGMENT)
        plain, packed = (
            self.render(BARREL, "a.vert", "a.frag", *options)
            for options in [(), ("--layout", "position:unorm16x3:bounds normal:snorm8x2:octahedral")]
        )
        self.assertNotEqual(plain, packed)
        self.assertColor(packed.centre(), plain.centre(), 4)

    def test_an_input_needs_only_one_mesh_that_has_it(self):
        self.write("a.vert", "in vec2 uv;" + VERTEX.replace("way = normal", "way = vec3(uv, 1)"))
        self.write("a.frag", FRAGMENT)
        self.write("parts.obj", "o bare\n" + SQUARE)
        self.assertIn("missing-input", self.vaolab("check", "parts.obj", "a.vert", "a.frag", status=1).stderr)
        self.write("parts.obj", "o bare\n" + SQUARE + "o mapped\nv 0 -1 -0.1\nvt 1 0\nf 1/1 2/1 5/1\n")
        self.assertColor(self.render("parts.obj", "a.vert", "a.frag").centre(), (0, 0, 255))

    def test_an_attribute_may_be_named_like_a_glsl_keyword(self):
        self.write("cloud.ply", CLOUD)
        self.write("a.vert", """
            #include <vaolab/inputs.glsl>
            out vec3 way;
            void main() { way = vec3(get_a_class() / 255.0); gl_Position = vec4(position, 1); gl_PointSize = 4.0; }
        """)
        self.write("a.frag", FRAGMENT)
        self.assertColor(self.render("cloud.ply", "a.vert", "a.frag").centre(), (7, 7, 7), 0)

    def test_a_live_shader_finds_the_material_when_it_starts_to_ask(self):
        self.write("square.mtl", "newmtl paint\nKd 0 1 0\n")
        self.write("square.obj", "mtllib square.mtl\nusemtl paint\n" + SQUARE)
        self.write("a.vert", VERTEX), self.write("a.frag", FRAGMENT)
        session = self.start("square.obj", "a.vert", "a.frag", "--headless", "-o", "out.png", "--size", "48x48")
        session.wait_for("image")
        self.write("a.frag", """
            uniform vec4 base_color;
            uniform sampler2D base_color_map;
            out vec4 color;
            void main() { color = base_color * texture(base_color_map, vec2(0)); }
        """)
        session.wait_for("relinked"), session.wait_for("image")
        self.assertColor(self.picture("out.png").centre(), (0, 255, 0))
        self.assertNotIn("warning", [event["event"] for event in session.events])

    def test_a_live_run_outlasts_a_cut_off_model(self):
        whole = BARREL.read_bytes()
        self.write("barrel.glb", whole)
        session = self.start("barrel.glb", "--headless", "-o", "out.png", "--size", "48x48")
        session.wait_for("image")
        before = self.picture("out.png")
        self.write("barrel.glb", whole[:5000])
        self.assertEqual(session.wait_for("error", code="model-truncated")["file"], "barrel.glb")
        self.assertEqual(self.picture("out.png"), before)
        self.write("barrel.glb", whole.replace(b'"baseColorTexture"', b'"_aseColorTexture"'))
        session.wait_for("loaded"), session.wait_for("image")
        self.assertNotEqual(self.picture("out.png"), before)


class Info(Case):
    def info(self, path):
        return json.loads(self.vaolab("info", path, "--json").stdout)

    def test_the_table_and_the_json_need_no_gl(self):
        self.write("cloud.ply", CLOUD)
        lines = self.vaolab("info", "cloud.ply", env={"MESA_GL_VERSION_OVERRIDE": "3.0"}).stdout.splitlines()
        rows = [" ".join(line.split()) for line in lines]
        for row in ["points 2", "bounds (0, 0, 0) to (1, 2, 3)", "class 7 9"]:
            self.assertIn(row, rows)
        info = self.info("cloud.ply")
        self.assertEqual(info["meshes"][0]["layout"], "position:float32x3 class:uscaled8")
        self.assertEqual(info["attributes"]["class"], {"min": [7], "max": [9]})

    def test_an_empty_model_has_no_bounds_and_still_renders(self):
        self.write("empty.gltf", '{"asset": {"version": "2.0"}}')
        info = self.info("empty.gltf")
        self.assertEqual((info["meshes"], info["attributes"], "bounds" in info), ([], {}, False))
        self.assertIn("model-empty", self.vaolab("render", "empty.gltf", "-o", "out.png", "--size", "8x8").stderr)

    def assertNear(self, found, wanted):
        self.assertGreaterEqual(len(found), len(wanted))
        for number, text in zip(found, wanted):
            self.assertAlmostEqual(number, float(text), delta=2e-5 + 1e-6 * abs(number))

    @unittest.skipUnless(MODELS.is_dir(), "the public models are missing")
    def test_public_files_match_an_independent_reader(self):
        expected, ranges = (
            list(csv.reader((MODELS / name).read_text().splitlines()[1:], delimiter="\t"))
            for name in ["expected.tsv", "attributes.tsv"]
        )
        self.assertGreater(min(len(expected), len(ranges)), 100)
        infos = {row[0]: self.info(MODELS / row[0]) for row in expected}
        for path, *numbers in expected:
            with self.subTest(path):
                info, box = infos[path], infos[path]["bounds"]
                self.assertNear([info["triangles"], info["lines"], info["points"], *box["min"], *box["max"]], numbers)
        for path, name, lowest, highest in ranges:
            with self.subTest(path, attribute=name):
                self.assertNear(infos[path]["attributes"][name]["min"], lowest.split(","))
                self.assertNear(infos[path]["attributes"][name]["max"], highest.split(","))
