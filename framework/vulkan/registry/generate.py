#!/usr/bin/env python3
"""Writes generated/ from the Vulkan registry, command_kinds.ini and the names in the layers' code,
and the like declarations for the test programs in tests/layer/current/.

PREFIX holds include/vulkan and share/vulkan/registry of the newest Vulkan. Run it on Debian 12,
whose headers are the oldest that the build supports.
"""

import argparse
import configparser
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

HERE = Path(__file__).resolve().parent
TEST_PROGRAMS = HERE.parents[2] / "tests/layer/current"
OLDEST_HEADER = Path("/usr/include/vulkan/vulkan_core.h")
OLDEST_VERSION = 239
NOT_EVENTS = "not events"
NOTICE = """/* Made by generate.py from the Vulkan registry, copyright The Khronos Group Inc.
 * (Apache-2.0 OR MIT). Do not edit. */
// clang-format off
"""

# A command's grid is its parameters of these names, or these members of its first region.
GRID_PARAMETERS = (
    "groupCountX groupCountY groupCountZ width height depth vertexCount indexCount instanceCount "
    "taskCount drawCount size dataSize"
)
EXTENT = "extent.width extent.height extent.depth"
IMAGE_EXTENT = EXTENT.replace("extent", "imageExtent")
REGION_GRIDS = {
    "VkBufferCopy": "size",
    "VkCopyBufferInfo2": "size",
    "VkImageCopy": EXTENT,
    "VkCopyImageInfo2": EXTENT,
    "VkImageResolve": EXTENT,
    "VkResolveImageInfo2": EXTENT,
    "VkBufferImageCopy": IMAGE_EXTENT,
    "VkCopyBufferToImageInfo2": IMAGE_EXTENT,
    "VkCopyImageToBufferInfo2": IMAGE_EXTENT,
    "VkCopyDeviceMemoryInfoKHR": "srcRange.size",
    "VkCopyDeviceMemoryImageInfoKHR": IMAGE_EXTENT,
}


def words_of(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def words_in(sources: Iterable[Path]) -> set[str]:
    text = "".join(path.read_text() for path in sources)
    return words_of(re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL))


def of_vulkan(parent: Element, path: str) -> Iterator[Element]:
    """Leaves out what is only in Vulkan SC, or in an extension that was never released."""
    for element in parent.iterfind(path):
        if "vulkan" in element.get("api", element.get("supported", "vulkan")).split(","):
            yield element


def name_of(element: Element) -> str:
    return element.get("name") or element.findtext("name") or element.findtext("proto/name") or ""


def c_text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += ["" if child.tag == "comment" else child.text or "", child.tail or ""]
    return " ".join("".join(parts).split())


class Registry:
    def __init__(self, prefix: Path) -> None:
        self.root = parse(prefix / "share/vulkan/registry/vk.xml").getroot()
        self.types = {name_of(t): t for t in of_vulkan(self.root, "types/type")}
        self.constants = {
            name_of(constant): (constant, name_of(group), 0)
            for group in self.root.iterfind("enums")
            for constant in group.iterfind("enum")
        }
        self.providers: dict[str, set[str]] = {}
        for path in ("feature", "extensions/extension"):
            for provider in of_vulkan(self.root, path):
                self.add_provider(provider)
        commands = [
            c for c in of_vulkan(self.root, "commands/command") if name_of(c) in self.providers
        ]
        self.commands = {name_of(c): c for c in commands if not c.get("alias")}
        self.names = {name: [name] for name in self.commands}
        for alias in (c for c in commands if c.get("alias")):
            self.names[alias.attrib["alias"]].append(name_of(alias))

    def add_provider(self, provider: Element) -> None:
        for required in of_vulkan(provider, "require"):
            for command in required.iterfind("command"):
                self.providers.setdefault(name_of(command), set()).add(name_of(provider))
            for constant in of_vulkan(required, "enum[@extends]"):
                number = int(constant.get("extnumber") or provider.get("number", "0").split(".")[0])
                self.constants[name_of(constant)] = (constant, constant.attrib["extends"], number)

    def value_of(self, name: str) -> str:
        constant, _, extension = self.constants[name]
        if alias := constant.get("alias"):
            return self.value_of(alias)
        if bit := constant.get("bitpos"):
            return hex(1 << int(bit))
        if offset := constant.get("offset"):
            return constant.get("dir", "") + str(10**9 + (extension - 1) * 1000 + int(offset))
        return constant.attrib["value"]

    def parameters_of(self, command: str) -> list[Element]:
        return list(of_vulkan(self.commands[command], "param"))


def read_kinds(registry: Registry) -> dict[str, list[str]]:
    """Gives the kind, the class of work and the bind point of each command that is an event."""
    ini = configparser.ConfigParser(allow_no_value=True)
    ini.optionxform = str  # type: ignore[assignment, method-assign]
    ini.read(HERE / "command_kinds.ini")
    listed = {"vkCmd" + name: s for s in ini.sections() for name in " ".join(ini[s]).split()}
    kinds, unclassed = {}, []
    for command, element in registry.commands.items():
        section = next((listed[name] for name in registry.names[command] if name in listed), None)
        if section and section != NOT_EVENTS:
            kinds[command] = section.split()
        elif not section and "action" in element.get("tasks", ""):
            unclassed.append(command)
    if unclassed:
        sys.exit(f"Give each of these a kind in command_kinds.ini: {' '.join(unclassed)}")
    return kinds


def choose_functions(registry: Registry, events: set[str], code: set[str]) -> dict[str, str]:
    """Gives each device function that the layers need, and the name that their code uses."""
    functions = {}
    for command, names in sorted(registry.names.items()):
        used = [name[2:] for name in names if name[2:] in code]
        first = registry.parameters_of(command)[0].findtext("type")
        if (used or command in events) and first in ("VkDevice", "VkQueue", "VkCommandBuffer"):
            functions[command] = used[0] if used else command[2:]
    return functions


def function_rows(registry: Registry, functions: dict[str, str]) -> Iterator[str]:
    for command, member in functions.items():
        yield f'FUNCTION({member}, "{command}")'
        for alias in registry.names[command][1:]:
            for extension in sorted(registry.providers[alias]):
                yield f'ALIAS({member}, "{alias}", "{extension}")'


def command_rows(
    registry: Registry, functions: dict[str, str], kinds: dict[str, list[str]]
) -> Iterator[str]:
    for command, (kind, work, point) in sorted(kinds.items()):
        if work == "PASS":
            yield f'PASS_COMMAND({functions[command]}, "{kind}")'
            continue
        for name in registry.names[command]:
            yield f'WORK_COMMAND({name[2:]}, {functions[command]}, "{kind}", {work}, {point})'


def grid_of(parameters: list[Element]) -> str:
    parts = []
    for parameter in parameters:
        name = name_of(parameter)
        if name in GRID_PARAMETERS.split():
            parts.append(f"(uint32_t){name}")
        owner = "" if name == "pRegions" else f"{name}->"
        parts += [
            f"{owner}regionCount ? (uint32_t){owner}pRegions->{member} : 0"
            for member in REGION_GRIDS.get(parameter.findtext("type", ""), "").split()
        ]
    return f"((gtally_grid){{.x = {', '.join(parts) or 0}}})"


def signature_rows(
    registry: Registry, functions: dict[str, str], events: set[str], code: set[str]
) -> Iterator[str]:
    for command, member in functions.items():
        if member.startswith("Cmd"):
            parameters = registry.parameters_of(command)
            yield f"#define GTALLY_PARAMETERS_{member} {', '.join(map(c_text, parameters))}"
            yield f"#define GTALLY_ARGUMENTS_{member} {', '.join(map(name_of, parameters))}"
            if command in events:
                yield f"#define GTALLY_GRID_{member} {grid_of(parameters)}"
                if f"GTALLY_COUNTS_{member}" not in code:
                    yield f"#define GTALLY_COUNTS_{member} 0"


def format_rows(registry: Registry) -> Iterator[str]:
    for form in registry.root.iterfind("formats/format"):
        name = name_of(form)
        width, height, depth = form.get("blockExtent", "1,1,1").split(",")
        if name in registry.constants and depth == "1":
            facts = [registry.value_of(name), form.attrib["blockSize"], width, height]
            yield f"FORMAT({name.removeprefix('VK_FORMAT_')}, {', '.join(facts)})"


def plane_rows(registry: Registry) -> Iterator[str]:
    for form in registry.root.iterfind("formats/format"):
        for plane in form.iterfind("plane") if name_of(form) in registry.constants else []:
            number, like = map(registry.value_of, (name_of(form), plane.attrib["compatible"]))
            yield f"PLANE({number}, {plane.attrib['index']}, {like})"


def known_rows(registry: Registry) -> Iterator[str]:
    names = (name for aliases in registry.names.values() for name in aliases)
    listed = sorted(f'"{name}",' for name in names if name.startswith(("vkCmd", "vkQueue")))
    yield from textwrap.wrap(" ".join(listed), width=100)


class Declarations:
    """What the code needs and the oldest header lacks, each after all that it depends on."""

    def __init__(self, registry: Registry, oldest: set[str], code: set[str]) -> None:
        self.registry, self.oldest, self.code = registry, oldest, code
        self.texts: dict[str, str] = {}

    def add(self, name: str, definition: str) -> None:
        self.texts[name] = f"#define {name} gtally_{name}\n{definition}"

    def need_constant(self, name: str) -> None:
        if name not in self.oldest:
            owner = self.registry.constants[name][1]
            cast = f"({owner})" if owner in self.oldest else ""
            self.texts[name] = (
                f"#undef {name}\n#define {name} ({cast}{self.registry.value_of(name)})"
            )

    def need_variable(self, variable: Element) -> None:
        """A struct that is only pointed to stays incomplete, unless the code names either."""
        if length := variable.findtext("enum"):
            self.need_constant(length)
        is_whole = "*" not in c_text(variable) or name_of(variable) in self.code
        self.need_type(variable.findtext("type", ""), whole=is_whole)

    def need_type(self, name: str, *, whole: bool) -> None:
        element = self.registry.types[name]
        if name in self.oldest or name in self.texts or not name.startswith("Vk"):
            return
        category = element.get("category")
        if alias := element.get("alias"):
            self.need_type(alias, whole=whole or name in self.code)
            self.add(name, f"typedef {alias} {name};")
        elif category in ("struct", "union") and (whole or name in self.code):
            members = list(of_vulkan(element, "member"))
            for member in members:
                self.need_variable(member)
            body = "".join(f"    {c_text(member)};\n" for member in members)
            self.add(name, f"typedef {category} {name} {{\n{body}}} {name};")
        elif category in ("struct", "union"):
            self.add(name, f"typedef {category} {name} {name};")
        elif category == "enum":
            is_wide = self.registry.root.find(f"enums[@name='{name}'][@bitwidth='64']") is not None
            self.add(name, f"typedef {'uint64_t' if is_wide else 'uint32_t'} {name};")
        else:
            self.add(name, c_text(element))

    def need_function(self, command: str, member: str) -> None:
        parameters = self.registry.parameters_of(command)
        for parameter in parameters:
            self.need_variable(parameter)
        if (name := f"PFN_vk{member}") not in self.oldest:
            result = self.registry.commands[command].findtext("proto/type")
            self.add(
                name, f"typedef {result} (VKAPI_PTR *{name})({', '.join(map(c_text, parameters))});"
            )


def declaration_rows(
    registry: Registry, functions: dict[str, str], code: set[str], prefix: Path
) -> Iterator[str]:
    oldest = OLDEST_HEADER.read_text()
    if f"#define VK_HEADER_VERSION {OLDEST_VERSION}\n" not in oldest:
        sys.exit(f"{OLDEST_HEADER} must be of version {OLDEST_VERSION}: run this on Debian 12")
    needed = Declarations(registry, words_of(oldest), code)
    for name in sorted(code & registry.constants.keys()):
        needed.need_constant(name)
    for name in sorted(code & registry.types.keys()):
        needed.need_type(name, whole=True)
    for command, member in functions.items():
        needed.need_function(command, member)

    newest = (prefix / "include/vulkan/vulkan_core.h").read_text()
    released = words_of(newest)
    yield "#pragma once"
    yield "#if VK_HEADER_VERSION < " + re.findall(r"#define VK_HEADER_VERSION (\d+)", newest)[0]
    yield from (text for name, text in needed.texts.items() if name in released)
    yield "#endif\n\n/* Of provisional extensions, which vulkan_core.h leaves out. */"
    yield from (text for name, text in needed.texts.items() if name not in released)


def write_test_declarations(registry: Registry, prefix: Path) -> None:
    path = TEST_PROGRAMS / "generated/declarations.h"
    code = words_in(TEST_PROGRAMS.glob("*.[ch]"))
    functions = {
        command: name[2:]
        for command, names in sorted(registry.names.items())
        for name in names
        if name in code
    }
    path.write_text(text_of(declaration_rows(registry, functions, code, prefix)))


def text_of(rows: Iterable[str]) -> str:
    return NOTICE + "".join(row + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if our tables lack a command")
    parser.add_argument("prefix", metavar="PREFIX", type=Path)
    options = parser.parse_args()

    registry = Registry(options.prefix)
    code = words_in([*HERE.parent.glob("*layer*/**/*.[ch]"), HERE / "heap_mappings.h"])
    kinds = read_kinds(registry)
    functions = choose_functions(registry, set(kinds), code)
    files = {
        "commands.def": command_rows(registry, functions, kinds),
        "functions.def": function_rows(registry, functions),
    }
    if not options.check:
        files["signatures.h"] = signature_rows(registry, functions, set(kinds), code)
        files["formats.def"] = format_rows(registry)
        files["known.def"] = known_rows(registry)
        files["planes.def"] = plane_rows(registry)
        files["declarations.h"] = declaration_rows(registry, functions, code, options.prefix)
        write_test_declarations(registry, options.prefix)
    for name, rows in files.items():
        path, text = HERE / "generated" / name, text_of(rows)
        if not options.check:
            path.write_text(text)
        elif changed := set(text.splitlines()) ^ set(path.read_text().splitlines()):
            sys.exit(
                "\n".join([f"{name} differs in these rows; run generate.py:", *sorted(changed)])
            )


if __name__ == "__main__":
    main()
