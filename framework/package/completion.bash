# shellcheck shell=bash
# Completes gputally's commands, options, counters, sets and targets, by asking the command itself.

# _gputally_names COMMAND...: the first column of what it lists. A plugin or an INI file chooses
# these names, so only those that are plain words to the shell are offered.
_gputally_names() {
    "$@" --format csv 2>/dev/null | tail -n +2 | cut -d, -f1 | grep -x '[[:alnum:]_.-]\+'
}

_gputally() {
    local gputally=${1/#\~\//$HOME/} word=$2 option=$3 before=("${COMP_WORDS[@]:1:COMP_CWORD-1}")
    local choices='' kept='' target=() i
    COMPREPLY=()
    for i in "${!before[@]}"; do
        [[ ${before[i]} == -- ]] && return # the measured program's words are files to us
        [[ ${before[i]} == --target && ${before[i + 1]-} ]] && target=(--target "${before[i + 1]}")
    done
    [[ $option == = ]] && option=${before[-2]}

    if ((COMP_CWORD == 1)) || [[ ${before[*]} == help ]]; then
        choices=$("$gputally" --help | awk '/^  [a-z]/ { print $1 }')
    else
        case $option in
        -c | --counters) choices=$(_gputally_names "$gputally" counters "${target[@]}") ;;
        -s | --set) choices=$(_gputally_names "$gputally" counters --sets "${target[@]}") ;;
        --target) choices=$(_gputally_names "$gputally" plugins --targets) ;;
        --by) choices='total frame label pipeline submit event' ;;
        --sample) choices='event label submit' ;;
        --format)
            choices='table csv json'
            [[ ${before[0]} == report ]] && choices+=' html trace'
            ;;
        *)
            [[ $word == -* ]] &&
                choices=$("$gputally" "${before[0]}" --usage 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
            ;;
        esac
    fi
    [[ $word == *,* ]] && kept=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$kept" -W "$choices" -- "${word##*,}")
}

complete -o default -F _gputally gputally
