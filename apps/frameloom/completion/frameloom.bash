# Bash completion for frameloom. Options and effects are asked of the program, so they are never out of date.

_frameloom_files() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

_frameloom_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current")
}

_frameloom() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} help form
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _frameloom_words "--help --version $("$program" --help | sed -n '/^S[Uu][Bb].*:$/,$s/^  \([a-z]*\) .*/\1/p')"
        return
    fi

    # From CLI11 2.5 on, the long names stand in a column of their own.
    help=$("$program" "$command" --help 2>/dev/null | sed -E 's/^  (-[a-z]), +--/  \1,--/; s/^ {3,12}--/  --/')
    [[ $previous == = ]] && form=FILE # what follows PASS= is a file
    [[ $previous == -* && -z $form ]] &&
        form=$(awk -v option="$previous" 'index("," $1 ",", "," option ",") && /^  [^ ]+ [^ ]/ { print $2 }' <<<"$help")
    case $form in
    FILE) _frameloom_files -f ;;
    DIR) _frameloom_files -d ;;
    *'|FILE.icc')
        form=${form%|*}
        _frameloom_words "${form//|/ }"
        _frameloom_files -f -X '!*.[iI][cC][cCmM]'
        ;;
    *'|'*) _frameloom_words "${form//|/ }" ;;
    NAME=VALUE)
        compopt -o nospace 2>/dev/null
        _frameloom_words "$("$program" effects | awk -v typed=" ${COMP_WORDS[*]} " '
            /^[a-z]/ { chosen = index(typed, " " substr($1, 1, length($1) - 1) " ") }
            /^  / && chosen { sub(/=.*/, "=", $1); print $1 }')"
        ;;
    ?*) ;;
    *)
        if [[ $current == -* ]]; then
            _frameloom_words "$(awk '/^  -/ { gsub(",", " ", $1); print $1 }' <<<"$help")"
        elif [[ $command == join ]]; then
            _frameloom_files -f
        elif [[ $help == *CHAIN* ]]; then
            _frameloom_words "$("$program" effects | sed -n 's/^\([a-z_]*\):.*/\1/p')"
            _frameloom_files -d
            for form in cube CUBE toml TOML glsl GLSL hook HOOK slangp SLANGP slang SLANG fs FS frag FRAG json JSON; do _frameloom_files -f -X "!*.$form"; done
        fi
        ;;
    esac
}

complete -F _frameloom frameloom
