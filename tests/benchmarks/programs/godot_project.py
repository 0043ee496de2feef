#!/usr/bin/env python3
"""Writes a Godot 4 project: a still Forward+ scene with no scripts.

It has a shadow, omni lights, screen-space effects, glow, fog, spheres and a costly floor shader.
Run it with 'godot --path FOLDER --quit-after FRAMES --print-fps'. Godot prints the frames of each
second from the fourth on, so ask for enough. An export template that has no --path runs the
project that lies beside it.
"""

import argparse
import json
import math
import random
import sys
from pathlib import Path

# The scene is drawn in a SubViewport, so that neither the screen nor presenting sets its cost.
WINDOW_WIDTH, WINDOW_HEIGHT = 320, 180
OMNI_LIGHTS = 8
EFFECTS = ("ssao", "ssil", "ssr", "glow", "volumetric_fog")

BACKGROUND_COLOR = 1  # Environment.BG_COLOR
UPDATE_ALWAYS = 4  # SubViewport.UPDATE_ALWAYS
EXPAND_IGNORE_SIZE = 1  # TextureRect.EXPAND_IGNORE_SIZE

PROJECT = f"""config_version=5

[application]
config/name="gputally-benchmark"
run/main_scene="res://main.tscn"
boot_splash/show_image=false

[display]
window/size/viewport_width={WINDOW_WIDTH}
window/size/viewport_height={WINDOW_HEIGHT}
window/vsync/vsync_mode=0
"""

FLOOR_SHADER = """shader_type spatial;
varying vec3 place;
void vertex() {
    place = VERTEX;
}
void fragment() {
    float shade = 0.0;
    vec2 point = place.xz;
    for (int i = 0; i < OCTAVES; i++) {
        point = vec2(sin(point.y * 1.7 + shade), cos(point.x * 1.3)) + point * 0.9;
        shade += point.x * 0.01;
    }
    ALBEDO = vec3(0.5 + 0.3 * sin(shade));
    ROUGHNESS = 0.2;
}
"""


class Scene:
    """The text of a .tscn file. A property that is a str is in that file's syntax already."""

    def __init__(self) -> None:
        self.resources: list[str] = []
        self.nodes = ['[node name="Main" type="Node"]\n']

    def add_resource(self, kind: str, **properties: str | float) -> str:
        """Returns a reference to the new resource."""
        name = f"{kind}_{len(self.resources)}"
        self.resources.append(section(f'sub_resource type="{kind}" id="{name}"', properties))
        return f'SubResource("{name}")'

    def add_node(self, path: str, kind: str, **properties: str | float) -> None:
        parent, _, name = path.rpartition("/")
        heading = f'node name="{name}" type="{kind}" parent="{parent or "."}"'
        self.nodes.append(section(heading, properties))

    def text(self) -> str:
        return "\n".join(["[gd_scene format=3]\n", *self.resources, *self.nodes])


def section(heading: str, properties: dict[str, str | float]) -> str:
    return f"[{heading}]\n" + "".join(
        f"{name} = {value if isinstance(value, str) else json.dumps(value)}\n"
        for name, value in properties.items()
    )


def vector(kind: str, *parts: float) -> str:
    return f"{kind}({', '.join(f'{part:g}' for part in parts)})"


def add_camera(scene: Scene, effects: bool) -> None:
    environment = scene.add_resource(
        "Environment",
        background_mode=BACKGROUND_COLOR,
        background_color=vector("Color", 0.3, 0.4, 0.6, 1),
        volumetric_fog_density=0.01,
        **{f"{effect}_enabled": effects for effect in EFFECTS},
    )
    height, distance = 9, 20
    scene.add_node(
        "View/Camera",
        "Camera3D",
        environment=environment,
        position=vector("Vector3", 0, height, distance),
        rotation=vector("Vector3", -math.atan2(height, distance), 0, 0),
    )


def add_lights(scene: Scene, generator: random.Random) -> None:
    rotation = vector("Vector3", math.radians(-50), math.radians(30), 0)
    scene.add_node("View/Sun", "DirectionalLight3D", shadow_enabled=True, rotation=rotation)
    for i in range(OMNI_LIGHTS):
        position = vector("Vector3", generator.uniform(-10, 10), 2, generator.uniform(-10, 10))
        scene.add_node(f"View/Light{i}", "OmniLight3D", position=position, omni_range=8.0)


def add_floor(scene: Scene, octaves: int) -> None:
    code = FLOOR_SHADER.replace("OCTAVES", str(octaves))
    shader = scene.add_resource("Shader", code=json.dumps(code))
    scene.add_node(
        "View/Floor",
        "MeshInstance3D",
        mesh=scene.add_resource("PlaneMesh", size=vector("Vector2", 60, 60)),
        material_override=scene.add_resource("ShaderMaterial", shader=shader),
    )


def add_spheres(scene: Scene, generator: random.Random, count: int) -> None:
    uniform = generator.uniform
    for i in range(count):
        material = scene.add_resource(
            "StandardMaterial3D",
            albedo_color=vector("Color", uniform(0, 1), uniform(0, 1), uniform(0, 1), 1),
            clearcoat_enabled=i % 3 == 0,
            rim_enabled=i % 4 == 0,
        )
        scene.add_node(
            f"View/Sphere{i}",
            "MeshInstance3D",
            # Godot would merge the draws of spheres that share a mesh.
            mesh=scene.add_resource("SphereMesh", radial_segments=24, rings=12),
            material_override=material,
            position=vector("Vector3", uniform(-12, 12), 0.5, uniform(-10, 10)),
        )


def make_scene(options: argparse.Namespace) -> Scene:
    generator = random.Random(1)
    scene = Scene()
    scene.add_node(
        "View",
        "SubViewport",
        size=vector("Vector2i", options.width, options.width * 9 // 16),
        render_target_update_mode=UPDATE_ALWAYS,
        own_world_3d=True,
    )
    add_camera(scene, not options.no_effects)
    add_lights(scene, generator)
    add_floor(scene, options.octaves)
    add_spheres(scene, generator, options.spheres)
    scene.add_node(
        "Picture",
        "TextureRect",
        texture=scene.add_resource("ViewportTexture", viewport_path='NodePath("View")'),
        expand_mode=EXPAND_IGNORE_SIZE,
        offset_right=WINDOW_WIDTH,
        offset_bottom=WINDOW_HEIGHT,
    )
    return scene


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is missing")
    parser.add_argument("--width", type=int, default=1280, help="of the 16:9 picture, in pixels")
    parser.add_argument("--spheres", type=int, default=100, help="spheres on the floor")
    parser.add_argument("--octaves", type=int, default=200, help="turns of the floor's loop")
    parser.add_argument("--no-effects", action="store_true", help="no SSAO, SSIL, SSR, glow or fog")
    options = parser.parse_args()
    if options.width < 4:
        parser.error("--width must be at least 4")
    if options.spheres < 0 or options.octaves < 0:
        parser.error("--spheres and --octaves cannot be negative")

    files = {
        "project.godot": PROJECT,
        "main.tscn": make_scene(options).text(),
        # The editor would write this, and an export template prints an error without it.
        ".godot/global_script_class_cache.cfg": "list=[]\n",
    }
    for name, text in files.items():
        path = options.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            sys.exit(f"cannot write {path}: {error.strerror}")


if __name__ == "__main__":
    main()
