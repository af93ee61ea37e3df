# Configure checks, of which some pass and some fail. The results go to results.h.
cmake_minimum_required(VERSION 4.4)
project(probes C)

include(CheckCCompilerFlag)
include(CheckFunctionExists)
include(CheckIncludeFile)
include(CheckTypeSize)

check_c_compiler_flag(-Wshadow HAVE_WSHADOW)
check_c_compiler_flag(-Wno-such-option HAVE_WNO_SUCH_OPTION)
check_include_file(no_such_header.h HAVE_NO_SUCH_HEADER_H)
check_function_exists(qsort HAVE_QSORT)
check_function_exists(no_such_function HAVE_NO_SUCH_FUNCTION)
check_type_size(long SIZEOF_LONG BUILTIN_TYPES_ONLY)

foreach(name CMAKE_C_COMPILER_ID CMAKE_C_COMPILER_VERSION CMAKE_C_COMPILER_ABI
        CMAKE_C_STANDARD_COMPUTED_DEFAULT CMAKE_LIBRARY_ARCHITECTURE HAVE_WSHADOW HAVE_WNO_SUCH_OPTION
        HAVE_NO_SUCH_HEADER_H HAVE_QSORT HAVE_NO_SUCH_FUNCTION SIZEOF_LONG)
    file(APPEND "${CMAKE_BINARY_DIR}/results.h" "#define ${name} ${${name}}\n")
endforeach()
