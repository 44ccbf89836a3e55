# What scripts/build and scripts/test install where apt's packages are not enough. Versions have only lower bounds,
# so a new environment is the newest stack.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - cxx-compiler
  - cmake >=3.25
  - ninja
  # The libraries
  - fmt >=9
  - tomlplusplus >=3.3
  - nlohmann_json >=3.11
  - libvulkan-headers
  - libvulkan-loader
  - shaderc
  - glslang
  - spirv-headers
  - spirv-tools
  - xxhash
  # The program, its viewer and the examples
  - ffmpeg >=7 gpl_*
  - cli11
  - glfw
  - imgui >=1.92
  - glm
  - lcms2
  - libavif
  - libexif
  - libheif
  - libjpeg-turbo
  - libjxl
  - libpng
  - libtiff >=4.5
  - libwebp-base
  - openexr >=3
  - zlib
  # A driver for machines without a GPU
  - mesa-lavapipe >=26
  # The tests and the benchmarks
  - gtest
  - benchmark
  - vulkan-validation-layers >=1.4.341
  - graphviz
  - imagemagick
  - xdotool
  - parallel
  - python >=3.11
  - numpy
