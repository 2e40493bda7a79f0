"""Scripts that never end or never stop allocating, and Ctrl-C."""

import os
import signal
import subprocess

from live_support import ADDED_LINE, StripesCase
from support import PATIENCE, VAOLAB, Case, wait_until

SPIN = "while true do end"
SPINNER = f"function() {SPIN} end"
RUNAWAYS = [
    SPIN,
    "::again:: goto again",
    "local function tail() return tail() end tail()",
    "function vl.update() repeat until false end",
    f"while true do pcall({SPINNER}) end",
    f"while true do xpcall({SPINNER}, {SPINNER}) end",
    f"xpcall(error, {SPINNER})",
    f"coroutine.wrap({SPINNER})()",
    f"while true do coroutine.resume(coroutine.create({SPINNER})) end",
    f"coroutine.wrap(function() while true do pcall(coroutine.wrap({SPINNER})) end end)()",
    "local step = coroutine.wrap(function() while true do coroutine.yield() end end) while true do step() end",
    f"local _ <close> = setmetatable({{}}, {{ __close = {SPINNER} }}) {SPIN}",
    f"coroutine.wrap(function() local _ <close> = setmetatable({{}}, {{ __close = {SPINNER} }}) {SPIN} end)()",
    f"local co = coroutine.create(function() local _ <close> = setmetatable({{}}, {{ __close = {SPINNER} }}) "
    "coroutine.yield() end) coroutine.resume(co) coroutine.close(co) print 'unreached'",
    f"table.sort({{ 1, 2, 3 }}, {SPINNER})",
    f"load({SPINNER}) print 'unreached'",
    f"error(setmetatable({{}}, {{ __tostring = {SPINNER} }}))",
    f"setmetatable({{}}, {{ __gc = {SPINNER} }}) collectgarbage() print 'unreached'",
    f"debug.sethook() vl.scene:add {{ mesh = mesh, program = {SPINNER} }}",
    "while true do vl.capture() end",
]
HOGS = [
    "local all = {} for i = 1, math.huge do all[i] = { i } end",
    "local text = 'x' while true do text = text .. text end",
    "local text = ('x'):rep(1 << 30)",
    "coroutine.wrap(function() local list while true do list = { list } end end)()",
    "local all = {} for i = 1, math.huge do all[i] = vl.shapes.grid { columns = 200, rows = 200 } end",
    "local all = {} for i = 1, math.huge do all[i] = vl.target { width = 512, height = 512 } end",
    "while true do vl.scene:add {} end",
    "mesh:resize(1 << 27)",
    "vl.target { width = 8192, height = 8192, color = 'rgba32f', samples = 4 }",
]


class Timeout(StripesCase):
    def open_scene(self):
        # A good load must fit in the time too, on a busy machine and under the sanitizers.
        super().open_scene("--script-timeout", "1")

    def test_the_old_scene_outlives_a_runaway(self):
        self.write_scene()
        self.open_scene()
        error = self.save_bad("scene.lua", SPIN, "script-timeout")
        self.assertEqual((error["file"], error["line"]), ("scene.lua", ADDED_LINE))
        self.save_good("scene.lua", 20)


class Forms(Case):
    PRELUDE = 'local vl = require "vaolab" local mesh = vl.shapes.quad()\n'

    def begin(self, name, body, *options):
        self.write(name, self.PRELUDE + body)
        return self.start(name, "--headless", "--size", "8x8", *options)

    def test_every_form_is_stopped_at_its_line(self):
        session = self.begin("scene.lua", "x()", "--script-timeout", "0.05")
        session.wait_for("error")
        for body in RUNAWAYS:
            with self.subTest(body):
                # On a busy machine, time may run out before the loop is reached.
                for _ in range(20):
                    self.write("scene.lua", self.PRELUDE + body)
                    if (error := session.wait_for("error", code="script-timeout"))["line"] > 1:
                        break
                self.assertEqual((error["file"], error["line"]), ("scene.lua", 2))
        self.assertNotIn("unreached", session.output())

    def test_in_a_later_callback_and_in_a_finalizer_at_the_end(self):
        body = f"keep = setmetatable({{}}, {{ __gc = {SPINNER} }})\nvl.on_event = {SPINNER}"
        session = self.begin("scene.lua", body, "--script-timeout", "0.3")
        self.assertEqual(session.wait_for("error", code="script-timeout")["line"], 3)
        self.write("scene.lua", "return")
        self.assertEqual(session.wait_for("warning", code="script-timeout")["line"], 2)
        session.wait_for("loaded")

    def test_a_script_that_behaves_has_no_hook_and_plain_semantics(self):
        self.write("scene.lua", """
            assert(debug.gethook() == nil)
            local order, metatable = {}, {}
            function metatable.__gc(self) order[#order + 1] = self.name end
            for _, name in ipairs { "a", "b" } do setmetatable(setmetatable({ name = name }, metatable), metatable) end
            collectgarbage()
            assert(table.concat(order) == "ba" and rawget(metatable, "__gc"))
            assert(not pcall(setmetatable, setmetatable({}, { __metatable = 1 }), metatable))
            assert(not pcall(setmetatable, {}) and not pcall(setmetatable, 1, metatable))
            local step = coroutine.wrap(function(a) return xpcall(coroutine.yield, print, a + 1) end)
            assert(step(1) == 2 and select(2, step(5)) == 5)
            setmetatable({}, { __gc = function() error "lost" end })""")
        warning = self.vaolab("check", "scene.lua", events=True).events[-1]
        self.assertEqual((warning["event"], warning["line"], warning["message"]),
                         ("warning", 11, "in a __gc function: lost"))

    def test_ctrl_c_always_ends_the_process(self):
        for body in ("", SPIN, f"while true do pcall({SPINNER}) end", "io.read()",
                     "(('a'):rep(10000)):find '.-.-.-.-b'", "while true do os.execute 'echo ready; exec sleep 60' end"):
            with self.subTest(body):
                self.write("scene.lua", body if "ready" in body else "print 'ready' " + body)
                command = [VAOLAB, "scene.lua", "--headless", "--script-timeout", "0"]
                with subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=subprocess.DEVNULL, start_new_session=True) as process:
                    try:
                        process.stdout.readline()
                        os.killpg(process.pid, signal.SIGINT)
                        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)
                    finally:
                        process.kill()

    def test_a_call_that_cannot_be_stopped_is_named(self):
        os.mkfifo(self.folder / "pipe")
        session = self.begin("scene.lua", "io.open 'pipe' print 'unreached'", "--script-timeout", "0.2")
        wait_until(lambda: "Ctrl-C ends vaolab" in session.output(), "it says that it is stuck")
        open(self.folder / "pipe", "w").close()
        self.assertEqual(session.wait_for("error", code="script-timeout")["line"], 2)


class Memory(StripesCase):
    def test_the_old_scene_outlives_a_hog(self):
        self.start_scene("--script-memory", "16")
        for body in HOGS:
            with self.subTest(body):
                error = self.save_bad("scene.lua", body, "out-of-memory")
                self.assertIn("--script-memory", error["message"])
                self.assertEqual(error["file"], "scene.lua")
                # The growth of a small table cannot be placed.
                self.assertIn(error["line"], (0, ADDED_LINE) if "{ i }" in body else (ADDED_LINE,))
        self.save_good("scene.lua", 20)

    def test_dropped_objects_do_not_pile_up(self):
        for maker in ("vl.shapes.grid { columns = 100, rows = 100 }", "vl.target { width = 400, height = 400 }",
                      "node:change { mesh = vl.shapes.grid { columns = 100, rows = 100, size = 0 } }",
                      "vl.capture { width = 500, height = 500 }"):
            with self.subTest(maker):
                self.write("scene.lua", f"""
                    local vl = require "vaolab"
                    local node = vl.scene:add {{}}
                    function vl.update() {maker} end""")
                self.vaolab("check", "scene.lua", "--size", "8x8", "--frames", "60", "--script-memory", "12")
