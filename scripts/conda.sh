# Sourced by common.sh. Environments of conda-forge's packages, through micromamba.

# What VTK's CMake package looks for beside VTK itself, and Highway.
vtk_needs=(libegl libgl-devel libopengl-devel libboost-headers tbb-devel eigen expat liblzma-devel zlib libhwy)
# The CPU back end is tuned with GCC 12, which every supported CUDA accepts.
conda_compilers=(gcc_impl_linux-64=12 gxx_impl_linux-64=12)

need_micromamba() {
  command -v micromamba >/dev/null && return
  echo "Kinema gets $1 from conda-forge: put micromamba on PATH (https://mamba.readthedocs.io), and try again." >&2
  exit 1
}

# Takes a folder and packages. A folder that was made with the same packages is kept.
conda_environment() {
  [[ $(cat "$1/kinema-packages" 2>/dev/null) == "${*:2}" ]] && return
  need_micromamba "what it is built with"
  rm -rf "$1"
  micromamba create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" || return
  echo "${*:2}" >"$1/kinema-packages"
}

use_compilers_in() {
  [[ $1 != *[[:space:]]* ]] || { echo "conda-forge's compilers cannot work under '$1'. Move to a path with no space." >&2; exit 1; }
  export CC=$1/bin/x86_64-conda-linux-gnu-gcc CXX=$1/bin/x86_64-conda-linux-gnu-g++
  export CUDAHOSTCXX=$CXX
}

# Takes a folder, and puts ParaView 6 there with all that the build and the tests need.
conda_paraview() {
  [[ -x $1/bin/pvpython ]] && return
  [[ $(uname -m) == x86_64 ]] || { echo "On $(uname -m), install ParaView and build with cmake: see docs/install.md." >&2; exit 1; }
  need_micromamba "ParaView 6"
  echo "Installing ParaView 6 from conda-forge in $1"
  # This VTK calls numpy.in1d, which NumPy 2.4 removed. Mesa draws where there is no display.
  local tools=("${conda_compilers[@]}" sysroot_linux-64=2.28 cmake=3 ninja gtest "${vtk_needs[@]}" python=3.13
    libxml2-devel libxslt xorg-xorgproto "numpy<2.4" scipy tqdm mesalib)
  # VTK's CMake package insists that its FFmpeg library exists.
  local whole=(paraview=6.0.1 vtk-io-ffmpeg "${tools[@]}")
  if [[ $(micromamba create -y --dry-run -p "$1" --override-channels -c conda-forge "${whole[@]}" 2>&1) != *"Could not solve"* ]]; then
    conda_environment "$1" "${whole[@]}"
    return
  fi

  echo "This mirror of conda-forge lacks some of ParaView's dependencies, so it will not read CGNS or write videos."
  conda_environment "$1" vtk-base=9.5.2 fmt=12 libprotobuf=6.31.1 libharu libzip libcurl matplotlib-base "${tools[@]}"
  printf '%s\n' @EXPLICIT https://conda.anaconda.org/conda-forge/linux-64/{qt6-main-6.10.1-h6f76662_3,vtk-io-ffmpeg-9.5.2-h0227780_0,paraview-6.0.1-py313h2dafebf_5}.conda \
    >"$1/files.txt"
  micromamba install -y -q -p "$1" -f "$1/files.txt"
}
