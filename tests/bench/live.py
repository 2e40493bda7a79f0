"""How quickly a save shows, and what an idle session costs: live.py [--runs N]. Run it on a quiet machine."""
import argparse
import json
import os
import random
import statistics
import struct
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from support import SOURCE, Case, display  # noqa: E402

VERTEX = "#version 330 core\nin vec4 position; void main() { gl_Position = position; }"
FRAGMENT = "#version 330 core\nout vec4 result; void main() { result = vec4(%f, 0.5, 0.5, 1); }"
QUAD = """
    local vl = require "vaolab"
    vl.scene:add { mesh = vl.shapes.quad(), program = vl.program { vertex = "a.vert", fragment = "a.frag" } }
    function vl.on_event(event)
      if event.event == "relinked" then require("vaolab.host").warn("frame", tostring(vl.stats().frame_ms)) end
    end
"""
MANY = """
    local vl = require "vaolab"
    local program = vl.program { vertex = "many.vert", fragment = "a.frag" }
    for _ = 1, 1000 do
      vl.scene:add { mesh = vl.shapes.cube { layout = "position:vec3 normal:vec3" }, program = program }
    end
"""
MANY_VERTEX = """#version 330 core
in vec3 position, normal; void main() { gl_Position = vec4(position * 0.01, normal.x); }"""
# The camera looks away, and the built-in programs cull, so that the time is the load's and not a software driver's.
MODEL = """
    local vl = require "vaolab"
    vl.scene:add { model = vl.model "large.ply" }
    vl.camera:set { position = { 0, 0, 3 }, target = { 0, 0, %d } }
"""


def report(name, figure, target):
    print(f"{name:<62}{figure:<52}{target}", flush=True)


class Bench(Case):
    def open(self, *options, env=None):
        session = self.start("scene.lua", "--size", "512x512", *options, env=env)
        return session, session.wait_for("loaded")["ms"]

    def save(self, name, content):
        """At a random point of the polling. Gives the moment."""
        time.sleep(random.uniform(0.05, 0.07))
        self.write(name, content)
        return time.perf_counter()

    def save_to_picture(self, runs):
        """The driver's time is the link and the first frame, in which it generates the code."""
        self.write("a.vert", VERTEX), self.write("a.frag", FRAGMENT % 0), self.write("scene.lua", QUAD)
        session, _ = self.open("--headless", "-o", "out.png", "--size", "64x64")
        totals, shares = [], []
        for _ in range(runs * 5):
            start = self.save("a.frag", FRAGMENT % random.random())
            relinked = session.wait_for("relinked")
            session.wait_for("image")
            totals.append((time.perf_counter() - start) * 1000)
            frame_ms = float(session.wait_for("warning", code="frame")["message"])
            shares.append(totals[-1] - (relinked["ms"] - relinked["vao_ms"]) - frame_ms)
        report("Shader saved to picture on disk: the host's share",
               f"{statistics.median(shares):.1f} ms (worst {max(shares):.1f}) of {statistics.median(totals):.1f} ms",
               "at most 20 ms")
        session.stop()

    def rebuild_vaos(self, runs):
        self.write("many.vert", MANY_VERTEX), self.write("scene.lua", MANY)
        session, _ = self.open("--headless")
        ours, theirs = [], []
        for _ in range(runs):
            for _ in range(5):
                self.save("a.frag", FRAGMENT % random.random())
                relinked = session.wait_for("relinked", vaos_rebuilt=1000)
                ours.append(relinked["vao_ms"])
            time.sleep(0.1)
            output = subprocess.check_output([sys.executable, HERE / "peers/with_moderngl.py", "w7"], text=True,
                                             env={**os.environ, **display().env})
            theirs.append(float(dict(line.split()[:2] for line in output.splitlines())["w7.vaos"]))
        ours, theirs = statistics.median(ours), statistics.median(theirs)
        report("1,000 VAOs rebuilt and read back", f"{ours:.2f} ms, {ours / theirs:.2f} of moderngl's {theirs:.2f} ms",
               "at most 0.5")
        session.stop()

    def write_large_model(self, side=708):
        header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {(side + 1) ** 2}\nproperty float x\n"
                  f"property float y\nproperty float z\nelement face {2 * side ** 2}\n"
                  "property list uchar int vertex_indices\nend_header\n")
        places = range(side + 1)
        vertices = b"".join(struct.pack("<3f", x / side, y / side, 0) for y in places for x in places)
        faces = b"".join(struct.pack("<B3iB3i", 3, i, i + 1, i + side + 1, 3, i + 1, i + side + 2, i + side + 1)
                         for y in range(side) for i in range(y * (side + 1), y * (side + 1) + side))
        self.write("large.ply", header.encode() + vertices + faces)

    def reload_model(self, runs):
        self.write_large_model()
        for name, target in (("out of view", 9), ("drawn", 0)):
            firsts, reloads = [], []
            for _ in range(runs):
                self.write("scene.lua", MODEL % target)
                session, first = self.open("--headless")
                firsts.append(first)
                for _ in range(3):
                    self.save("scene.lua", MODEL % target)
                    reloads.append(session.wait_for("loaded")["ms"])
                session.stop()
            first, again = statistics.median(firsts), statistics.median(reloads)
            report(f"Reload with an unchanged million-triangle file, {name}",
                   f"{again:.1f} ms, {first / again:.1f} times faster than {first:.0f} ms", "at least 10 times")

    def idle(self, seconds=5):
        self.write("scene.lua", f"dofile {json.dumps(str(SOURCE / 'scripts/packed.lua'))}")
        for name, options, env in (("headless", ["--headless"], None), ("in a window", [], display().env)):
            session, _ = self.open(*options, env=env)

            def spent():
                tasks = Path(f"/proc/{session.process.pid}/task").iterdir()
                return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

            time.sleep(1)
            before = spent()
            time.sleep(seconds)
            report(f"Idle, {name}", f"{(spent() - before) / seconds:.2%} of a core", "under 1%")
            session.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    bench = Bench()
    bench.setUp()
    try:
        bench.save_to_picture(runs)
        bench.rebuild_vaos(runs)
        bench.reload_model(runs)
        bench.idle()
    finally:
        bench.doCleanups()


if __name__ == "__main__":
    main()
