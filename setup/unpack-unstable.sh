#!/usr/bin/env bash
# unpack-unstable.sh FOLDER PACKAGE...: unpacks packages of Debian unstable there, with all that they
# depend on. Nothing is installed, and the system's package lists are left alone.
# DEBIAN_RELEASE and DEBIAN_ARCHITECTURE choose another release, or another machine's packages.
set -euo pipefail

folder=$(realpath -m "${1:?usage: unpack-unstable.sh FOLDER PACKAGE...}")
shift
[ "$(cat "$folder/.packages" 2>/dev/null)" = "$*" ] && exit

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state" # apt downloads as another user
mkdir -p "$state/lists/partial" "$state/cache/archives/partial" "$folder"
touch "$state/status"

# shellcheck disable=SC2016 # apt expands the field names
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
keyring=/usr/share/keyrings/debian-archive-keyring.gpg
echo "deb [signed-by=$keyring] ${mirror:?run apt-get update first} ${DEBIAN_RELEASE:-unstable} main" >"$state/sources.list"
architecture=${DEBIAN_ARCHITECTURE:-$(dpkg --print-architecture)}

private_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::Status=$state/status" \
        -o "Dir::Cache=$state/cache" -o Acquire::Languages=none \
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" "$@"
}

extract() {
    # piglit's generated tests take 2 GB.
    dpkg-deb --fsys-tarfile "$2" | tar -x -C "$1" --exclude ./usr/share/doc --exclude generated_tests
}
export -f extract

private_apt update
private_apt --download-only --no-install-recommends install "$@"
printf '%s\0' "$state"/cache/archives/*.deb |
    xargs -0 -n 1 -P "$(nproc)" bash -o pipefail -c 'extract "$@"' extract "$folder"
echo "$*" >"$folder/.packages"
