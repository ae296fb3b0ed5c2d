#!/usr/bin/env bash
# Build a copy of all the C code with AddressSanitizer and UBSan, and run the tests that drive it.
# Usage: tools/sanitize.sh PYTHON [PYTEST ARGUMENTS]. Needs gcc on Linux.
set -euo pipefail
python=$(realpath --no-symlinks "$1")
shift
cd "$(dirname "$0")/.."

copy=$PWD/build/sanitized
rm -rf "$copy"
mkdir -p "$copy"
tar --exclude='*.so' --exclude=__pycache__ -c framework terms constraints tools | tar -x -C "$copy"
checks="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
CC=gcc CFLAGS="$checks -g -fno-omit-frame-pointer -Werror" LDFLAGS="$checks" \
    "$python" "$copy/tools/build_native.py"

export PYTHONPATH=$copy/framework:$copy/terms:$copy/constraints
export PYTHONMALLOC=malloc # so that the buffers that Python hands to C are watched too
export ASAN_OPTIONS=${ASAN_OPTIONS:-detect_leaks=0} # the interpreter never frees everything
preload="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)"

engine=$(LD_PRELOAD=$preload "$python" -c "import ergmkit.core._engine as e; print(e.__file__)")
grep -q __asan_report "$engine" || { echo "$engine is not the sanitized build" >&2; exit 1; }

[ $# -gt 0 ] || set -- -n auto tests/engine/test_random_models.py tests/engine/test_moves.py \
    tests/engine/test_large_graphs.py -k "random or default or isolates"
LD_PRELOAD=$preload "$python" -m pytest -q --capture=sys "$@"
