# Host programs, built against an installed gputally:
#   cmake -S examples/host -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build-examples
cmake_minimum_required(VERSION 3.25)
project(gputally-host-examples LANGUAGES C)

find_package(gputally 0.1 REQUIRED)
find_package(Vulkan REQUIRED)

add_library(app STATIC app.c)
target_link_libraries(app PUBLIC gputally::gputally Vulkan::Vulkan)

add_executable(session session.c)
target_link_libraries(session PRIVATE app)

add_executable(benchmark benchmark.c)
target_link_libraries(benchmark PRIVATE app)

add_executable(attach attach.c)
target_link_libraries(attach PRIVATE app)

add_executable(frames frames.c)
target_link_libraries(frames PRIVATE app)

# It takes the headers, and not the library.
add_executable(dlopen dlopen.c)
target_link_libraries(dlopen PRIVATE gputally::headers ${CMAKE_DL_LIBS})
