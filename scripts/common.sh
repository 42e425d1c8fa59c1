# Sourced by the other scripts.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
export KINEMA_PLUGIN=$build/lib/Kinema/Kinema.so
source "$root/scripts/conda.sh"

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. The build needs the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "Ask an administrator to install: ${missing[*]}" >&2; exit 1; }
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

build_targets() {
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}

install_debian_paraview() {
  # Debian's paraview-dev omits its own dependencies, hence the long list.
  install_packages \
    g++ cmake ninja-build libhwy-dev libgtest-dev \
    paraview paraview-dev python3-paraview python3-dev python3-numpy \
    qtbase5-dev qttools5-dev libqt5svg5-dev libqt5xmlpatterns5-dev qtxmlpatterns5-dev-tools libqt5opengl5-dev \
    libutfcpp-dev libopenmpi-dev libboost-dev libexpat1-dev libavformat-dev libavcodec-dev libavutil-dev \
    libswscale-dev libfreetype-dev libgdal-dev libgl2ps-dev libglew-dev libhdf5-dev libjpeg-dev liblz4-dev \
    liblzma-dev libxml2-dev libnetcdf-dev libpng-dev libtheora-dev libtiff-dev libx11-dev libxt-dev \
    libdouble-conversion-dev zlib1g-dev xvfb xauth libxtst6 libgl1-mesa-dri
}

# Whose ParaView $build is for: debian or conda-forge. KINEMA_PARAVIEW_FROM chooses for a new build.
paraview_origin() {
  if [[ -f $build/build.ninja ]]; then
    [[ -x $build/env/bin/pvpython ]] && echo conda-forge || echo debian
  elif [[ -n ${KINEMA_PARAVIEW_FROM:-} ]]; then
    echo "$KINEMA_PARAVIEW_FROM"
  elif grep -qsx VERSION_CODENAME=bookworm /etc/os-release &&
    { ((EUID == 0)) || id -nG | grep -qw sudo || sudo -n true &>/dev/null || dpkg -s paraview-dev &>/dev/null; }; then
    echo debian
  else
    echo conda-forge
  fi
}

# Installs what the build needs, puts its ParaView on PATH, and configures $build unless that is done. Arguments
# go to CMake.
configure() {
  local options
  case $(paraview_origin) in
    debian)
      install_debian_paraview
      # ParaView's Python is the system's, which may not be the first on PATH.
      options=(-DPython3_EXECUTABLE=/usr/bin/python3)
      ;;
    conda-forge)
      local prefix=$build/env
      conda_paraview "$prefix"
      use_compilers_in "$prefix"
      export PATH=$prefix/bin:$PATH
      # conda-forge's libraries need a newer libstdc++ than the compiler's own, and find theirs at run time.
      export LDFLAGS="-L$prefix/lib -Wl,--allow-shlib-undefined ${LDFLAGS:-}"
      options=(-DCMAKE_PREFIX_PATH="$prefix" "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local;/"
        -DCMAKE_INSTALL_RPATH="$prefix/lib" -DPython3_EXECUTABLE="$prefix/bin/python3")
      ;;
    *)
      echo "KINEMA_PARAVIEW_FROM is '$KINEMA_PARAVIEW_FROM'. Set it to debian or conda-forge." >&2
      exit 2
      ;;
  esac
  if [[ ! -f $build/build.ninja ]]; then
    cmake -S "$root" -B "$build" -G Ninja -Wno-dev "${options[@]}" "$@" | { grep -F 'Kinema:' || true; }
  fi
}
