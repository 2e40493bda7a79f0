"""Checks that each folder of src/ includes only those before it, and that each library has one folder that calls it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Library: its folder, and a pattern for its headers and calls.
OWNERS = {
    "GL": ("gpu", r"<(glad|GL)/|\bgl(ad)?[A-Z]\w*\s*\("),
    "GLFW": ("platform", r"<GLFW/|\bglfw[A-Z]\w*\s*\("),
    "EGL": ("platform", r"<EGL/|\begl[A-Z]\w*\s*\("),
    "Lua": ("script", r"<(lua\w*|lauxlib)\.h>|\bluaL?_\w+\s*\(\s*L\b"),
    "longjmp": ("script", r"\b(sig)?longjmp\s*\("),
    "assimp": ("import/assimp", r"<assimp/|\bai[A-Z]\w*\s*\("),
    "Draco": ("import/assimp/draco.cpp", r"<draco/"),
    "attribute pointers": ("gpu/vao.c", r"\bglVertexAttrib(I?Pointer|Divisor)\b|\bglEnableVertexAttribArray\b"),
}


def without_comments(source):
    def blank(match):
        return match[0] if match[0][0] in "\"'" else "\n" * match[0].count("\n")

    return re.sub(r""""(\\.|[^"\\])*"|'(\\.|[^'\\])*'|/\*.*?\*/|//[^\n]*""", blank, source, flags=re.S)


def problems_in(path, layers):
    layer = path.parts[0]
    if layer not in layers:
        yield 1, f"{layer} is no layer of CMakeLists.txt"
        return
    source = without_comments((ROOT / "src" / path).read_text())
    for number, line in enumerate(source.split("\n"), 1):
        included = re.match(r'\s*#\s*include\s*"([^/"]+)/', line)
        if included and included[1] not in layers[: layers.index(layer) + 1]:
            yield number, f"{layer} may not use {included[1]}; the order is {', '.join(layers)}"
        code = re.sub(r'"(\\.|[^"\\])*"', '""', line)
        for library, (owner, pattern) in OWNERS.items():
            if re.search(pattern, code) and not path.is_relative_to(owner):
                yield number, f"only src/{owner} may use {library}"


def main():
    layers = re.findall(r"^add_layer\((\w+)", (ROOT / "CMakeLists.txt").read_text(), flags=re.M)
    paths = sorted(path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.[ch]*"))
    problems = [f"src/{path}:{line}: error: {text}" for path in paths for line, text in problems_in(path, layers)]
    return "\n".join(problems) or None


if __name__ == "__main__":
    sys.exit(main())
