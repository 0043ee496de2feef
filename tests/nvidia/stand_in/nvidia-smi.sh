#!/bin/sh
[ "$*" = "-i 0000:e0:00.0 -rgc" ] && rm clocks
