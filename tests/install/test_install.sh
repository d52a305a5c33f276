#!/usr/bin/env bash
# What `cmake --install` and the Debian package deliver.
# shellcheck source=tests/cli/harness.sh
source tests/cli/harness.sh
# shellcheck source=tests/install/works_anywhere.sh
source "$project/tests/install/works_anywhere.sh"

build=$(dirname "$TROTH")
# A sanitized library is not one that other programs can link.
grep -qx 'TROTH_SANITIZE:STRING=' "$build/CMakeCache.txt" || exit 77

cmake --install "$build" --prefix "$PWD/first" >out
mv first prefix
prefix=$PWD/prefix
works_anywhere "$prefix"
library=$(dirname "$(find "$prefix" -name libtroth.a)")

# Each library defines just what the headers declare, so no name of a program's can clash with it.
cat "$prefix"/include/troth/*.h | cc -E -P -I"$prefix/include" - |
    grep -v '^typedef' | grep -oP '\btroth_\w+(?=\()' | sort -u >declared
says declared troth_check
nm -D --defined-only "$library/libtroth.so" | awk 'NF == 3 { print $3 }' | sort | diff declared -
nm -g --defined-only "$library/libtroth.a" | awk 'NF == 3 { print $3 }' | sort | diff declared -

example=$prefix/share/doc/troth/examples/library
export PKG_CONFIG_PATH=$library/pkgconfig
echo 'int arena_new, budget_try;' >own_names.c
# shellcheck disable=SC2046
{
    cc -o shared "$example/verdicts.c" $(pkg-config --cflags --libs troth) -Wl,-rpath,"$library"
    cc -o static "$example/verdicts.c" own_names.c \
        $(pkg-config --cflags --libs --static troth | sed 's/-ltroth/-l:libtroth.a/')
}
for dialect in 'c -std=c11' 'c++ -std=c++17'; do
    # shellcheck disable=SC2086
    cc -x $dialect -pedantic-errors -fsyntax-only -I"$prefix/include" "$prefix"/include/troth/*.h
done
cmake -S "$example" -B made -DCMAKE_PREFIX_PATH="$prefix" >out
cmake --build made >out
for program in shared static made/verdicts made/verdicts_static; do
    TROTH=./$program run 1 pnaws.puml 'quiet: AG not Create'
    says out 'has 2685619 states no-deadlock holds'
    says out 'quiet fails Master: Create join'
    readelf -d $program >out
    if [[ $program == *static ]]; then omits out libtroth; else says out libtroth.so; fi
done

# offered WORD...: what bash offers for the last word.
offered() {
    COMP_WORDS=(troth "$@") COMP_CWORD=$#
    _troth troth "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/troth"
[[ $(offered s) == simulate && $(offered check --color a) == 'auto always' &&
$(offered check --color = n) == never && -z $(offered check '')$(offered check -p --) &&
-z $(offered export --js) ]] || fail "a completion is wrong"

groff -man -Tascii -P-cbou -ww -rLL=200n "$prefix/share/man/man1/troth.1" >manual 2>err
[[ ! -s err ]] || fail "the man page has faults"
for command in check export simulate; do
    run 0 $command --help
    offered $command -- >words
    for option in $(grep -oP '^  (-\w,|   ) \K--[a-z-]+' out) --help; do
        says words "$option"
        says manual "$option"
    done
done
says manual '-D, --define NAME=VALUE override a constant'

grep -qsx 'ID=debian' /etc/os-release || exit 0
cpack --config "$build/CPackConfig.cmake" -B package >out 2>err
dpkg-deb --field package/troth_*.deb Depends >out
for dependency in libgmp libjansson libxml2 graphviz; do
    says out $dependency
done
dpkg-deb --extract package/troth_*.deb unpacked
works_anywhere "$PWD/unpacked/usr"
