#!/usr/bin/env bash
# Runs Windows Python under Wine on this checkout: `tests/windows.sh -m oddsmith odds 3d6`.
# The first run sets it up in .peers/windows. vl-convert and python-calamine do not load under
# Debian's Wine, so charts and workbooks are not tried.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/.peers/windows

if [[ ! -e $home/ready ]]; then
    micromamba create -qy -p "$home/python" --platform win-64 -c conda-forge python=3.12 >/dev/null
    mapfile -t needs < <(python3 -c '
import sys, tomllib
print(*tomllib.load(open(sys.argv[1], "rb"))["project"]["dependencies"], sep="\n")
' "$root/pyproject.toml")
    python3 -m pip install -q --platform win_amd64 --python-version 3.12 --only-binary=:all: \
        --target "$home/python/Lib/site-packages" "${needs[@]}" colorama pytest hypothesis openpyxl
    mv "$home/python/DLLs/_wmi.pyd" "$home" # it hangs under Wine, and Python manages without
    touch "$home/ready"
fi

export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b' PYTHONPATH=Z:$root/src
# Wine cannot hand Python a file as its output, so both streams go through pipes.
{ wine "$home/python/python.exe" "$@" 2>&1 >&3 | cat >&2; } 3>&1 | cat
