# find_package(zcx) defines:
#
#   zcx_enable(target...)   compiles the targets' C with zcx-cc, and links the runtime to them
#   zcx::zcx                the headers and the shared runtime
#   zcx::cc                 the program zcx-cc

if(CMAKE_VERSION VERSION_LESS 4.4)
    set(zcx_FOUND FALSE)
    set(zcx_NOT_FOUND_MESSAGE "zcx needs CMake 4.4 or later, and this is CMake ${CMAKE_VERSION}.")
    return()
endif()

if(TARGET zcx::zcx)
    return()
endif()

# find_package restores the caller's policies afterwards.
cmake_policy(VERSION 4.4)

# This file may have been found through a link, such as /lib for /usr/lib.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." _zcx_prefix)

add_library(zcx::zcx SHARED IMPORTED)
set_target_properties(zcx::zcx PROPERTIES
    IMPORTED_LOCATION "${_zcx_prefix}/lib/@SONAME@"
    IMPORTED_SONAME "@SONAME@"
    INTERFACE_INCLUDE_DIRECTORIES "${_zcx_prefix}/include"
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C>:-fexceptions>")

add_executable(zcx::cc IMPORTED)
set_target_properties(zcx::cc PROPERTIES IMPORTED_LOCATION "${_zcx_prefix}/bin/zcx-cc")

unset(_zcx_prefix)

function(_zcx_add_launcher target property)
    get_target_property(driver zcx::cc IMPORTED_LOCATION)
    get_property(launcher TARGET ${target} PROPERTY ${property})
    list(PREPEND launcher "${driver}")
    list(REMOVE_DUPLICATES launcher)
    set_property(TARGET ${target} PROPERTY ${property} ${launcher})
endfunction()

# Only a link through zcx-cc optimises annotated files with the rest.
function(_zcx_add_lto_launchers target)
    get_property(is_optimized TARGET ${target} PROPERTY INTERPROCEDURAL_OPTIMIZATION)
    foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
        string(TOUPPER "INTERPROCEDURAL_OPTIMIZATION_${configuration}" property)
        if(NOT is_optimized)
            get_property(is_optimized TARGET ${target} PROPERTY ${property})
        endif()
    endforeach()
    if(is_optimized)
        _zcx_add_launcher(${target} CXX_LINKER_LAUNCHER)
    endif()
    if(is_optimized AND NOT ZCX_IS_THE_C_COMPILER)
        _zcx_add_launcher(${target} C_LINKER_LAUNCHER)
    endif()
endfunction()

function(zcx_enable)
    # Test for the macro, since zcx-cc may be run through a symbolic link or ccache.
    include(CheckSymbolExists)
    check_symbol_exists(__ZCX__ "" ZCX_IS_THE_C_COMPILER)
    foreach(target IN LISTS ARGN)
        # target_link_libraries would bind the project to one of that command's two signatures.
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES zcx::zcx)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES zcx::zcx)
        if(NOT ZCX_IS_THE_C_COMPILER)
            _zcx_add_launcher(${target} C_COMPILER_LAUNCHER)
        endif()
        # The project may set the property after this call.
        cmake_language(EVAL CODE "cmake_language(DEFER CALL _zcx_add_lto_launchers [[${target}]])")
    endforeach()
endfunction()
