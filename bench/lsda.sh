#!/bin/sh
# Times zcx-lsda on a large C++ library, as a ratio to readelf's dump of the same file's frames.
# usage: bench/lsda.sh [LIBRARY]     ZCX_LSDA names the program, and ROUNDS the number of runs.
set -eu
inspector=${ZCX_LSDA:-$(dirname "$0")/../build/bin/zcx-lsda}
library=${1:-$(cc -print-file-name=libz3.so.4)}
rounds=${ROUNDS:-21}
[ -f "$library" ] || { echo "$0: no $library: install libz3-4, or name a library" >&2; exit 2; }
"$inspector" --check "$library" || [ $? = 1 ]

# Both write to a pipe, as they would to a pager. readelf would look for a debug file otherwise.
time_view() {
    start=$(date +%s%N)
    case $1 in
    readelf) readelf --debug-dump=frames,no-follow-links "$library" ;;
    text) "$inspector" "$library" ;;
    diff) "$inspector" --diff "$library" "$library" ;;
    *) "$inspector" "--$1" "$library" ;;
    esac | cat >/dev/null
    echo "$1 $(($(date +%s%N) - start))"
}

# The runs are interleaved, so that system load affects all commands equally. --diff reads the file
# twice, so its ratio is to two runs of readelf.
views='readelf text json check size diff html'
times=$(for _ in $(seq "$rounds"); do for view in $views; do time_view "$view"; done; done)
for view in $views; do
    echo "$times" | grep "^$view " | sort -n -k 2 | sed -n "$(((rounds + 1) / 2))p"
done | awk 'NR == 1 { baseline = $2; printf "%-8s %10s %11s\n", "", "median ms", "to readelf" }
            { printf "%-8s %10.1f %11.2f\n", $1, $2 / 1e6, $2 / baseline / ($1 == "diff" ? 2 : 1) }'
