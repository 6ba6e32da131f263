cmake_minimum_required(VERSION 3.21)
project(pot_on_crate LANGUAGES C CXX)

find_package(sdf 0.1 REQUIRED)

add_executable(pot_on_crate_c pot_on_crate.c)
target_link_libraries(pot_on_crate_c PRIVATE sdf::static)

add_executable(pot_on_crate_cpp pot_on_crate.cpp)
target_link_libraries(pot_on_crate_cpp PRIVATE sdf::shared)
target_compile_features(pot_on_crate_cpp PRIVATE cxx_std_11)
