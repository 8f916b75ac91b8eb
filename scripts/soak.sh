#!/usr/bin/env bash
# Runs the soak tests at full length, without the race detector.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh

install_packages "${render_packages[@]}"
install_wgpu
soak() { CGO_ENABLED=0 go test "$1" -run 'TestSoak' -count 1 -timeout 0 -v -soak "$2"; }
soak . 100000
soak ./studio 8000
soak ./cmd/demo 2000
