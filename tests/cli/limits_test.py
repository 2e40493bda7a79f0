"""Each stated limit: at it where that is cheap, and past it, with little memory to spend on finding out."""

import resource

from support import SANITIZED, Case

PRELUDE = """
local vl = require "vaolab"
local host = require "vaolab.host"
local function list(count, make) local all = {} for i = 1, count do all[i] = make(i) end return all end
local function attributes(count, between)
  return table.concat(list(count, function(i) return "a" .. i .. ":float" end), between)
end
local function program(text)
  return vl.program { vertex_source = "#version 330 core\\n" .. text .. "\\nvoid main() { gl_Position = vec4(0); }",
                      fragment_source = "#version 330 core\\nvoid main() {}" }
end
local function includes(depth)
  for i = 1, depth do host.write(i .. ".glsl", i < depth and ('#include "%d.glsl"'):format(i + 1) or "") end
  program '#include "1.glsl"'
end
"""
# What to do with `n`, the limit, and whether the limit itself fits in the memory of this test.
LIMITS = [
    ("vl.shapes.quad():resize(n)", 1 << 28, False),
    ("vl.instances { layout = 'a:float', data = {} }:resize(n)", 1 << 28, False),
    ("vl.scene:add { mesh = vl.shapes.quad(), program = program '', instance_count = n }:remove()", 1 << 28, True),
    ("vl.shapes.grid { columns = n // 6 // 8192 + 1, rows = 8192 }", 1 << 30, False),
    ("vl.layout(attributes(n, ' '))", 128, True),
    ("vl.layout(attributes(n, '|'))", 16, True),
    ("vl.layout { { 'a', 'uint8' }, stride = n + (n % 2) * 3 }", 2048, True),
    ("local node = vl.new_scene() for _ = 1, n do node = node:add {} end", 65535, True),
    ("includes(n)", 32, True),
    ("host.write('e.glsl', '') program(('#include \"e.glsl\"\\n'):rep(n))", 4096, True),
    ("program((' '):rep(n))", 8 << 20, False),
    ("vl.pass { enabled = false }:set('a', list(n, math.abs))", 65536, True),
    ("local pass = vl.pass { enabled = false } for i = 1, n do pass:set('a' .. i, 1) end", 4096, True),
    ("vl.layout(('a'):rep(n) .. ':float')", 95, True),
    ("vl.pass { enabled = false }:set(('a'):rep(n), 1)", 95, True),
    ("vl.texture { width = n, height = 1, channels = 1, bytes = ('a'):rep(n) }", 16384, True),
    ("vl.target { width = 1, height = n }", 16384, True),
    ("vl.capture { width = n, height = 1 }", 16384, True),
    ("vl.target { color = list(n, function() return 'r16f' end) }", 8, True),
    ("dofile 'large.lua'", 256 << 20, False),
    ("vl.model 'large.glb'", 4 << 30, False),
    ("vl.image 'large.png'", 4 << 30, False),
    ("vl.image(('a'):rep(n))", 4095, False),
]


def cap_memory():
    # The sanitizer reserves terabytes.
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))


class Limits(Case):
    def run_script(self, body, status=0):
        self.write("scene.lua", PRELUDE + body)
        return self.vaolab("check", "scene.lua", "--size", "8x8", "--script-memory", 128, status=status,
                           env={"LP_NUM_THREADS": "2"}, preexec_fn=cap_memory)

    def test_at_and_past_each_limit(self):
        for name, size in (("large.lua", 256 << 20), ("large.glb", 4 << 30), ("large.png", 4 << 30)):
            with open(self.folder / name, "wb") as sparse:
                sparse.truncate(size + 1)
        lines = self.run_script("".join(f"""
            do
              local function attempt(n) {body} end
              if {str(fits).lower()} then attempt({limit}) end
              local _, problem = pcall(attempt, {limit + 1})
              print(problem and problem.message)
              collectgarbage()
            end""" for body, limit, fits in LIMITS)).stdout.splitlines()
        self.assertEqual(len(lines), len(LIMITS))
        for (body, limit, _), message in zip(LIMITS, lines):
            with self.subTest(body):
                self.assertRegex(message.replace(",", ""), rf"\b({limit}|{limit >> 20} MiB)\b")

    def test_the_memory_limit_comes_before_those_that_are_far_off(self):
        for body in ("while true do vl.scene:add {} end", "vl.shapes.quad():resize(1 << 28)",
                     "vl.capture { width = 16384, height = 16384 }"):
            self.assertIn("--script-memory. [out-of-memory]", self.run_script(body, status=1).stderr)
