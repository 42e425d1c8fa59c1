#!/bin/bash
set -euo pipefail

cards=(-DKINEMA_ALL_CARDS=ON)
[[ -z ${KINEMA_CARDS:-} ]] || cards=(-DCMAKE_CUDA_ARCHITECTURES="$KINEMA_CARDS")
# conda's flags set -O2, and the CPU back end needs -O3, which Release adds after them.
# shellcheck disable=SC2086
cmake -S . -B build -G Ninja -Wno-dev $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX" \
  -DPython3_EXECUTABLE="$PREFIX/bin/python" -DBUILD_TESTING=OFF -DKINEMA_SHIP_HIGHWAY=OFF "${cards[@]}"
cmake --build build --parallel "$CPU_COUNT" --target kinema_installed
cmake --install build --strip

# ParaView loads whatever is in the folder `plugins` beside its programs.
mkdir -p "$PREFIX/bin/plugins"
ln -s ../../lib/Kinema ../../lib/KinemaGui "$PREFIX/bin/plugins"
