"""The inspector's panels, picking and views, in a real window."""

import json
import struct
import subprocess

from support import SOURCE, display
from window.overlay_support import BAD_GROUND, BAD_LINE, BRIGHT, CHANGE, DIM, DOCK, PANEL, RAISED, SHIFT, OverlayCase
from window.overlay_support import find, rgb, row

RED, GREEN, BLUE, OUTLINE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (92, 168, 255)

# The shader alone places the quads, so only what follows it can find them. In the picture, red covers x from 300 to 380
# and green from 420 to 500, both for y from 270 to 330. Blue, the same mesh as green, lies behind that and peeps out.
SCENE = """
    local vl = require "vaolab"
    local program = vl.program { vertex = "quad.vert", fragment = "quad.frag" }
    local function quad(name, layout)
      local vertices = { position = { -1, -1, 1, -1, -1, 1, 1, 1 }, uv = { 0.3, 1, 0.3, 1, 0.3, 1, 0.3, 1 },
        normal = { 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0 } }
      return vl.mesh { name = name, layout = layout, vertices = vertices, mode = "triangle_strip" }
    end
    local plain = quad("plain", "position:float32x2 normal:float32x3 uv:float32x2")
    local packed = quad("packed\\27[2J", "position:float16x2 normal:snorm8x3 uv:unorm8x2")
    for _, each in ipairs {
      { "red", plain, { -0.15, 0, 0 }, { 1, 0, 0 } },
      { "green", packed, { 0.15, 0, 0 }, { 0, 1, 0 } },
      { "blue", packed, { 0.15, 0.1, 0.5 }, { 0, 0, 1 } },
    } do
      vl.scene:add { name = each[1], mesh = each[2], program = program, values = { place = each[3], tint = each[4] } }
    end
    function vl.on_key(key, action)
      if key == "s" and action == "press" then
        local stats = vl.stats()
        stats.memory_bytes = nil
        require("vaolab.host").warn("stats", require("vaolab.host").json(stats))
      end
    end
"""
VERTEX = """
    in vec2 position;
    %s
    in vec3 place, tint;
    out vec3 shade;
    void main() {
        shade = tint * uv.y * normal.x;
        gl_Position = vec4(vec3(position * 0.1, 0.0) + place, 1.0);
    }
"""
FRAGMENT = "in vec3 shade;\nout vec4 color;\nvoid main() {\n    color = vec4(%s, 1.0);\n}\n"


class Inspector(OverlayCase):
    def setUp(self):
        super().setUp()
        self.write("scene.lua", SCENE)
        self.write("quad.vert", VERTEX % "in vec3 normal; in vec2 uv;")
        self.write("quad.frag", FRAGMENT % "shade")

    def test_open_select_relink_break_and_resize(self):
        self.open("scene.lua")
        self.see_color(340, 300, RED)
        self.press("F1", panel="vaos")
        self.see_color(790, 500, rgb(PANEL))
        self.see_color(340 - SHIFT, 300, RED)

        self.click(460 - SHIFT, 280)
        self.session.wait_for("inspector", mesh="packed\x1b[2J", program="quad.vert", node="green")
        self.see_color(500 - SHIFT, 300, OUTLINE)
        self.see_color(380 - SHIFT, 300, (0, 0, 0))
        self.read("packed\ufffd[2J", BRIGHT, bold=True)
        self.click(460 - SHIFT, 255)
        self.session.wait_for("inspector", node="blue")

        moved = self.sample("1 → 2", CHANGE, bold=True)
        toast = self.sample("quad.vert relinked: normal 1 → 2,")
        self.write("quad.vert", VERTEX % "in vec2 uv; in vec3 normal;")
        self.session.wait_for("relinked", locations={"normal": [1, 2], "uv": [2, 1]}, vaos_rebuilt=2)
        self.see(lambda picture: find(picture, toast), "the toast tells of the relink")
        self.see(lambda picture: find(picture, moved), "the wiring shows the move")

        self.write("quad.frag", FRAGMENT % "shadow")
        self.session.wait_for("error", code="shader-compile", line=4)
        self.read("quad.frag:4", BRIGHT, BAD_GROUND, bold=True)
        self.read("color = vec4(shadow, 1.0);", BRIGHT, BAD_LINE)
        self.read("out vec4 color;", DIM)
        self.see_color(340 - SHIFT, 300, RED)

        self.screen.xdotool("windowsize", self.window, 1000, 700)
        self.see(lambda picture: picture.width == 1000 and picture.pixel(995, 2)[:3] == rgb(BAD_GROUND), "it is wider")
        self.see_color(1000 - DOCK + 5, 600, rgb(PANEL))
        self.see_color(425 - SHIFT, 350, RED)

        self.write("quad.frag", FRAGMENT % "shade.gbr")
        self.session.wait_for("relinked")
        self.see_color(425 - SHIFT, 350, BLUE)
        self.see_color(995, 2, rgb(RAISED))
        self.assertNotIn("\x1b", self.session.output())

    def test_rebuilt_vaos_flash(self):
        session = self.start("scene.lua", "--headless", "--inspector", "--size", "480x360", "-o", "out.png")
        session.wait_for("image")
        second_row = (480 - DOCK + 9, 92)
        self.assertColor(self.picture("out.png").pixel(*second_row), rgb(PANEL))
        self.write("quad.frag", FRAGMENT % "shade.gbr")
        session.wait_for("image")
        red, _, blue, _ = self.picture("out.png").pixel(*second_row)
        self.assertGreater(red, blue + 20)

    def test_pictures_have_no_overlay_unless_asked(self):
        self.write("scene.lua", SCENE + 'vl.slider("size", 1, 0, 2)')
        self.vaolab("render", "scene.lua", "--size", "160x120", "-o", "plain.png")
        self.assertEqual({color[:3] for color in self.picture("plain.png").colors()}, {(0, 0, 0), RED, GREEN, BLUE})

    def test_the_panels_show_the_selected_mesh(self):
        self.open("scene.lua", "--inspector")
        self.press("Down", mesh="packed\x1b[2J")
        format_x, format_y = self.read("unorm8x2")
        self.assertEqual(self.read("7    ", ground=PANEL)[1], format_y, "uv's offset is in its row")
        self.press("2", panel="layout")
        self.read("12 bytes a vertex", DIM)
        self.read("0.00196", CHANGE)
        self.press("3", panel="vertices")
        self.screen.xdotool("key", "Right", "Right")
        self.read("0.3020", BRIGHT)
        self.press("4", panel="timeline")
        self.read("2 VAOs built (first draw)", DIM)
        self.press("5", panel="frame")
        self.assertEqual(self.read("6   ", BRIGHT, RAISED, bold=True)[0], self.read("triangles", DIM, RAISED)[0])

    def test_the_table_reaches_the_last_of_a_million_vertices(self):
        self.write("million.lua", """
            local vl = require "vaolab"
            local bytes = ("\\0"):rep(999999 * 8) .. string.pack("ff", 0.5, 1234)
            local mesh = vl.mesh { layout = "position:float32x2", bytes = bytes, mode = "points" }
            vl.scene:add { mesh = mesh, count = 1 }
        """)
        self.open("million.lua", "--inspector")
        self.press("3", panel="vertices")
        self.screen.xdotool("key", "End")
        y = self.read("999999", DIM, RAISED)[1]
        self.assertEqual(self.read("0.50000     1234", BRIGHT, RAISED)[1], y)
        self.assertEqual(self.read("0000003f 00409a44", 0x62AEFF, RAISED, alpha=183)[1], y + 15)

    def test_the_views_line_up_with_the_picture(self):
        self.open("scene.lua", "--inspector")
        left, right = 340 - SHIFT, 460 - SHIFT
        self.press("F2", view="wireframe")
        self.see(lambda picture: any(picture.pixel(left, y)[2] == 255 for y in range(297, 303)), "the diagonal shows")
        self.see(lambda picture: 90 < picture.pixel(left + 20, 290)[0] < 130, "the surface is dimmed")
        self.press("F2", view="normals")
        self.see(lambda picture: any(picture.pixel(390 - SHIFT, y)[0] > 200 for y in (329, 330)), "a normal shows")
        self.press("F2", view="colour")
        self.screen.xdotool("key", "Right", "Right")
        self.see(lambda picture: picture.pixel(left, 300)[:3] in ((76, 255, 0), (77, 255, 0)), "uv is the colour")
        self.press("F2", view="error")
        self.see_color(left, 300, (32, 36, 92))
        self.see_color(right, 300, (252, 244, 160))

    def test_an_attribute_of_instances_shows_as_colour(self):
        self.write("scene.lua", SCENE + """
            vl.scene:clear()
            local data = { { -0.15, 0, 0, 0, 0, 0, 0, 0, 1 }, { 0.15, 0, 0, 0, 0, 0, 0, 1, 0 } }
            local instances = vl.instances { layout = "place:vec3 tint:vec3 mark:vec3", data = data }
            vl.scene:add { mesh = plain, program = program, instances = instances }
        """)
        self.open("scene.lua", "--inspector")
        self.press("shift+F2", view="error")
        self.press("shift+F2", view="colour")
        self.screen.xdotool("key", "Left")
        self.see_color(340 - SHIFT, 300, BLUE)
        self.see_color(460 - SHIFT, 300, GREEN)

    def test_the_scene_cannot_tell(self):
        self.open("scene.lua")
        before = self.press("s", "warning", code="stats")
        heard = len(self.session.events)
        self.press("F1")
        for node, y in (("green", 280), ("blue", 255)):
            self.click(460 - SHIFT, y)
            self.session.wait_for("inspector", node=node)
            self.assertEqual(self.press("s", "warning", code="stats"), before)
        for key in ("2", "3", "4", "5", "F2", "F2", "F2", "F2"):
            self.press(key)
        self.assertEqual(self.press("s", "warning", code="stats"), before)
        self.assertEqual(json.loads(before["message"])["frame"], 1)
        self.assertEqual({event["event"] for event in self.session.events[heard:]}, {"inspector", "warning"})

    def test_it_outlives_a_scene_that_never_loaded(self):
        self.write("broken.lua", "-- \x1b]0;title\x07\r\nlocal vl = require 'vaolab'\r\nvl.scene:add { mush = 1 }")
        self.screen = display()
        self.session = self.start("broken.lua", "--inspector", env=self.screen.env)
        self.session.wait_for("error", line=3)
        self.focus()
        self.read("-- \ufffd]0;title\ufffd", DIM)
        for key in ("2", "3", "4", "5", "F2"):
            self.press(key)
        self.write("broken.lua", SCENE)
        self.session.wait_for("loaded")
        self.read("wireframe")
        self.assertNotIn("warning", self.session.output())

    def test_the_split_has_the_original_on_its_left_and_the_packed_on_its_right(self):
        model, size = SOURCE / "assets/models/barrel.glb", ("--size", "400x300")
        self.open(model, *size)
        layout = self.press("shift+F3")["layout"]
        self.assertIn("position:unorm8x3:bounds", layout)
        self.vaolab("render", model, *size, "-o", "original.png")
        self.vaolab("render", model, *size, "--layout", layout, "-o", "packed.png")
        original, packed = self.picture("original.png"), self.picture("packed.png")

        def band(picture, left, right):
            return [row(picture, y, left, right) for y in range(100, 135)]

        self.assertNotEqual(band(original, 205, 225), band(packed, 205, 225))
        self.see(lambda picture: band(picture, 0, 195) == band(original, 0, 195), "the left is the original")
        self.see(lambda picture: band(picture, 205, 400) == band(packed, 205, 400), "the right is packed")
        self.drag(200, 200, 230, 200)
        self.see(lambda picture: band(picture, 0, 225) == band(original, 0, 225), "the split has moved")
        self.assertNotIn("layout", self.press("F3"))
        self.see(lambda picture: picture == original, "the split has gone")

    def test_a_preset_holds_the_joints_of_every_mesh(self):
        self.write("two.bin", struct.pack("<3f4B4H", 0, 0, 0, 1, 0, 0, 0, 300, 0, 0, 0))
        self.write("two.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "JOINTS_0": i}} for i in (1, 2)]}],
            "accessors": [{"bufferView": 0, "byteOffset": offset, "componentType": kind, "type": shape, "count": 1}
                          for offset, kind, shape in ((0, 5126, "VEC3"), (12, 5121, "VEC4"), (16, 5123, "VEC4"))],
            "bufferViews": [{"buffer": 0, "byteLength": 24}], "buffers": [{"uri": "two.bin", "byteLength": 24}],
        }))
        self.open("two.gltf", "--size", "320x240")
        self.assertIn("joints:uint16x4", self.press("F3")["layout"])

    def test_text_doubles_on_a_dense_display(self):
        xprop = ["xprop", "-display", display().env["DISPLAY"], "-root"]
        subprocess.run([*xprop, "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192"], check=True)
        self.addCleanup(subprocess.run, [*xprop, "-remove", "RESOURCE_MANAGER"], check=True)
        self.open("scene.lua", "--inspector", "--size", "1280x720")
        self.read("float32x3", size=24)
