#!/bin/sh
# make-man-page.sh GPUTALLY PAGE: writes the man page from the command's own help.
set -eu
gputally=$1

escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'
}

{
    cat <<END
.TH GPUTALLY 1 "" "$("$gputally" --version)" "User Commands"
.SH NAME
gputally \\- read the GPU's performance counters for Vulkan, CUDA and OpenCL programs
.SH SYNOPSIS
.B gputally
.I COMMAND
[\\fIOPTION\\fR...]
.SH DESCRIPTION
To see what each shader of a program costs:
.PP
.RS
gputally stat \\-\\- PROGRAM [ARGUMENT...]
.RE
.PP
The manual is in share/doc/gputally/docs under the installation's prefix.
.SH COMMANDS
END
    for command in $("$gputally" --help | awk '/^  [a-z]/ && $1 != "help" { print $1 }'); do
        printf '.SS %s\n.nf\n' "$command"
        ARGP_HELP_FMT=rmargin=71,no-dup-args-note "$gputally" "$command" --help | escape
        echo .fi
    done
    cat <<END
.SH EXIT STATUS
0 is success, 1 a failed check, 2 bad usage or input, and 125 a failure to measure.
A measured program's own status is passed on.
END
} >"$2.part"
mv "$2.part" "$2"
