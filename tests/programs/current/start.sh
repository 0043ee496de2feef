#!/usr/bin/env bash
# start.sh FOLDER NAME [ARGUMENT...]: becomes one of the programs that setup/unpack-programs.sh put in
# FOLDER, at a tiny size, on that folder's lavapipe. Each prints its results on stdout.
#
#   ggml [OPERATIONS]    test-backend-ops, which compares Vulkan's results with the CPU's
#   godot                a Forward+ scene; needs an X server
#   blender              the default cube, by Workbench
#   dxvk                 Direct3D 11 draws and dispatches
#   dawn                 WebGPU passes and an occlusion query; needs node
#   piglit TEST...       shader_runner over zink; a TEST is a path below piglit's tests/
#   exec PROGRAM...      any other, with the folder's libraries
#
# The folder's layers are found too: VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation turns that on.
set -euo pipefail

folder=$(realpath "${1:?usage: start.sh FOLDER NAME [ARGUMENT...]}")
name=${2:?usage: start.sh FOLDER NAME [ARGUMENT...]}
shift 2
workloads=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
libraries=$(echo "$folder"/usr/lib/*-linux-gnu)
share=$folder/usr/share

unset VK_ICD_FILENAMES
export VK_DRIVER_FILES=$share/vulkan/icd.d/lvp_icd.json
export VK_ADD_LAYER_PATH=${VK_ADD_LAYER_PATH:+$VK_ADD_LAYER_PATH:}$share/vulkan/explicit_layer.d

# The programs need a newer C library than the system's, and so its loader.
start() {
    exec "$libraries"/ld-linux-*.so.? --library-path \
        "$libraries:$libraries/blas:$libraries/lapack:$libraries/pulseaudio:$libraries/piglit/lib:$folder/usr/lib" "$@"
}

case $name in
ggml)
    cd "$libraries"/ggml/backends*
    GGML_VK_VISIBLE_DEVICES=0 start "$folder"/usr/libexec/*/llama.cpp-tests/test-backend-ops \
        test -b Vulkan0 -o "${1:-SCALE,SQR,CLAMP}"
    ;;
godot)
    # LLVM takes minutes to optimize its largest shaders once they count their blocks.
    GALLIVM_PERF=nopt DBUS_SESSION_BUS_ADDRESS=disabled: start "$folder/usr/bin/godot" \
        --path "$workloads/godot" --display-driver x11 --rendering-driver vulkan --audio-driver Dummy \
        --fixed-fps 60 "$@"
    ;;
blender)
    PYTHONHOME=$folder/usr BLENDER_SYSTEM_RESOURCES=$share/blender start "$folder/usr/bin/blender" \
        --background --factory-startup --offline-mode --python-use-system-env -noaudio \
        --gpu-backend vulkan --python-exit-code 1 --python "$workloads/blender_render.py"
    ;;
dxvk)
    DXVK_WSI_DRIVER=SDL3 SDL_VIDEO_DRIVER=offscreen DXVK_LOG_PATH=none \
        start "$folder/dxvk/draw" "$folder"/dxvk/{vs,ps,cs}.dxbc
    ;;
dawn)
    start "$(command -v node)" "$folder/dawn/passes.mjs" "$@"
    ;;
piglit)
    cd "$libraries/piglit/tests"
    LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink \
        __EGL_VENDOR_LIBRARY_DIRS=$share/glvnd/egl_vendor.d PIGLIT_PLATFORM=surfaceless_egl \
        start ../bin/shader_runner "$@" -auto -fbo -report-subtests
    ;;
exec)
    start "$@"
    ;;
*)
    echo "start.sh: there is no program '$name'; the top of this script lists them" >&2
    exit 2
    ;;
esac
