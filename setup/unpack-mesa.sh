#!/usr/bin/env bash
# unpack-mesa.sh FOLDER: unpacks Debian unstable's Mesa there, with its drm-shim, and Vulkan's headers
# and validation layer.
set -euo pipefail

"$(dirname "${BASH_SOURCE[0]}")/unpack-unstable.sh" "${1:?usage: unpack-mesa.sh FOLDER}" \
    mesa-vulkan-drivers mesa-drm-shim libvulkan-dev vulkan-validationlayers
