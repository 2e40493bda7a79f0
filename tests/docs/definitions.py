"""Reads the LuaCATS definitions in lua/types, as far as they use the language."""

import re
from dataclasses import dataclass, field

from support import SOURCE


@dataclass
class Value:
    """A field, a parameter, a result or an alias."""

    name: str
    type: str
    text: str
    optional: bool = False


@dataclass
class Function:
    name: str
    is_method: bool
    text: str
    parameters: list
    results: list


@dataclass
class Class:
    name: str
    text: str = ""
    parents: list = field(default_factory=list)
    fields: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    operators: list = field(default_factory=list)
    overloads: list = field(default_factory=list)


@dataclass
class File:
    name: str
    classes: dict = field(default_factory=dict)
    aliases: list = field(default_factory=list)


def _split_type(line):
    """The type that starts the line, and the rest."""
    depth = 0
    for at, letter in enumerate(line):
        depth += (letter in "(<{[") - (letter in ")>}]")
        if letter == " " and depth == 0 and line[at - 1] not in ":,":
            return line[:at], line[at + 1 :]
    return line, ""


def _named(line):
    name, rest = line.split(" ", 1)
    return Value(name.rstrip("?"), *_split_type(rest), name.endswith("?"))


def _result(line):
    kind, rest = _split_type(line)
    name, _, text = rest.partition(" ")
    return Value(name, kind, text)


def _read_file(path):
    file, variables = File(path.stem), {}
    for comment, code in re.findall(r"((?:^---.*\n)+|^(?=function ))(.*)", path.read_text(), re.M):
        text = " ".join(re.findall(r"^---([^@].*)", comment, re.M))
        tagged = re.findall(r"^---@(\w+) ?(.*)", comment, re.M)

        def lines(wanted, tagged=tagged):
            return [line for tag, line in tagged if tag == wanted]

        for line in lines("alias"):
            alias = _named(line)
            file.aliases.append(Value(alias.name, alias.type, text or alias.text))
        for line in lines("class"):
            name, *parents = re.split(r"[:,] *", line)
            fields = [_named(each) for each in lines("field")]
            file.classes[name] = Class(name, text, parents, fields, [], lines("operator"), lines("overload"))
            if variable := re.match(r"local (\w+)", code):
                variables[variable[1]] = file.classes[name]
        if function := re.match(r"function (\w+)([.:])(\w+)\(", code):
            parameters, results = [*map(_named, lines("param"))], [*map(_result, lines("return"))]
            owner, separator, name = function.groups()
            variables[owner].functions.append(Function(name, separator == ":", text, parameters, results))
    return file


def read_files():
    return [_read_file(path) for path in sorted(SOURCE.glob("lua/types/*.lua"))]


def merge_classes(files):
    """Each class by name, with what all the files add to it."""
    classes = {}
    for part in (part for file in files for part in file.classes.values()):
        whole = classes.setdefault(part.name, Class(part.name))
        for key in ("text", "parents", "fields", "functions", "operators", "overloads"):
            setattr(whole, key, getattr(whole, key) + getattr(part, key))
    return classes
