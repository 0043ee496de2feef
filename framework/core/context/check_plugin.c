#include "core/context/checks.h"
#include "util/array.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/events.h>
#include <gputally/abi/experiments.h>
#include <gputally/abi/power.h>
#include <gputally/abi/processes.h>
#include <gputally/abi/range.h>
#include <gputally/abi/shader.h>
#include <gputally/abi/stream.h>
#include <gputally/abi/trace.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#define REBUILD "rebuild it against this version's headers, or tell its author"

/* The dynamic loader maps segments without looking at the file's size, and the process would die
 * of SIGBUS. Every other fault is left for the loader to name. */
static bool is_cut_short(int file, uint64_t file_bytes)
{
    ElfW(Ehdr) header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        const off_t offset = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) != sizeof segment ||
            segment.p_offset > file_bytes || segment.p_filesz > file_bytes - segment.p_offset)
            return true;
    }
    return false;
}

gtally_status gtally_check_plugin_file(const char *path, gtally_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot be read (%s); repair or remove it",
                           strerror(errno));
    gtally_status status = GTALLY_OK;
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode))
        status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "is not a regular file; remove it");
    else if (is_cut_short(file, (uint64_t)facts.st_size))
        status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "is cut short; install it again");
    close(file);
    return status;
}

gtally_status gtally_check_plugin_entry(const gtally_plugin *plugin, gtally_error *error)
{
    const bool has_version = plugin->struct_size >= offsetof(gtally_plugin, name);
    if (has_version && plugin->abi_version > GTALLY_ABI_VERSION)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "is made for plugin ABI %u, newer than this gputally's %d; upgrade "
                           "gputally, or use an older build of the plugin",
                           plugin->abi_version, GTALLY_ABI_VERSION);
    if (plugin->struct_size < sizeof *plugin)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "has an entry with a struct_size of %u, not %zu; " REBUILD,
                           plugin->struct_size, sizeof *plugin);
    if (plugin->abi_version == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "does not set abi_version; " REBUILD);
    if (!plugin->name || !plugin->name[0] ||
        plugin->name[strspn(plugin->name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "needs a name of lower-case letters, digits and '-'; tell its author");
    const char *absent = !plugin->version     ? "version"
                         : !plugin->create    ? "create"
                         : !plugin->destroy   ? "destroy"
                         : !plugin->extension ? "extension"
                                              : NULL;
    if (absent)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "lacks the required '%s' in its entry; tell its author", absent);
    return GTALLY_OK;
}

typedef void (*any_function)(void);

typedef struct required_callback {
    const char *extension;
    size_t table_bytes;
    const char *name;
    size_t offset;
} required_callback;

#define REQUIRED(id, type, field) \
    { \
        id, sizeof(type), #field, offsetof(type, field) \
    }

static const required_callback required_callbacks[] = {
    REQUIRED(GTALLY_EXT_ADAPTERS, gtally_ext_adapters, attach),
    REQUIRED(GTALLY_EXT_ADAPTERS, gtally_ext_adapters, detach),
    REQUIRED(GTALLY_EXT_ADAPTERS, gtally_ext_adapters, describe),
    REQUIRED(GTALLY_EXT_COUNTERS, gtally_ext_counters, table),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, describe),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, open),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, close),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, queue_support),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, create_pool),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, destroy_pool),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, cmd_begin),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, cmd_end),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, read),
    REQUIRED(GTALLY_EXT_RANGE, gtally_ext_range, decode),
    REQUIRED(GTALLY_EXT_RANGE_BEGIN, gtally_ext_range_begin, cmd_begin),
    REQUIRED(GTALLY_EXT_PROCESSES, gtally_ext_processes, open),
    REQUIRED(GTALLY_EXT_PROCESSES, gtally_ext_processes, close),
    REQUIRED(GTALLY_EXT_PROCESSES, gtally_ext_processes, read),
    REQUIRED(GTALLY_EXT_STREAM_FRAME, gtally_ext_stream_frame, open),
    REQUIRED(GTALLY_EXT_STREAM, gtally_ext_stream, open),
    REQUIRED(GTALLY_EXT_STREAM, gtally_ext_stream, close),
    REQUIRED(GTALLY_EXT_STREAM, gtally_ext_stream, start),
    REQUIRED(GTALLY_EXT_STREAM, gtally_ext_stream, stop),
    REQUIRED(GTALLY_EXT_STREAM, gtally_ext_stream, drain),
    REQUIRED(GTALLY_EXT_SHADER, gtally_ext_shader, open),
    REQUIRED(GTALLY_EXT_SHADER, gtally_ext_shader, close),
    REQUIRED(GTALLY_EXT_SHADER, gtally_ext_shader, describe),
    REQUIRED(GTALLY_EXT_EXPERIMENTS, gtally_ext_experiments, experiment),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, offers),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, fits),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, open),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, close),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, cmd_begin),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, cmd_end),
    REQUIRED(GTALLY_EXT_TRACE, gtally_ext_trace, read),
    REQUIRED(GTALLY_EXT_POWER, gtally_ext_power, state),
    REQUIRED(GTALLY_EXT_POWER, gtally_ext_power, hold),
    REQUIRED(GTALLY_EXT_POWER, gtally_ext_power, release),
};

static gtally_status check_callback(const gtally_plugin *plugin, const required_callback *required,
                                    gtally_error *error)
{
    const void *table = plugin->extension(required->extension);
    if (!table)
        return GTALLY_OK;
    const uint32_t table_bytes = *(const uint32_t *)table;
    if (table_bytes < required->table_bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "has %s with a struct_size of %u, not %zu; " REBUILD,
                           required->extension, table_bytes, required->table_bytes);
    any_function function = NULL;
    memcpy(&function, (const char *)table + required->offset, sizeof function);
    if (!function)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "lacks the required '%s' in %s; tell its author", required->name,
                           required->extension);
    return GTALLY_OK;
}

static bool is_variable_name(const char *name)
{
    return name && *name && !(*name >= '0' && *name <= '9') &&
           !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")];
}

static gtally_status check_events(const gtally_ext_events *events, gtally_error *error)
{
    if (events->struct_size < sizeof *events)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "has " GTALLY_EXT_EVENTS " with a struct_size of %u, not %zu; " REBUILD,
                           events->struct_size, sizeof *events);
    if (!events->api || !*events->api)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "lacks the required 'api' in " GTALLY_EXT_EVENTS "; tell its author");
    for (uint32_t i = 0; i < events->variable_count; i++) {
        if (!events->variables || !is_variable_name(events->variables[i].name))
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                               "needs a name of letters, digits and '_' for variable %u "
                               "of " GTALLY_EXT_EVENTS "; tell its author",
                               i);
    }
    return GTALLY_OK;
}

gtally_status gtally_check_plugin_extensions(const gtally_plugin *plugin, gtally_error *error)
{
    const gtally_ext_adapters *adapters = plugin->extension(GTALLY_EXT_ADAPTERS);
    if (!adapters)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "lacks the required extension " GTALLY_EXT_ADAPTERS "; " REBUILD);
    for (size_t i = 0; i < GTALLY_COUNT_OF(required_callbacks); i++) {
        const gtally_status status = check_callback(plugin, &required_callbacks[i], error);
        if (status != GTALLY_OK)
            return status;
    }
    if (!adapters->target != !adapters->attach_target)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "has only one of 'target' and 'attach_target'; tell its author");
    const gtally_ext_events *events = plugin->extension(GTALLY_EXT_EVENTS);
    return events ? check_events(events, error) : GTALLY_OK;
}
