#!/usr/bin/env bash
# Install the course for a Windows Python, and test it under Wine. `make test-windows` runs this,
# and its arguments go to pytest. docs/contributing.md says what a pass proves.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build/windows
linker=x86_64-w64-mingw32-ld

for program in wine "$linker" micromamba; do
    if ! command -v "$program" >/dev/null; then
        echo "$program is missing. This needs micromamba, and on Debian:" >&2
        echo "    apt install wine wine64 binutils-mingw-w64-x86-64" >&2
        exit 1
    fi
done

# Wine names the user's folders, the temporary one too, after USER. In UTF-8, Á holds a byte that
# Windows's code page lacks, so a file that is read in the wrong encoding fails outright.
export USER="Zoë Ávila" LC_ALL=C.UTF-8
export WINEPREFIX=$work/wine WINEDEBUG=-all
export WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
# Microsoft's C library, which comes with Python, in place of Wine's. No debugger after a crash.
# No mount manager, which Wine asks about every file, so that imports take half as long.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d;mountmgr.sys=d"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# The data and the model that this machine has already, as Wine's drive Z: shows them.
export HF_HOME="Z:${HF_HOME:-$HOME/.cache/huggingface}"
export CLUSTERLESSON_DATA="Z:$(realpath -m "${CLUSTERLESSON_DATA:-$HOME/.cache/clusterlesson}")"
unset DISPLAY PYTHONDONTWRITEBYTECODE PYTHONPATH PYTHONUTF8 VIRTUAL_ENV
course=$WINEPREFIX/drive_c/users/$USER/course

# Python under Wine cannot use a terminal or a file as a standard stream, so each is a pipe.
windows() {
    true | wine "$@" 2>&1 | cat
}

set_up_wine() {
    # The oldest Python that the course supports, which knows least of UTF-8.
    micromamba create --quiet --yes --platform win-64 --override-channels --channel conda-forge \
        --prefix "$work/python" python=3.11
    wine winecfg -v win10 >/dev/null 2>&1
    # Whatever is written in Rust takes its random numbers from a library that Wine 8 lacks.
    echo "EXPORTS ProcessPrng = advapi32.SystemFunction036" >"$work/random.def"
    "$linker" --shared --entry 0 "$work/random.def" \
        -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    touch "$work/.set-up"
}

copy_the_project() {
    mkdir -p "$course"
    find "$course" -mindepth 1 -maxdepth 1 ! -name .venv ! -name uv.lock -exec rm -r {} +
    git ls-files -z --cached --others --exclude-standard |
        tar --create --null --ignore-failed-read --files-from - | tar --extract --directory "$course"
}

[ -e "$work/.set-up" ] || set_up_wine
copy_the_project
cd "$course"
uv=$work/uv/bin/uv.exe
# The README's line, and then the tools for testing.
windows "$uv" run --quiet --no-python-downloads clusterlesson lab --no-launch
windows "$uv" pip install --quiet --constraint constraints.txt --editable ".[test,embed]"
windows .venv/Scripts/python.exe -m pytest -m "windows or not (slow or release)" "$@"
