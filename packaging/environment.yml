# What ./dev builds against where apt has no MLIR 22.
name: bufscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - mlir=22.1
  - clangxx=22.1
  - compiler-rt=22.1
  - lld=22.1
  - qt6-main
  - libgl-devel
  - graphviz
  - cereal
  - zlib
  - zstd
  - cmake
  - ninja
  - ccache
