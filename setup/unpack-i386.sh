#!/usr/bin/env bash
# unpack-i386.sh FOLDER: unpacks there what the 32-bit layer needs to be built and tested, so that the
# system gains no second architecture. GTALLY_I386_ROOT then names the folder.
set -euo pipefail

DEBIAN_RELEASE=bookworm DEBIAN_ARCHITECTURE=i386 "$(dirname "${BASH_SOURCE[0]}")/unpack-unstable.sh" \
    "${1:?usage: unpack-i386.sh FOLDER}" libinih-dev libjansson-dev libvulkan1 mesa-vulkan-drivers
