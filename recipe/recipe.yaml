# The plugin, the VTK module and the Python package, for conda-forge's ParaView. scripts/conda-package builds it.
context:
  version: 0.1.0

package:
  name: kinema
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  string: paraview${{ paraview | replace(".", "") }}_cuda${{ cuda_compiler_version | version_to_buildstring }}_h${{ hash }}_0
  skip: not linux
  script:
    file: build.sh
    env:
      KINEMA_CARDS: ${{ env.get("CUDAARCHS", default="") }}

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ compiler("cuda") }}
    - ${{ stdlib("c") }}
    - cmake >=3.24,<4
    - libxslt  # for the help pages
    - ninja
  host:
    - paraview
    - python
    - vtk-base
    - qt6-main
    - libhwy
    - xorg-libx11
    - cuda-cudart-static
    - cuda-version ${{ cuda_compiler_version }}.*
    # What VTK's CMake package looks for.
    - eigen
    - expat
    - libboost-headers
    - libegl-devel
    - libgl-devel
    - liblzma-devel
    - libopengl-devel
    - libxml2-devel
    - tbb-devel
    - vtk-io-ffmpeg
    - xorg-xorgproto
    - zlib
  run:
    # ParaView keeps no binary interface between releases.
    - ${{ pin_compatible("paraview", upper_bound="x.x.x") }}
    - cuda-nvrtc
    # This VTK calls numpy.in1d.
    - numpy <2.4
    - tqdm
  ignore_run_exports:
    from_package: [eigen, expat, libegl-devel, libgl-devel, liblzma-devel, libopengl-devel, libxml2-devel, tbb-devel, vtk-io-ffmpeg, zlib]

tests:
  - requirements:
      run: [mesalib]
    script:
      - python -c "import kinema; assert kinema.__version__ == '${{ version }}'; kinema.n_body(kinema.galaxy(number_of_bodies=100))"
      # No path is set, and the examples load no plugin that is there already.
      - for example in "$PREFIX"/share/doc/Kinema/examples/*.py; do pvpython --dr "$example" pictures; done
      - test -f pictures/vessel.png

about:
  summary: A ParaView plugin that carries dye, heat, particles and bodies through time, on a GPU or the CPU
  license: BSD-3-Clause
  license_file: LICENSE
