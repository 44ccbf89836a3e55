# A relocatable prefix: the program, and a CMake package with a component for each module.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Shared modules are found from where the file that needs them lies. On Windows they are beside the program.
function(frameloom_find_modules_from target folder)
    if(BUILD_SHARED_LIBS AND NOT WIN32)
        file(RELATIVE_PATH way ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
        set(origin $ORIGIN)
        if(APPLE)
            set(origin @loader_path)
        endif()
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${way})
    endif()
endfunction()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/frameloom)
foreach(module IN LISTS frameloom_modules)
    frameloom_find_modules_from(frameloom_${module} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS frameloom_${module} EXPORT ${module}
            ARCHIVE COMPONENT development
            LIBRARY COMPONENT program NAMELINK_COMPONENT development
            RUNTIME COMPONENT program
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${module} NAMESPACE frameloom:: FILE ${module}Targets.cmake DESTINATION ${package_folder}
            COMPONENT development)
    get_target_property(needs frameloom_${module} LINK_LIBRARIES)
    list(FILTER needs INCLUDE REGEX "^frameloom::")
    string(REPLACE "frameloom::" "" needs "${needs}")
    string(APPEND frameloom_needs "    set(${module}_needs ${needs})\n")
    if(EXISTS ${PROJECT_SOURCE_DIR}/include/frameloom/${module})
        install(DIRECTORY include/frameloom/${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/frameloom
                COMPONENT development)
    endif()
endforeach()

set(frameloom_components ${frameloom_modules})
if(FRAMELOOM_BINDINGS)
    list(APPEND frameloom_components c)
    frameloom_find_modules_from(frameloom_c ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS frameloom_c EXPORT c
            ARCHIVE COMPONENT development
            LIBRARY COMPONENT library NAMELINK_COMPONENT development
            RUNTIME COMPONENT library
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT c NAMESPACE frameloom:: FILE cTargets.cmake DESTINATION ${package_folder} COMPONENT development)
    install(FILES include/frameloom/frameloom.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/frameloom COMPONENT development)
    file(RELATIVE_PATH way_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(bindings/c/frameloom.pc.in frameloom.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/frameloom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
    install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libframeloom0 RENAME copyright COMPONENT library)
endif()
if(TARGET frameloom_frei0r)
    # Hosts look in lib/frei0r-1, whatever a system calls its folder of libraries.
    file(RELATIVE_PATH way ${CMAKE_INSTALL_PREFIX}/lib/frei0r-1 ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET frameloom_frei0r APPEND PROPERTY INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${way})
    install(TARGETS frameloom_frei0r LIBRARY DESTINATION lib/frei0r-1 COMPONENT library)
endif()

configure_file(cmake/frameloomConfig.cmake.in frameloomConfig.cmake @ONLY)
write_basic_package_version_file(frameloomConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/frameloomConfig.cmake ${PROJECT_BINARY_DIR}/frameloomConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT development)
install(FILES cmake/find/Findshaderc.cmake cmake/find/FindxxHash.cmake cmake/find/Findlcms2.cmake
        DESTINATION ${package_folder}/find
        COMPONENT development)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/libframeloom-dev RENAME copyright COMPONENT development)

if(FRAMELOOM_PROGRAM)
    frameloom_find_modules_from(frameloom ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS frameloom COMPONENT program)
    install(FILES apps/frameloom/completion/frameloom.bash RENAME frameloom
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
    install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
    install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
endif()
