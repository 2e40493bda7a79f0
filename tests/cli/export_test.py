"""vaolab export: what it writes compiles into a program that uses nothing of vaolab and draws the same picture."""

import json
import os
import struct
import subprocess

from support import SOURCE, Case, Picture

SIDE = 96
BARREL = SOURCE / "assets/models/barrel.glb"
LONG_NAMES = ["n" * 94 + "1", "n" * 94 + "2"]
STRICT = "-Wall -Wextra -Wconversion -Wshadow -pedantic -Werror".split()

FRAGMENT = "in vec3 shade; out vec4 pixel; void main() { pixel = vec4(shade, 1.0); }"
SOLID = """
    out vec3 shade;
    void main() {
        vec3 p = get_position();
        gl_Position = vec4(p.x + 0.3 * p.z, p.y - 0.3 * p.z - 0.2, -0.5 * p.z, 1.0);
        shade = 0.4 + 0.3 * get_normal() + 0.3 * vec3(get_uv(), 0.0);
    #ifdef HAS_tangent
        shade += 0.2 * get_tangent().xyz * get_tangent().w;
    #endif
    }"""

# With arguments it shows the meshes as exported, in the layout that it reads back from the export.
SCENE = """
    local vl = require "vaolab"
    local meshes = %s
    local layout = vl.args[1] and dofile "out/layout.lua"
    local function source(path, include)
      return "#version 330 core\\n" .. include .. io.open(path):read "a"
    end
    local program = layout and vl.program {
      vertex_source = source("out/main.vert", "#include <vaolab/inputs.glsl>\\n"),
      fragment_source = source("out/main.frag", ""),
      layout = layout,
    }
    for _, mesh in ipairs(meshes) do
      vl.scene:add { mesh = layout and mesh:repack(layout) or mesh, program = program }
    end
"""


class Export(Case):
    def draw_standalone(self, vertex_shader):
        """Gives the picture, and the names in the header."""
        self.write("out/main.vert", vertex_shader)
        self.write("out/main.frag", FRAGMENT)
        out = self.folder / "out"
        build = [os.environ.get("CC", "cc"), "-std=c11", *STRICT, "-I.", SOURCE / "tests/cli/export/engine.c"]
        subprocess.run([*build, "-o", "engine", "-lEGL", "-lOpenGL"], cwd=out, check=True)
        names = subprocess.check_output(["./engine"], cwd=out)
        rows = (out / "picture.rgba").read_bytes()
        flipped = b"".join(rows[4 * SIDE * y :][: 4 * SIDE] for y in reversed(range(SIDE)))
        return Picture(SIDE, SIDE, flipped), names

    def assert_same_picture(self, meshes, vertex_shader, *options, file="scene.lua"):
        self.write("scene.lua", SCENE % meshes)
        self.vaolab("export", file, "-o", "out", "--force", *options)
        picture, names = self.draw_standalone(vertex_shader)
        self.vaolab("render", "scene.lua", "-o", "ours.png", "--size", f"{SIDE}x{SIDE}", "--", "packed")
        self.assertGreater(len(picture.colors()), 200)
        self.assertEqual(picture, self.picture("ours.png"))
        return names

    def test_a_model_in_its_fitted_layout_draws_the_same(self):
        layout = json.loads(self.vaolab("fit", BARREL, "--json").stdout)["layout"]
        self.assert_same_picture(f"vl.model [[{BARREL}]].meshes", SOLID, "--layout", layout, file=BARREL)

    def test_each_of_many_meshes_has_its_range_and_bounds(self):
        meshes = """{
          vl.shapes.torus { name = "ring", radius = 0.7, tube_radius = 0.1 },
          vl.shapes.sphere { name = "ball", radius = 0.3, columns = 300, rows = 300 },
          vl.shapes.cylinder { name = "pole", radius = 0.05, height = 1.5 },
        }"""
        layout = "position:snorm10x3:bounds | uv:float16x2:@2 tangent:unorm8x2:octahedral normal:snorm8x3 stride=16"
        self.assertEqual(self.assert_same_picture(meshes, SOLID, "--layout", layout), b"ring\nball\npole\n")
        described = json.loads((self.folder / "out/layout.json").read_text())
        self.assertEqual((described["index_type"], described["stride"]), ("uint32", 20))

    def test_strips_restarts_integers_matrices_and_bgra_draw_the_same(self):
        meshes = """(function()
          local layout = "position:float64x2 color:unorm8x4-bgra level:sint16 turn:mat2"
          local function corners(x, y)
            local rows = {}
            for i = 0, 7 do
              rows[i + 1] = { x + i // 2 * 0.25, y + i % 2 * 0.6, i / 7, i % 2, 0.2, 1, i - 4, 1, 0.1, -0.2, 1 }
            end
            return rows
          end
          return {
            vl.mesh { layout = layout, vertices = corners(-0.8, 0.1), mode = "triangle_strip" },
            vl.mesh { layout = layout, vertices = corners(-0.8, -0.8), mode = "triangle_strip", restart = true,
              indices = { 0, 1, 2, 3, -1, 4, 5, 6, 7 }, index_type = "uint8" },
            vl.mesh { layout = layout, vertices = corners(0.1, -0.3), indices = { 0, 1, 7 } },
          }
        end)()"""
        vertex_shader = """
            out vec3 shade;
            void main() {
                gl_Position = vec4(get_turn() * get_position().xy, 0.0, 1.0);
                shade = get_color().rgb + float(get_level()) * 0.05;
            }"""
        self.assert_same_picture(meshes, vertex_shader)

    def test_names_from_a_file_never_become_code(self):
        """In two halves, since a shader can have only 16 inputs."""
        self.assert_names_work(["class", "flat", "signed", "linux", "NULL", "_a b", "_a-b",
                                "x*/y;int", '"]]\\', "9", "é"])
        self.assert_names_work(["x", "get_x", "x_bounds_scale", "main", "normalize", "gl_Position", "vec3",
                                *LONG_NAMES])

    def assert_names_work(self, names):
        mesh_name = 'a"; int b; /* ??/ \\ %s\n\x01é'
        self.write("data.bin", struct.pack("9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        view = {"bufferView": 0, "componentType": 5126, "count": 3}
        attributes = {"POSITION": 0, "NORMAL": 0, **{name: 1 for name in names}}
        model = {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "data.bin", "byteLength": 36}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{**view, "type": "VEC3"}, {**view, "type": "SCALAR"}],
            "meshes": [{"name": mesh_name, "primitives": [{"attributes": attributes}]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
        }
        self.write("odd.gltf", json.dumps(model))
        self.write("scene.lua", """
            local vl = require "vaolab"
            local mesh, description = vl.model("odd.gltf").meshes[1], {}
            for i, each in ipairs(mesh.layout.attributes) do
              description[i] = each.name == "normal" and { "normal", "snorm8x2", encoding = "octahedral" }
                or { each.name, each.format, encoding = "bounds" }
            end
            vl.export(mesh, "out", { layout = description, force = true })
            assert(dofile("out/layout.lua").text == vl.layout(description).text)
        """)
        self.vaolab("check", "scene.lua")
        described = json.loads((self.folder / "out/layout.json").read_text())
        identifiers = {each["name"]: each["identifier"] for each in described["attributes"]}
        self.assertEqual(set(identifiers), {"position", "normal", *names})
        self.assertEqual(len(set(identifiers.values())), len(identifiers))
        self.assertEqual(described["meshes"][0]["name"], mesh_name)
        calls = "".join(f"get_{identifier}();" for identifier in identifiers.values())
        shader = "out vec3 shade; void main() { %s shade = get_normal(); gl_Position = vec4(get_position(), 1.0); }"
        picture, printed = self.draw_standalone(shader % calls)
        self.assertGreater(len(picture.colors()), 200)
        self.assertEqual(printed.decode(), mesh_name + "\n")

    def test_two_prefixes_share_a_program_in_c_and_cxx_without_gl(self):
        self.vaolab("export", BARREL, "-o", "a")
        self.vaolab("export", BARREL, "-o", "b", "--prefix", "far", "--layout", "position:float16x3")
        self.write("both.c", """
            #include "a/mesh.h"
            #include "b/mesh.h"
            static_assert(sizeof(far_vertex) == 8 && FAR_VERTEX_COUNT == MESH_VERTEX_COUNT, "");
        """)
        for language in (["-std=gnu11"], ["-x", "c++", "-std=c++11"]):
            subprocess.run(["cc", *language, *STRICT, "-fsyntax-only", "both.c"], cwd=self.folder, check=True)

    def test_files_are_replaced_only_with_force(self):
        mine = self.write("out/mesh.h", "mine")
        self.assertIn("[file-exists]", self.vaolab("export", BARREL, "-o", "out", status=1).stderr)
        self.assertEqual((mine.read_text(), len(list(mine.parent.iterdir()))), ("mine", 1))
        self.vaolab("export", BARREL, "-o", "out", "--force")
        self.assertIn("mesh_vertex", mine.read_text())

    def test_a_wrong_command_line_writes_nothing(self):
        self.vaolab("export", BARREL, status=2)
        misspelt = self.vaolab("export", BARREL, "-o", "out", "--layout", "position:flaot16x3", status=2)
        self.assertIn("float16x3", misspelt.stderr)
        self.vaolab("export", BARREL, "-o", "out", "--layout", "uv:vec2", "--layout", "uv:float16x2", status=2)
        self.assertIn("[no-mesh]", self.vaolab("export", BARREL, "-o", "out", "--mesh", "cask", status=1).stderr)
        self.assertFalse((self.folder / "out").exists())
