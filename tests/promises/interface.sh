#!/usr/bin/env bash
# Describes the interface that a release promises to keep. The suite compares each part with v1/.
#   interface.sh symbols BUILD       what each shared object exports, but for plugins and 32-bit copies
#   interface.sh library BUILD       libgputally's functions and their types, for abidiff
#   interface.sh constants           the value of each enumerator in the public headers
#   interface.sh plugin-types INCLUDE OUT.so   an object that holds each struct of v1's plugin ABI
#   interface.sh options BUILD       each command's options
set -euo pipefail
export LC_ALL=C
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

include_all() {
    (cd "$1" && find gputally -name '*.h' -printf '#include <%p>\n' | sort)
}

case $1 in
symbols)
    cd "$2/lib"
    find . -name '*.so' -not -path '*/plugins/*' -not -path '*/32-bit/*' -printf '%P\n' | sort | while read -r file; do
        nm --dynamic --defined-only "$file" | awk -v file="$file" '$2 != "A" { print file, $3 }'
    done
    ;;
library)
    abidw --no-corpus-path --no-comp-dir-path --no-architecture --no-elf-needed --short-locs \
        --no-show-locs --no-parameter-names --drop-undefined-syms --drop-private-types \
        --type-id-style hash --headers-dir "$root/abi" --headers-dir "$root/framework/include" \
        "$2/lib/libgputally.so" | sed "s#path='[^']*/\(framework/[^']*\)'#path='\1'#"
    ;;
constants)
    {
        include_all "$root/abi"
        include_all "$root/framework/include"
        printf '#include <stdio.h>\nint main(void) {\n'
        grep -rhoP '\bGTALLY_[A-Z0-9_]+(?= = )' "$root/abi" "$root/framework/include" | sort -u |
            sed 's/.*/printf("& %lld\\n", (long long)&);/'
        echo '}'
    } | cc -I"$root/abi" -I"$root/framework/include" -x c -o "$scratch/constants" -
    "$scratch/constants"
    ;;
plugin-types)
    {
        include_all "$here/v1/include"
        grep -rhoP '^(typedef )?struct \Kgtally_\w+(?= \{)' "$here/v1/include" | sort |
            sed 's/.*/struct & a_&;/'
    } >"$scratch/types.c"
    cc -g -shared -fPIC -I"$2" -o "$3" "$scratch/types.c"
    ;;
options)
    for command in $("$2/bin/gputally" --help | awk '/^  [a-z]/ && $1 != "help" { print $1 }'); do
        "$2/bin/gputally" "$command" --usage | grep -oP '\[\K--?[a-z][a-z-]*' | sed "s/^/$command /"
    done | sort -u
    ;;
*) exit 2 ;;
esac
