"""The overlay's keys, the controls and dropping a file, in a real window."""

import os

from support import SOURCE
from window.overlay_support import BRIGHT, RAISED, OverlayCase, drop

COUNTER = """
    local vl = require "vaolab"
    local updates = 0
    vl.scene:add { mesh = vl.shapes.cube(), position = { 50, 0, 0 }, program = vl.programs.unlit,
      values = { base_color = { 1, 0, 0, 1 } } }
    function vl.update() updates = updates + 1 end
    function vl.on_key(key, action)
      if key == "u" and action == "press" then require("vaolab.host").warn("updates", tostring(updates)) end
    end
"""

# The background shows the values. Red is read while loading, the rest in each frame.
CONTROLS = """
    local vl = require "vaolab"
    local red = vl.slider("red", %s, 0, 1)
    function vl.update()
      vl.scene.background = { red, vl.toggle "green" and 1 or 0, vl.color("tint", { 0, 0, 0 })[3] }
    end
"""


class Keys(OverlayCase):
    def updates(self):
        return int(self.press("u", "warning", code="updates")["message"])

    def test_pause_step_frame_screenshot_reload_and_context_loss(self):
        self.write("scene.lua", COUNTER)
        self.open("scene.lua")
        self.press("question", help=True)
        self.read("lose the GL context, as a drill")
        self.press("Escape", help=False)

        self.press("F6", paused=True)
        paused_at = self.updates()
        self.read("paused")
        self.assertEqual(self.updates(), paused_at)
        self.screen.xdotool("key", "F7")
        self.see_color(400, 300, (0, 0, 0))
        self.screen.xdotool("key", "F4")
        self.see_color(400, 300, (255, 0, 0))
        self.assertEqual(self.updates(), paused_at + 1)

        self.press("F12", "image", file="vaolab-001.png")
        self.press("shift+F12", "image", file="vaolab-002.png")
        self.assertEqual(self.picture("vaolab-001.png").colors(), {(0, 0, 0, 255), (255, 0, 0, 255)})
        self.assertGreater(len(self.picture("vaolab-002.png").colors()), 20)

        self.press("F5", "loaded")
        self.assertEqual(self.updates(), 1)
        self.press("F1", panel="vaos")
        self.press("F8", "context_restored", vaos=1, programs=1)
        self.focus()
        self.read("float32x3")
        self.press("F6", paused=False)
        self.read("VAOs", BRIGHT, RAISED, bold=True)
        self.assertGreater(self.updates(), 1)

    def test_controls_change_the_scene_and_survive_reloads(self):
        self.write("scene.lua", CONTROLS % 0)
        self.open("scene.lua", "--size", "640x400")
        x, y = self.read("red")
        self.drag(x + 20, y + 25, 600, 300)
        self.session.wait_for("control", name="red", value=1)
        self.see_color(500, 100, (255, 0, 0))
        self.click(*self.read("green"))
        self.session.wait_for("control", name="green", value=True)
        x, y = self.read("tint")
        self.drag(x + 150, y + 25, 600, 300)
        self.session.wait_for("control", name="tint", value=[0, 0, 1])
        self.see_color(500, 100, (255, 255, 255))

        self.write("scene.lua", CONTROLS % 0 + "vl.slider('more', 0, 0, 1)")
        self.session.wait_for("loaded")
        self.read("more")
        self.see_color(500, 100, (255, 255, 255))
        self.write("scene.lua", CONTROLS % 0.2)
        self.session.wait_for("loaded")
        self.see_color(500, 100, (51, 255, 255))

    def test_a_large_scene_stays_framed_after_a_save(self):
        source = COUNTER.replace("position = { 50, 0, 0 }", "scale = 5000")
        self.write("scene.lua", source)
        self.open("scene.lua", "--size", "320x240")
        self.screen.xdotool("key", "F4")
        self.see_color(160, 120, (255, 0, 0))
        self.write("scene.lua", source.replace("1, 0, 0, 1", "0, 1, 0, 1"))
        self.see_color(160, 120, (0, 255, 0))

    def test_a_slider_keeps_to_its_steps_and_its_range(self):
        self.write("scene.lua", 'require("vaolab").slider("size", 1, 1, 12, 6)')
        self.open("scene.lua", "--size", "640x400")
        x, y = self.read("size")
        self.drag(x + 170, y + 25, 600, 300)
        self.assertEqual(self.session.wait_for("control", name="size")["value"], 7)
        self.write("scene.lua", 'require("vaolab").slider("size", 1, 1, 4.25, 6)')
        self.read("4.25", BRIGHT)

    def test_a_dropped_file_opens_and_is_followed(self):
        self.write("first.lua", 'local vl = require "vaolab" vl.persist.red = 1')
        self.open("first.lua", "--size", "320x240")
        source = 'local vl = require "vaolab" vl.scene.background = { vl.persist.red or 0, %d, 1 }'
        second = self.write("a folder/second é.lua", source % 0)
        drop(self.screen, self.window, second)
        self.session.wait_for("loaded", file=str(second))
        self.see_color(160, 20, (0, 0, 255))
        self.assertIn("second", self.screen.xdotool("getwindowname", self.window))

        drop(self.screen, self.window, self.write("notes.txt", "text"))
        self.session.wait_for("warning", code="dropped-file")
        self.write(second, source % 1)
        self.session.wait_for("loaded")
        self.see_color(160, 20, (0, 255, 255))

        drop(self.screen, self.window, SOURCE / "assets/models/barrel.glb")
        self.session.wait_for("loaded", file=str(SOURCE / "assets/models/barrel.glb"))
        self.assertIn("layout", self.press("F3"))
        self.press("shift+F2", view="error")
        latin = self.write(os.fsdecode(b"fa\xdf.glb"), (SOURCE / "assets/models/barrel.glb").read_bytes())
        drop(self.screen, self.window, latin)
        self.assertRegex(self.session.wait_for("loaded")["file"], r"/fa.+\.glb$")
        # Ending of its own accord lets the sanitizers look for leaks.
        drop(self.screen, self.window, self.write("last.lua", 'require("vaolab").quit(7)'))
        self.assertEqual(self.session.stop(None), 7)
