"""A newcomer's mistakes that take a whole script to make. scene/newcomer_test.lua has the rest."""

import subprocess

from support import SOURCE, Case

MODEL = SOURCE / "assets/models/barrel.glb"
START = 'local vl = require "vaolab"\n'


class Newcomer(Case):
    def check(self, script, status):
        return self.vaolab("check", self.write("scene.lua", script), "--size", "8x8", status=status).stderr

    def test_a_script_with_no_require_is_given_the_line(self):
        self.assertIn(START.strip(), self.check("vl.scene:add {}", 1))

    def test_assigning_the_camera_or_the_scene_is_refused(self):
        self.assertIn("vl.camera:set", self.check(START + "vl.camera = { position = { 1, 2, 3 } }", 1))
        self.assertIn("vl.scene:add", self.check(START + "vl.scene = vl.new_scene()", 1))

    def test_a_global_update_is_pointed_out_unless_there_is_a_real_one(self):
        self.assertRegex(self.check(START + "function update() end", 0), r"scene.lua:2: warning.*vl\.update")
        self.assertNotIn("warning", self.check(START + "function update() end vl.update = update", 0))

    def test_random_numbers_repeat_until_the_script_seeds_them(self):
        seeding = 'math.randomseed(math.tointeger(require("vaolab").args[1] + 0))'
        script = self.write("scene.lua", f"print(math.random(0)) {seeding} print(math.random(0))")
        first, second = (self.vaolab("check", script, "--size", "8x8", "--", seed).stdout.split() for seed in "12")
        self.assertEqual(first[0], second[0])
        self.assertNotEqual(first[1], second[1])

    def test_a_script_requires_a_module_written_in_c(self):
        self.write("twice.c", """
            #include <lauxlib.h>
            static int twice(lua_State *lua) { return lua_pushinteger(lua, 2 * luaL_checkinteger(lua, 1)), 1; }
            int luaopen_twice(lua_State *lua) { return lua_pushcfunction(lua, twice), 1; }
        """)
        flags = subprocess.check_output(["pkg-config", "--cflags", "lua5.4"], text=True).split()
        subprocess.run(["cc", "-shared", "-fPIC", *flags, "twice.c", "-o", "twice.so"], cwd=self.folder, check=True)
        script = self.write("scene.lua", 'print(require "twice" (21))')
        result = self.vaolab("check", script, "--size", "8x8", env={"LUA_CPATH": f"{self.folder}/?.so"})
        self.assertEqual(result.stdout, "42\n")

    def test_a_misspelt_layout_is_a_fault_of_the_command_line_in_every_command(self):
        for command in "run", "check", "compare":
            result = self.vaolab(command, MODEL, "--layout", "position:float3", status=2)
            self.assertIn('Did you mean "float32x3"', result.stderr)

    def test_the_viewer_runs_a_tutorials_shaders_unedited(self):
        self.write("a.vs", """
            #version 330 core
            layout (location = 0) in vec3 aPos;
            layout (location = 2) in vec2 aTexCoords;
            uniform mat4 model, view, projection;
            out vec2 TexCoords;
            void main() { TexCoords = aTexCoords; gl_Position = projection * view * model * vec4(aPos, 1.0); }
        """)
        self.write("a.fs", """
            #version 330 core
            in vec2 TexCoords;
            out vec4 FragColor;
            uniform sampler2D texture_diffuse1;
            void main() { FragColor = texture(texture_diffuse1, TexCoords); }
        """)
        result = self.vaolab("render", MODEL, "a.vs", "a.fs", "--size", "64x64", "-o", "out.png")
        self.assertNotIn("warning", result.stderr)
        self.assertGreater(len(self.picture("out.png").colors()), 20)
