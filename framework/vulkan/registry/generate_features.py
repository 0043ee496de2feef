#!/usr/bin/env python3
"""Writes the tables of device features that decide a shader's code, and of the SPIR-V capabilities
that ask for them.

PREFIX holds share/vulkan/registry of the newest Vulkan, and include/spirv of the newest SPIR-V.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from generate import HERE, Registry, name_of, of_vulkan, text_of

FRAMEWORK = HERE.parents[1]
CORE = ["VkPhysicalDeviceFeatures"] + [f"VkPhysicalDeviceVulkan1{n}Features" for n in (1, 2, 3)]
NEWER_CORE = "VkPhysicalDeviceVulkan14Features"

# They change the code of shaders that do not ask for them.
KEPT = (
    "robustBufferAccess robustImageAccess robustBufferAccess2 robustImageAccess2 nullDescriptor "
    "cooperativeMatrixRobustBufferAccess image2DViewOf3D sampler2DViewOf3D meshShaderQueries "
    "primitivesGeneratedQuery smoothLines descriptorBuffer descriptorBufferPushDescriptors "
    "descriptorHeap"
)
# The compiler program's own calls need them.
USED = (
    "pipelineExecutableInfo taskShader meshShader accelerationStructure graphicsPipelineLibrary "
    "pipelineRobustness maintenance5 mutableDescriptorType "
    "vertexInputDynamicState vertexAttributeInstanceRateDivisor provokingVertexLast "
    "vertexAttributeInstanceRateZeroDivisor extendedDynamicState2PatchControlPoints "
    "extendedDynamicState3PolygonMode extendedDynamicState3RasterizationSamples "
    "extendedDynamicState3AlphaToCoverageEnable extendedDynamicState3AlphaToOneEnable "
    "extendedDynamicState3ColorBlendEnable extendedDynamicState3ColorBlendEquation "
    "extendedDynamicState3ColorWriteMask extendedDynamicState3ProvokingVertexMode "
    "extendedDynamicState3LineRasterizationMode"
)
USED_EXTENSIONS = "VK_KHR_deferred_host_operations VK_KHR_pipeline_library VK_KHR_push_descriptor"
# It may not be enabled beside the feature of Vulkan 1.2.
REPLACED_EXTENSION = "VK_EXT_buffer_device_address"


class Feature(NamedTuple):
    name: str
    struct: str


class Tables:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.extensions: dict[str, list[str]] = {}
        for extension in of_vulkan(registry.root, "extensions/extension"):
            for required in extension.iterfind("require/type"):
                struct = self.resolve(name_of(required))
                self.extensions.setdefault(struct, []).append(name_of(extension))

    def resolve(self, name: str) -> str:
        element = self.registry.types.get(name)
        alias = None if element is None else element.get("alias")
        return self.resolve(alias) if alias else name

    def members_of(self, struct: str) -> list[str]:
        members = of_vulkan(self.registry.types[struct], "member")
        return [name_of(member) for member in members if member.findtext("type") == "VkBool32"]

    def named(self, name: str) -> list[Feature]:
        """Each struct that has it, the best for a device of Vulkan 1.3 first."""
        structs = [
            struct
            for struct, element in self.registry.types.items()
            if struct in CORE or "VkPhysicalDeviceFeatures2" in element.get("structextends", "")
            if name in self.members_of(struct)
        ]
        structs.sort(key=lambda s: (s not in CORE, s == NEWER_CORE, s.endswith(("NV", "HUAWEI"))))
        return [Feature(name, struct) for struct in structs]

    def features_of(self, capability: Element) -> list[Feature]:
        features = [
            Feature(way.attrib["feature"], self.resolve(way.attrib["struct"]))
            for way in capability.iterfind("enable[@feature]")
        ]
        best = (self.named(feature.name)[0] for feature in features)
        return [
            b if b.struct in CORE or f.struct == NEWER_CORE else f
            for f, b in zip(features, best, strict=True)
        ]

    def place_of(self, feature: Feature) -> str:
        """The struct's type, with VkPhysicalDeviceFeatures2 for the first, and the index there."""
        struct = feature.struct + ("2" if feature.struct == CORE[0] else "")
        kind = self.registry.value_of(self.registry.types[struct][0].attrib["values"])
        return f"{kind}, {self.members_of(feature.struct).index(feature.name)}"

    def feature_rows(self, features: list[Feature]) -> Iterator[str]:
        for feature in dict.fromkeys(features):
            name, is_core = feature.name, feature.struct in CORE
            is_used = is_core or name in USED.split()
            when = "KEPT" if name in KEPT.split() else "ALWAYS" if is_used else "DECLARED"
            for extension in [""] if is_core else self.extensions[feature.struct]:
                yield f'FEATURE("{name}", {self.place_of(feature)}, "{extension}", {when})'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", metavar="PREFIX", type=Path)
    prefix = parser.parse_args().prefix
    tables = Tables(Registry(prefix))
    root = tables.registry.root
    grammar = json.loads((prefix / "include/spirv/unified1/spirv.core.grammar.json").read_text())
    numbers = {
        name: capability["value"]
        for kind in grammar["operand_kinds"]
        if kind["kind"] == "Capability"
        for capability in kind["enumerants"]
        for name in (capability["enumerant"], *capability.get("aliases", []))
    }

    features = [tables.named(name)[0] for name in (KEPT + " " + USED).split()]
    extensions = USED_EXTENSIONS.split()
    extensions += (way.attrib["extension"] for way in root.iterfind(".//enable[@extension]"))
    needs = []
    for capability in root.iterfind("spirvcapabilities/spirvcapability"):
        name, own = name_of(capability), tables.features_of(capability)
        features += own
        is_listed = all(way.get("feature") or way.get("extension") for way in capability)
        ways = [f'"{feature.name}", {tables.place_of(feature)}' for feature in own]
        ways += (f'"{e.get("extension")}", 0, 0' for e in capability.iterfind("enable[@extension]"))
        if is_listed and name in numbers:
            needs += [(numbers[name], name, way) for way in dict.fromkeys(ways)]

    kept = (feature for name in KEPT.split() for feature in tables.named(name))
    files = {
        "vulkan/registry/generated/kept_features.def": (
            f'KEPT("{feature.name}", {tables.place_of(feature)})' for feature in kept
        ),
        "shader/compiler/generated/features.def": [
            *tables.feature_rows(features),
            *(f'EXTENSION("{name}")' for name in sorted(set(extensions) - {REPLACED_EXTENSION})),
        ],
        "shader/compiler/generated/capabilities.def": (
            f'CAPABILITY({number}, "{name}", {way})'
            for number, name, way in sorted(needs, key=lambda need: need[0])
        ),
    }
    for name, rows in files.items():
        (FRAMEWORK / name).write_text(text_of(rows).replace("generate.py", Path(__file__).name))


if __name__ == "__main__":
    main()
