# Installs the libraries that Cargo built, with their headers and their CMake and pkg-config files.
cmake_minimum_required(VERSION 3.21)

file(STRINGS include/sdf.h version REGEX "^#define SDF_VERSION ")
string(REGEX MATCH "[0-9]+" version "${version}")
math(EXPR major "${version} / 1000000")
math(EXPR minor "${version} / 1000 % 1000")
math(EXPR patch "${version} % 1000")
project(sdf VERSION ${major}.${minor}.${patch} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(SDF_TARGET "" CACHE STRING "What Cargo was given as --target, if anything")
set(SDF_BUILT "" CACHE PATH "Where Cargo put the libraries, if not in its usual place")
if(NOT SDF_BUILT)
  # Those in target/release are for this machine.
  if(CMAKE_CROSSCOMPILING AND NOT SDF_TARGET)
    message(FATAL_ERROR "This build is for another platform. Set SDF_TARGET to Cargo's --target, or set SDF_BUILT.")
  endif()
  cmake_path(SET SDF_BUILT NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../target/${SDF_TARGET}/release")
endif()

set(static ${CMAKE_STATIC_LIBRARY_PREFIX}sdf_ffi${CMAKE_STATIC_LIBRARY_SUFFIX})
set(shared ${CMAKE_SHARED_LIBRARY_PREFIX}sdf_ffi${CMAKE_SHARED_LIBRARY_SUFFIX})
set(shared_folder ${CMAKE_INSTALL_LIBDIR})
# What Rust's standard library needs when it is linked statically.
set(system pthread dl m)
if(WIN32)
  set(shared sdf_ffi.dll)
  set(shared_folder ${CMAKE_INSTALL_BINDIR})
  set(import ${CMAKE_STATIC_LIBRARY_PREFIX}sdf_ffi.dll${CMAKE_STATIC_LIBRARY_SUFFIX})
  set(system bcrypt dbghelp ntdll userenv ws2_32)
  install(FILES "${SDF_BUILT}/${import}" TYPE LIB)
elseif(ANDROID)
  set(system dl m)
elseif(APPLE)
  # The library calls itself @rpath/libsdf_ffi.dylib, and a program has no such path unless it is given one.
  set(search_path " -Wl,-rpath,\${libdir}")
endif()
if(NOT EXISTS "${SDF_BUILT}/${static}")
  message(FATAL_ERROR "There is no ${SDF_BUILT}/${static}. Run `cargo build --release -p sdf-ffi`, or set SDF_BUILT.")
endif()

# Both files find the rest from where they are, so the installed folder can be moved.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sdf)
configure_package_config_file(cmake/sdf-config.cmake.in sdf-config.cmake
  INSTALL_DESTINATION ${config_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
write_basic_package_version_file(sdf-config-version.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH includes_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN system " -l" system_flags)
configure_file(cmake/sdf.pc.in sdf.pc @ONLY)

install(FILES include/sdf.h include/sdf.hpp TYPE INCLUDE)
install(FILES "${SDF_BUILT}/${static}" TYPE LIB)
install(PROGRAMS "${SDF_BUILT}/${shared}" DESTINATION ${shared_folder})
install(FILES "${PROJECT_BINARY_DIR}/sdf-config.cmake" "${PROJECT_BINARY_DIR}/sdf-config-version.cmake"
  DESTINATION ${config_folder})
install(FILES "${PROJECT_BINARY_DIR}/sdf.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
