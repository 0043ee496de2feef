"""Blender runs this: it renders the default cube by Workbench, and prints the picture's hash."""

import hashlib
import tempfile
from pathlib import Path

import bpy

scene = bpy.context.scene
scene.display.render_aa = "OFF"
scene.render.engine = "BLENDER_WORKBENCH"
scene.render.resolution_x = scene.render.resolution_y = 64
scene.render.resolution_percentage = 100
scene.render.image_settings.file_format = "BMP"  # it holds no dates
with tempfile.TemporaryDirectory() as folder:
    picture = Path(folder, "cube.bmp")
    scene.render.filepath = str(picture)
    bpy.ops.render.render(write_still=True)
    print("RESULT", hashlib.sha256(picture.read_bytes()).hexdigest())
