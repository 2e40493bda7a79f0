"""Keys, the mouse and resizing, from the X server to the script and the camera."""

import math

from support import Case, display, wait_until

SCENE = """
    local vl = require "vaolab"
    vl.scene.background = { 0, 0, 1 }
    vl.scene:add {
      mesh = vl.shapes.quad { size = 2 },
      program = vl.program {
        vertex_source = "in vec4 position; void main() { gl_Position = position; }",
        fragment_source = [[
          uniform vec2 resolution;
          out vec4 pixel;
          void main() { if (distance(gl_FragCoord.xy, resolution) > 4.0) discard; pixel = vec4(1, 0, 0, 1); }
        ]],
      },
    }
    function vl.on_resize(width, height) print("size", width, height) end
    function vl.on_mouse(mouse)
      if mouse.button then print(mouse.action, mouse.button, mouse.x, mouse.y, mouse.control) end
      return vl.key_down "t"
    end
    function vl.on_key(key, action, modifiers)
      print(action, key, modifiers.shift, vl.key_down(key))
      if key == "enter" and action == "release" then print("camera", vl.camera.position:unpack()) end
      if key == "end" then vl.quit(5) end
      return true
    end
"""


class Input(Case):
    def setUp(self):
        super().setUp()
        self.session = self.start(self.write("scene.lua", SCENE), "--size", "200x100", env=display().env)
        self.session.wait_for("loaded")
        self.window = display().window(self.session)
        self.send(f"windowfocus --sync {self.window} mousemove --window {self.window} 30 20")

    def send(self, commands):
        display().xdotool(*commands.split())

    def printed(self, first_word):
        lines = [line.split("\t") for line in self.session.output().splitlines()]
        return [line[1:] for line in lines if line[0] == first_word]

    def camera_after(self, commands):
        count = len(self.printed("camera"))
        self.send(commands + " key Return")
        return [float(word) for word in wait_until(lambda: self.printed("camera")[count:], "the camera is told")[0]]

    def test_keys_and_buttons_reach_the_script(self):
        self.camera_after("key a shift+Left keydown ctrl click 3 keyup ctrl")
        for wanted in (["a", "false", "true"], ["left", "true", "true"], ["right", "30.0", "20.0", "true"]):
            self.assertIn(wanted, self.printed("press"))
        self.assertIn(["a", "false", "false"], self.printed("release"))
        self.send("key End")
        self.assertEqual(self.session.stop(None), 5)

    def test_the_mouse_orbits_zooms_and_pans_unless_the_script_takes_it(self):
        drag = "mousedown {0} mousemove_relative 10 0 mouseup {0}".format
        self.assertEqual(self.camera_after(f"keydown t {drag(1)} click 4 keyup t"), [0, 0, 3])
        panned = self.camera_after(drag(3))
        # Ten pixels of a hundred, in a view of 60 degrees from 3 away.
        self.assertAlmostEqual(panned[0], -0.1 * 2 * 3 * math.tan(math.radians(30)), places=4)
        target = [panned[0], 0, 0]
        orbited = self.camera_after(drag(1))
        self.assertLess(orbited[0], panned[0] - 0.1)
        self.assertAlmostEqual(math.dist(orbited, target), 3, places=4)
        self.assertLess(math.dist(self.camera_after("click 4"), target), 2.95)

    def test_the_picture_follows_the_window_and_returns_after_hiding(self):
        def marks_its_top_right_corner():
            picture = display().screenshot(self.window)
            return (picture.pixel(picture.width - 1, 0), picture.centre()) == ((255, 0, 0, 255), (0, 0, 255, 255))

        for width, height in ((333, 211), (41, 57)):
            self.send(f"windowsize --sync {self.window} {width} {height}")
            wait_until(lambda: [str(width), str(height)] in self.printed("size"), "the script hears of the size")
            wait_until(marks_its_top_right_corner, "the picture fills the window")
        self.send(f"windowunmap --sync {self.window} windowmap --sync {self.window}")
        wait_until(marks_its_top_right_corner, "the picture is back")


class OldDriver(Case):
    def test_a_window_says_what_was_found(self):
        old = {**display().env, "MESA_GL_VERSION_OVERRIDE": "3.0"}
        self.assertIn('found "3.0', self.vaolab(self.write("scene.lua", SCENE), status=3, env=old).stderr)
