gtally_add_plugin(spirv SOURCES plugin.c)
