# The tarball must start where the command's shared libraries are not installed, so it carries
# copies, which the command finds by its run path. They are not linked in, since some are under the
# LGPL. The .deb has no copies, and depends on Debian's.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()
set(prefix ${CPACK_TEMPORARY_DIRECTORY})
set(notices ${prefix}/share/doc/gputally/linked)

# The C library and the compiler's own must be the machine's, as its drivers are built for them.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${prefix}/bin/gputally RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|pthread|rt|resolv|gcc_s|stdc\\+\\+|[a-z]+san)\\.so")

file(MAKE_DIRECTORY ${prefix}/lib/gputally/libraries ${notices})
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${prefix}/lib/gputally/libraries/${name})

  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(WARNING "Found no notice for ${name}. Add one before you pass the tarball on.")
    continue()
  endif()
  file(COPY_FILE /usr/share/doc/${package}/copyright ${notices}/${package})
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package} \${source:Version}"
    ${package} OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  file(APPEND ${notices}/SOURCES "${name} is built from the source package ${source}\n")
endforeach()

# Debian's notices refer to these for the licences' text.
if(EXISTS /usr/share/common-licenses)
  file(COPY /usr/share/common-licenses DESTINATION ${notices})
endif()
