#!/bin/sh
# with-cards PROGRAM [ARGUMENT...]: runs a program among the cards of ./cards.umockdev. The real
# libdrm finds them through umockdev, and its ioctls go to fake_amdgpu.c.
# shellcheck disable=SC2016 # the inner shell expands these
TMPDIR=$PWD exec umockdev-run --device cards.umockdev -- \
    sh -c 'LD_PRELOAD=$0:$LD_PRELOAD exec "$@"' "$(dirname "$0")/fake-amdgpu.so" "$@"
