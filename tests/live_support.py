"""A live scene whose picture has one stripe for each file that it reads, and which reports its own state."""

import json
import struct
import textwrap

from support import Case

SCRIPT = """
    local vl = require "vaolab"
    local host = require "vaolab.host"
    local program = vl.program {
      vertex = "stripes.vert", fragment = "stripes.frag",
      values = { from_script = LEVEL, from_module = require "level", picture = vl.texture "level.tga" },
    }
    local mesh = vl.model("level.ply").meshes[1]
    local node = vl.scene:add { mesh = mesh, program = program }
    function vl.on_event(event)
      if event.event == "warning" or event.event == "image" or event.event == "vao_built" then return end
      collectgarbage()
      local image, state = vl.capture(), { stripes = {}, counts = {}, persist = vl.persist }
      for i = 1, 7 do state.stripes[i] = image:pixel(image.width * (2 * i - 1) // 14, 0) end
      state.stats = vl.stats()
      for _, kind in ipairs { "buffers", "vaos", "programs", "textures", "framebuffers", "gpu_bytes" } do
        state.counts[kind] = state.stats[kind]
      end
      host.warn("state", host.json(state))
    end
"""
VERTEX = """
    #version 330 core
    in vec3 position;
    in vec4 color;
    out float from_vertex, from_model, across;
    void main() {
        from_vertex = LEVEL.0, from_model = color.r * 255.0, across = position.x * 3.5 + 3.5;
        gl_Position = vec4(position, 1);
    }
"""
FRAGMENT = """
    #version 330 core
    #include "level.glsl"
    uniform float from_script, from_module;
    uniform sampler2D picture;
    in float from_vertex, from_model, across;
    out vec4 result;
    void main() {
        float levels[7] = float[](from_script, from_module, from_vertex, LEVEL.0, from_include,
                                  texture(picture, vec2(0.5)).r * 255.0, from_model);
        result = vec4(vec3(levels[int(across)] / 255.0), 1);
    }
"""
MODEL = """
    ply
    format ascii 1.0
    element vertex 3
    property float x
    property float y
    property float z
    property uchar red
    property uchar green
    property uchar blue
    element face 1
    property list uchar int vertex_indices
    end_header
    -1 -1 0 LEVEL 0 0
    3 -1 0 LEVEL 0 0
    -1 3 0 LEVEL 0 0
    3 0 1 2
"""
# In the order of the stripes.
TEMPLATES = {
    "scene.lua": SCRIPT, "level.lua": "return LEVEL\n", "stripes.vert": VERTEX, "stripes.frag": FRAGMENT,
    "level.glsl": "const float from_include = LEVEL.0;\n", "level.tga": None, "level.ply": MODEL,
}
SHADERS = ("stripes.vert", "stripes.frag", "level.glsl")
FIRST_LEVEL = 10
ADDED_LINE = textwrap.dedent(SCRIPT).count("\n")

# Mistakes by the file that they are added to, each with its error's code. All but the first two of the script's come
# after it has made its objects.
MISTAKES = {
    "scene.lua": [
        ("end", "script-syntax"),
        ("\0", "file-encoding"),
        ("error 'stop'", "script-error"),
        ("error {}", "script-error"),
        ("local function deeper() return 1 + deeper() end deeper()", "script-error"),
        ("require 'no_such_module'", "script-error"),
        ("function vl.update() vl.scene.background = { 1, 0, 0 } error 'stop' end", "script-error"),
        ("vl.mesh { layout = 'position:vec2', vertices = { 0, 0 }, indices = { 0, 1, 2 } }", "index-range"),
        ("vl.program { vertex_source = 'nonsense', fragment = 'stripes.frag' }", "shader-compile"),
        ("vl.texture 'missing.png'", "file-missing"),
        ("vl.scene:add { mesh = vl.shapes.cube(), program = program }", "missing-input"),
        ("local t = vl.target() node:set('picture', t.color) vl.pass { target = t }", "target-feedback"),
        ("mesh:set('color', { 1, 1, 1 }) mesh:release() vl.quit(7) mesh:get 'color'", None),
    ],
    "level.lua": [("(", "script-syntax"), (".. nil", "script-error"), ("and 'text'", "argument-type")],
    "stripes.vert": [("nonsense", "shader-compile"), ('#include "missing.glsl"', "file-missing")],
    "stripes.frag": [("void main() {}", "shader-compile"), ("/* open", "shader-compile")],
    "level.glsl": [("#error stop", "shader-compile"), ("#define main other", "shader-link")],
}

# Added to the script, this loses the context once its first report is made.
LOSING = "function vl.update(dt) if dt > 0 then vl.update = nil vl.lose_context() end end"

# Runs an example on a clock that stands still, and loses the context between two pictures of it.
AROUND_A_LOSS = """
    local vl = require "vaolab"
    dofile(vl.args[1])
    local update, frame = vl.update, 0
    function vl.update(dt)
      frame = frame + 1
      if frame == 1 and update then update(dt, 1) end
      if frame == 2 then before = vl.capture { time = 1 } vl.lose_context() end
      if frame == 3 then
        local after = vl.capture { time = 1 }
        assert(after:bytes() == before:bytes(), "the picture changed")
        assert(after:bytes() ~= after:bytes():sub(1, 4):rep(after.width * after.height), "the picture is blank")
        vl.quit()
      end
    end
"""


def content(name, level, addition=""):
    if name == "level.tga":
        return struct.pack("<3B9x2H2B3B", 0, 0, 2, 1, 1, 24, 0, 0, 0, level)
    return (textwrap.dedent(TEMPLATES[name]).lstrip("\n").replace("LEVEL", str(level)) + addition).encode()


def stripes_of(picture):
    return [picture.pixel(picture.width * (2 * i + 1) // 14, picture.height - 1)[0] for i in range(7)]


class StripesCase(Case):
    """`levels` has what each file's stripe should show, and `counts` the GL objects that should be alive."""

    def write_scene(self):
        self.levels = dict.fromkeys(TEMPLATES, FIRST_LEVEL)
        for name in TEMPLATES:
            self.write(name, content(name, FIRST_LEVEL))

    def open_scene(self, *options, scene="scene.lua", env=None):
        self.session = self.start(scene, "--size", "28x4", "-o", "out.png", *options,
                                  *([] if "DISPLAY" in (env or {}) else ["--headless"]), env=env)
        self.session.wait_for("loaded")
        self.counts = self.state()["counts"]

    def start_scene(self, *options, env=None):
        self.write_scene()
        self.open_scene(*options, env=env)

    def state(self):
        """What the live script reports next."""
        return json.loads(self.session.wait_for("warning", code="state")["message"])

    def assertState(self):
        state = self.state()
        self.assertEqual((state["stripes"], state["counts"]), (list(self.levels.values()), self.counts))
        return state

    def expect_new(self, name, level, kind=None):
        """After a good save: gives its event."""
        self.levels[name] = level
        event = self.session.wait_for(kind or ("relinked" if name in SHADERS else "loaded"))
        self.session.wait_for("image")
        self.assertEqual(stripes_of(self.picture("out.png")), list(self.levels.values()))
        self.last_state = self.assertState()
        return event

    def expect_unchanged(self, code=None):
        """After a bad save: gives the error."""
        error = self.session.wait_for("error", **({"code": code} if code else {}))
        self.assertState()
        self.assertEqual(stripes_of(self.picture("out.png")), list(self.levels.values()))
        return error

    def save_good(self, name, level, addition="", kind=None):
        self.write(name, content(name, level, addition))
        return self.expect_new(name, level, kind)

    def save_bad(self, name, addition, code=None):
        self.write(name, content(name, 255, addition))
        return self.expect_unchanged(code)

    def count(self, kind):
        return sum(event["event"] == kind for event in self.session.events)
