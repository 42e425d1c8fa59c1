cmake_minimum_required(VERSION 3.24)
project(Consumer LANGUAGES C CXX)

find_package(Kinema 0.1 REQUIRED)
add_executable(pipeline pipeline.cpp)
target_link_libraries(pipeline PRIVATE Kinema::Filters)
