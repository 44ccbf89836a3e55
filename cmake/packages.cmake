# Debian packages: frameloom (the program), libframeloom0 (the C library and the frei0r plugin) and libframeloom-dev.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Frameloom authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME frameloom)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The frameloom program runs chains of shader passes on pictures and video.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, libheif-plugin-libde265 | libheif1 (<< 1.16)")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS vulkan-validationlayers)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libframeloom0)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C library for chains of shader passes, and a frei0r plugin.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libframeloom-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries, a pkg-config file and a CMake package.")
string(JOIN ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS
       glslang-dev libfmt-dev liblcms2-dev libshaderc-dev libtomlplusplus-dev libvulkan-dev libxxhash-dev nlohmann-json3-dev
       spirv-tools)
if(FRAMELOOM_BINDINGS)
    string(APPEND CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS ", libframeloom0 (= ${PROJECT_VERSION})")
endif()

include(CPack)
