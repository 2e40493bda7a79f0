"""Writes docs/api.md from lua/types. `./dev docs` runs it."""

import re

from docs.definitions import merge_classes, read_files
from docs.pages import anchor
from support import SOURCE

PAGE = SOURCE / "docs/api.md"

# Files that are not named here come last, under their own name.
TITLES = {
    "vaolab": "The module",
    "mesh": "Layouts and meshes",
    "program": "Programs",
    "scene": "Scenes and cameras",
    "texture": "Images, textures, targets and passes",
    "model": "Models",
    "math": "Maths",
    "lab": "The lab",
}

HEAD = """\
# Lua reference

<!-- Written by `./dev docs` from lua/types. Edit those files, not this one. -->

All that `local vl = require "vaolab"` gives. A `?` marks what may be left out, or may be nil.
An editor shows the same text in a folder that `vaolab new` made.
"""


def _type(text):
    text = re.sub(r"[<>|\[\]]", r"\\\g<0>", text).replace(r"\|", r" \| ").replace(r"\[\]", "[]")
    return re.sub(r"\bvl\.([A-Z]\w*)", lambda name: f"[{name[1]}](#{anchor(name[1])})", text)


def _table(head, rows):
    lines = [f"| {' | '.join(row)} |".replace("  |", " |") for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]) if rows else ""


def _text(text):
    return text.replace("|", r"\|")


def _name(value):
    return value.name + "?" * value.optional


def _fields(owner, prefix):
    rows = [(f"`{prefix}{_name(each)}`", _type(each.type), _text(each.text)) for each in owner.fields]
    return _table(("Field", "Type", "Notes"), rows)


def _function(function, prefix):
    arguments = ", ".join(f"{_name(each)}: {_type(each.type)}" for each in function.parameters)
    results = ", ".join(f"{each.name}: " * bool(each.name) + _type(each.type) for each in function.results)
    notes = [f"`{each.name}`: {each.text}" for each in function.parameters + function.results if each.text]
    call = f"**{prefix}{':' if function.is_method else '.'}{function.name}**({arguments})"
    return call, results, _text(" ".join(filter(None, [function.text, *notes])))


def _functions(owner, prefix):
    return _table(("Call", "Gives", "Notes"), [_function(each, prefix) for each in owner.functions])


def _class(owner):
    name = owner.name.removeprefix("vl.")
    lists = {"Has all of": owner.parents, "Operators:": owner.operators, "Called:": owner.overloads}
    sentences = [f"{start} {'; '.join(map(_type, items))}." for start, items in lists.items() if items]
    variable = re.sub(r"(?<=.)[A-Z]", r"_\g<0>", name).lower()
    text = " ".join([owner.text, *sentences])
    return [f"### {name}", text, _fields(owner, ""), _functions(owner, variable)]


def _section(file, classes):
    blocks = []
    for name, part in file.classes.items():
        if name == "vl":
            blocks[:0] = [part.text, _functions(part, "vl"), _fields(part, "vl.")]
        elif name in classes:
            blocks += _class(classes.pop(name))
    for alias in file.aliases:
        blocks += [f"### {alias.name.removeprefix('vl.')}", _type(alias.type), alias.text]
    return blocks


def render():
    order = [*TITLES, None]
    files = sorted(read_files(), key=lambda file: order.index(file.name if file.name in TITLES else None))
    titles = [TITLES.get(file.name, file.name.capitalize()) for file in files]
    classes = merge_classes(files)
    blocks = [HEAD, "\n".join(f"- [{title}](#{anchor(title)})" for title in titles)]
    for title, file in zip(titles, files):
        blocks += [f"## {title}", *_section(file, classes)]
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render())
