"""The workloads in moderngl: with_moderngl.py WORKLOAD. Prints "workload median_ms".

BENCH_PNG=path saves the picture.
"""
import math
import os
import struct
import sys
import time
from array import array

import moderngl

name = sys.argv[1]
if name != "w8":  # a one-cube program would not pay for importing numpy
    import numpy as np

ctx = moderngl.create_standalone_context(require=330, backend="egl")
fbo = ctx.framebuffer(ctx.renderbuffer((512, 512)), ctx.depth_renderbuffer((512, 512)))
fbo.use()
ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
MAT4 = struct.Struct("16f").pack
seed = 1


def rnd(n):
    global seed
    seed = seed * 16807 % 2147483647
    return seed % n


def now():
    return time.perf_counter() * 1000


def report(suffix, ms):
    print(f"{name}{suffix} {sorted(ms)[len(ms) // 2]:.4f}")


def measure(step):
    step(0), step(0)
    ms, start = [], now()
    while len(ms) < 41 and (len(ms) < 3 or now() - start < 500):
        t = now()
        step(len(ms) / 60)
        ms.append(now() - t)
    report("", ms)


def finish():
    fbo.read(viewport=(0, 0, 1, 1), components=4)


def frame(draw, t=0):
    fbo.clear(0, 0, 0, 1)
    draw(t)
    finish()


def make_program(ambient=0.3, tint=1.0):
    kind = "in" if "inst" in name else "uniform"
    program = ctx.program(
        vertex_shader=f"""#version 330 core
        in vec3 pos, normal; {kind} mat4 model; {kind} vec4 color; uniform mat4 viewproj; out vec4 shade;
        void main() {{
            vec3 n = mat3(model) * normal;
            shade = vec4(color.rgb * ({ambient:.6f} + 0.7 * max(dot(n, vec3(0.36, 0.48, 0.8)), 0.0)), color.a);
            gl_Position = viewproj * (model * vec4(pos, 1));
        }}""",
        fragment_shader=f"""#version 330 core
        in vec4 shade; out vec4 frag; void main() {{ frag = shade * vec4({tint:.6f}, 1, 1, 1); }}""")
    f, a, b = 1 / math.tan(math.radians(30)), -501 / 499, -1000 / 499
    program["viewproj"].write(MAT4(f, 0, 0, 0, 0, f, 0, 0, 0, 0, a, -1, 0, 0, b - 90 * a, 90))
    return program


def make_box(k):
    half = [0.3 - 0.02 * (k % 5), 0.3 - 0.02 * (k // 5 % 5), 0.3 - 0.02 * (k // 25 % 4)]
    vertices, indices = array("f"), array("H")
    for f in range(6):
        a, sign = f // 2, -1 if f % 2 else 1
        u, v = (a + 1) % 3, (a + 2) % 3
        for du, dv in (-1, -1), (1, -1), (1, 1), (-1, 1):
            p = [0] * 6
            p[a], p[u], p[v], p[3 + a] = sign * half[a], sign * half[u] * du, half[v] * dv, sign
            vertices.extend(p)
        indices.extend(f * 4 + i for i in (0, 1, 2, 0, 2, 3))
    return ctx.buffer(vertices), ctx.buffer(indices)


def make_vao(program, mesh, *extra, index_size=2):
    return ctx.vertex_array(program, [(mesh[0], "3f 3f", "pos", "normal"), *extra], mesh[1], index_size)


def model(x, y, angle):
    s, c = math.sin(angle), math.cos(angle)
    return MAT4(c, 0, -s, 0, .6 * s, .8, .6 * c, 0, .8 * s, -.6, .8 * c, 0, x, y, 0, 1)


def make_scene(w, h, gap):
    poses = [((i % w - (w - 1) / 2) * gap, (i // w - (h - 1) / 2) * gap, i % 628 * .01) for i in range(w * h)]
    colors = [struct.pack("4f", .4 + i % 7 * .1, .4 + i % 5 * .15, .4 + i % 3 * .3, 1) for i in range(w * h)]
    return poses, [model(*p) for p in poses], colors


def calls(program, vao):
    return program["model"].write, program["color"].write, vao.render


def submit(draws, models, colors):
    for (set_model, set_color, render), m, c in zip(draws, models, colors):
        set_model(m)
        set_color(c)
        render()


def run_objects():
    poses, models, colors = make_scene(400, 250, 1.47) if "w4" in name else make_scene(100, 100, 1)
    n, animated = len(poses), "w3" in name
    if "inst" in name:
        data = np.frombuffer(b"".join(m + c for m, c in zip(models, colors)), "f4").reshape(n, 20).copy()
        buffer = ctx.buffer(data, dynamic=animated)
        vao = make_vao(make_program(), make_box(0), (buffer, "16f 4f/i", "model", "color"))
        x, y, angle = np.array(poses, "f4").T.copy()
        phase = np.arange(n, dtype="f4") * .01

        def draw(t):
            if animated:
                s, c = np.sin(angle + t), np.cos(angle + t)
                for column, value in zip((0, 2, 4, 6, 8, 10, 12, 13), (c, -s, .6 * s, .6 * c, .8 * s, .8 * c,
                                         x + .2 * np.sin(phase + t), y + .2 * np.cos(phase + t))):
                    data[:, column] = value
                buffer.write(data)
            vao.render(instances=n)
    else:
        mixed = "w2" in name
        programs = [make_program(tint=1 - .2 * k) for k in range(4 if mixed else 1)]
        table = [[calls(p, make_vao(p, mesh)) for p in programs] for mesh in map(make_box, range(100 if mixed else 1))]
        draws = [table[rnd(100)][rnd(4)] for _ in poses] if mixed else table[0] * n

        def draw(t):
            submit(draws, [model(x + .2 * math.sin(t + i * .01), y + .2 * math.cos(t + i * .01), a + t)
                           for i, (x, y, a) in enumerate(poses)] if animated else models, colors)
    measure(lambda t: frame(draw, t))
    frame(draw, 1)


def run_sphere(n=708):
    lat, lon = np.meshgrid(np.linspace(0, np.pi, n + 1), np.linspace(0, 2 * np.pi, n + 1), indexing="ij")
    normal = np.stack([np.sin(lat) * np.cos(lon), np.cos(lat), np.sin(lat) * np.sin(lon)], -1).reshape(-1, 3)
    quad = np.arange(n * n)
    triangles = ((quad // n * (n + 1) + quad % n)[:, None] + [0, 1, n + 1, 1, n + 2, n + 1]).reshape(-1, 3)
    if "shuffled" in name:
        triangles = triangles[np.random.default_rng(1).permutation(len(triangles))]
    program = make_program()
    program["model"].write(np.eye(4, dtype="f4"))
    program["color"].value = 1, 1, 1, 1
    mesh = ctx.buffer(np.hstack([normal * 40, normal]).astype("f4")), ctx.buffer(triangles.astype("u4"))
    vao = make_vao(program, mesh, index_size=4)
    measure(lambda t: frame(lambda t: vao.render()))


def run_build():
    def flat():
        v = []
        for y in range(1000):
            for x in range(1000):
                v += x * .1, y * .1, 0., 0., 0., 1., x / 999, y / 999
        return v

    def vectorised():
        v, i = np.zeros((1000, 1000, 8), "f4"), np.arange(1000, dtype="f4")
        v[..., 0], v[..., 1], v[..., 5], v[..., 6], v[..., 7] = i * .1, i[:, None] * .1, 1, i / 999, i[:, None] / 999
        return v

    ready = None if "numpy" in name else flat()

    def step(t):
        buffer = ctx.buffer(array("f", ready) if ready else vectorised())
        if "indexed" in name:
            corners = (np.arange(999, dtype="u4")[:, None] * 1000 + np.arange(999, dtype="u4"))[..., None]
            ctx.buffer(corners + np.array([0, 1000, 1, 1, 1000, 1001], "u4")).release()
        finish()
        buffer.release()
    measure(step)


def run_reload():
    _, models, colors = make_scene(40, 25, 2)
    meshes, old, rows = [make_box(k) for k in range(1000)], [], []
    for r in range(16):
        t0 = now()
        program = make_program(.3 + r * .001, 1 - r * .001)
        t1 = now()
        for thing in old:
            thing.release()
        vaos = [make_vao(program, mesh) for mesh in meshes]
        draws, old = [calls(program, vao) for vao in vaos], vaos + [program]
        t2 = now()
        frame(lambda t: submit(draws, models, colors))
        t3 = now()
        frame(lambda t: submit(draws, models, colors))
        rows.append((t3 - t0, t1 - t0, t2 - t1, t3 - t2, now() - t3))
    for suffix, ms in zip(("", ".link", ".vaos", ".first", ".steady"), zip(*rows[1:])):
        report(suffix, ms)


def run_start():
    program = make_program()
    frame(lambda t: submit([calls(program, make_vao(program, make_box(0)))], *make_scene(1, 1, 1)[1:]))


{"w1": run_objects, "w2": run_objects, "w3": run_objects, "w4": run_objects, "w5": run_sphere, "w6": run_build,
 "w7": run_reload, "w8": run_start}[name.split("_")[0]]()
if "BENCH_PNG" in os.environ:
    from PIL import Image
    Image.frombytes("RGBA", fbo.size, fbo.read(components=4)).save(os.environ["BENCH_PNG"])
