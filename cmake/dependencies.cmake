find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
find_program(GLSLANG glslangValidator REQUIRED)

find_path(VULKAN_INCLUDE_DIR vulkan/vk_layer.h REQUIRED)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Code that runs inside other people's programs links these privately: inih keeps its settings in
# globals, and jansson shares symbol names with json-c.
find_library(INIH_ARCHIVE libinih.a REQUIRED)
find_library(JANSSON_ARCHIVE libjansson.a REQUIRED)

find_library(ZLIB_ARCHIVE libz.a REQUIRED)

find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)
find_library(SPIRV_TOOLS_ARCHIVE libSPIRV-Tools.a REQUIRED)
