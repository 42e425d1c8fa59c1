# Sourced, after common.sh, by the scripts that test against conda-forge's VTK.

# Takes the name of a build folder, and makes an environment in it with these packages and the headers that
# VTK's CMake package looks for.
use_conda_forge() {
  command -v micromamba >/dev/null || { echo "Install micromamba, and put it on PATH." >&2; exit 1; }
  install_packages g++ cmake ninja-build libgtest-dev
  build=$root/$1
  prefix=$build/env
  [[ -x $prefix/bin/python3 ]] || micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" \
    libegl libgl-devel libopengl-devel libboost-headers tbb-devel eigen expat liblzma-devel zlib libhwy
}

# Takes a pattern for the tests' names, and then arguments for cmake.
build_and_test() {
  # conda-forge's libraries need a newer libstdc++ than the linker sees, and find their own at run time.
  export LDFLAGS="-Wl,--allow-shlib-undefined ${LDFLAGS:-}"
  cmake -S "$root" -B "$build" -G Ninja -Wno-dev -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_INSTALL_RPATH="$prefix/lib" -DPython3_EXECUTABLE="$prefix/bin/python3" "${@:2}"
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    --target kinema_installed kinema_pipeline
  ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel 2 -R "$1"
}
