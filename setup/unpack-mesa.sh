#!/usr/bin/env bash
# unpack-mesa.sh FOLDER: unpacks Debian unstable's Mesa there, with its drm-shim, every library that
# they need, and Vulkan's headers. Nothing is installed, and the system's package lists are left alone.
set -euo pipefail

folder=$(realpath -m "${1:?usage: unpack-mesa.sh FOLDER}")
[ -e "$folder/.complete" ] && exit

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state" # apt downloads as another user
mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$folder"
touch "$state/status"

# shellcheck disable=SC2016 # apt expands the field names
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [signed-by=$keyring] ${mirror:?run apt-get update first} unstable main" >"$state/sources.list"

private_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" \
        -o "Dir::Cache=$state/cache" -o Acquire::Languages=none "$@"
}

private_apt update
private_apt --download-only --no-install-recommends install mesa-vulkan-drivers mesa-drm-shim \
    libvulkan-dev
for package in "$state"/cache/archives/*.deb; do
    dpkg --extract "$package" "$folder"
done
touch "$folder/.complete"
