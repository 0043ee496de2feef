# shellcheck shell=bash
# Set-up shared by examples/quickstart.sh, tests/run.sh and .ci/run, which source it.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath -m "${GTALLY_BUILD_DIR:-$source_dir/build}")

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, then try again: $*" >&2
        return 1
    fi
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# missing_packages PACKAGE...: prints those to install. One that ends in "?" is not in every release
# of Debian, and is left out where apt does not offer it.
missing_packages() {
    local package name
    for package in "$@"; do
        name=${package%\?}
        is_installed "$name" && continue
        if [ "$name" = "$package" ] || [ -n "$(apt-cache madison "$name")" ]; then
            echo "$name"
        fi
    done
}

# install_packages LIST...: installs what is missing of setup/packages/LIST.txt.
install_packages() {
    local list wanted=() missing
    for list in "$@"; do
        mapfile -t -O "${#wanted[@]}" wanted < <(grep -o '^[^# ]\+' "$source_dir/setup/packages/$list.txt")
    done
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. Going on as if it has the equivalents of: ${wanted[*]%\?}" >&2
    elif [ -n "$(missing_packages "${wanted[@]}")" ]; then
        as_root apt-get -q update >&2
        mapfile -t missing < <(missing_packages "${wanted[@]}")
        echo "Installing ${missing[*]}" >&2
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get -q -y --no-install-recommends install "${missing[@]}" >&2
    fi
}

# build [CMAKE_OPTION...]: configures and builds in $build_dir.
build() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$source_dir" -B "$build_dir" "$@" >&2 &&
        cmake --build "$build_dir" --parallel "$(nproc)" >&2
}
