#!/usr/bin/env python3
"""Draws a pygfx scene off screen through Vulkan, and prints its frame time.

The scene has lit spheres of three materials, point lights, a shadow, bloom and antialiasing. The
time is the mean over the second half of the frames, which leaves out compiling.
"""

import argparse
import random
import time

import pygfx
import wgpu
from pygfx.renderers.wgpu import PhysicalBasedBloomPass
from wgpu.backends.wgpu_native.extras import set_instance_extras

MATERIALS = (pygfx.MeshPhongMaterial, pygfx.MeshStandardMaterial, pygfx.MeshPhysicalMaterial)


def make_renderer(width: int, bloom: bool) -> pygfx.WgpuRenderer:
    target = pygfx.Texture(
        dim=2, size=(width, width * 9 // 16, 1), format=wgpu.TextureFormat.rgba8unorm_srgb
    )
    renderer = pygfx.WgpuRenderer(target, pixel_ratio=1)
    if bloom:
        renderer.effect_passes = [PhysicalBasedBloomPass(), *renderer.effect_passes]
    return renderer


def make_scene(spheres: int, segments: int, lights: int) -> pygfx.Scene:
    uniform = random.Random(1).uniform
    scene = pygfx.Scene()

    floor = pygfx.Mesh(pygfx.box_geometry(60, 0.1, 60), pygfx.MeshStandardMaterial(color="#888"))
    floor.receive_shadow = True
    scene.add(floor)

    geometry = pygfx.sphere_geometry(0.6, segments, 16)
    for i in range(spheres):
        color = uniform(0, 1), uniform(0, 1), uniform(0, 1)
        sphere = pygfx.Mesh(geometry, MATERIALS[i % len(MATERIALS)](color=color))
        sphere.local.position = uniform(-12, 12), 0.6, uniform(-10, 10)
        sphere.cast_shadow = True
        scene.add(sphere)

    for _ in range(lights):
        light = pygfx.PointLight(intensity=0.3)
        light.local.position = uniform(-10, 10), 3, uniform(-10, 10)
        scene.add(light)

    sun = pygfx.DirectionalLight()
    sun.local.position = 10, 20, 10
    sun.cast_shadow = True
    scene.add(sun)
    return scene


def draw(renderer: pygfx.WgpuRenderer, scene: pygfx.Scene, frames: int) -> float:
    """Returns the mean frame time in milliseconds."""
    camera = pygfx.PerspectiveCamera(60, 16 / 9)
    camera.local.position = 0, 9, 20
    camera.look_at((0, 0, 0))
    start = time.perf_counter()
    for _ in range(frames):
        renderer.render(scene, camera)
        # With no window to pace the frames, they would only queue up.
        renderer.device._poll_wait()
    return (time.perf_counter() - start) * 1e3 / frames


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--frames", type=int, default=40, help="frames to draw")
    parser.add_argument("--width", type=int, default=1280, help="of the 16:9 picture, in pixels")
    parser.add_argument("--spheres", type=int, default=60, help="spheres on the floor")
    parser.add_argument("--segments", type=int, default=32, help="around each sphere")
    parser.add_argument("--lights", type=int, default=16, help="point lights")
    parser.add_argument("--no-bloom", action="store_true", help="leave out the bloom passes")
    parser.add_argument("--labels", action="store_true", help="have wgpu pass on its labels")
    options = parser.parse_args()
    if options.frames < 2 or options.width < 2 or options.segments < 3:
        parser.error("--frames and --width must be at least 2, and --segments at least 3")
    if options.spheres < 0 or options.lights < 0:
        parser.error("--spheres and --lights cannot be negative")

    set_instance_extras(backends=["Vulkan"], flags=["Debug"] if options.labels else [])
    renderer = make_renderer(options.width, not options.no_bloom)
    scene = make_scene(options.spheres, options.segments, options.lights)
    warmup = options.frames // 2
    draw(renderer, scene, warmup)
    print(f"{draw(renderer, scene, options.frames - warmup):.3f} ms a frame")


if __name__ == "__main__":
    main()
