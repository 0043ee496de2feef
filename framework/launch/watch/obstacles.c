#include "launch/watch/obstacles.h"

#include "launch/layer_setup.h"
#include "records/environment.h"
#include "records/inspection.h"
#include "util/error.h"
#include "util/paths.h"

#include <elf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct examined {
    pid_t process;
    const gtally_proc_status *status;
    const gtally_mappings *mappings;
    const gtally_environment *given;
    gtally_environment own; /* as it was at the process's start */
    bool is_profiled;       /* and not only inspected */
    char *prefix;           /* with a '/' at its end */
} examined;

/* Each says whether its obstacle is there, and if so writes the reason. */
typedef bool (*obstacle_check)(const examined *it, gtally_error *reason);

#define FOUND(reason, ...) GTALLY_FAIL(reason, true, __VA_ARGS__)

static bool bypasses_loader(const examined *it, gtally_error *reason)
{
    const gtally_mappings *mappings = it->mappings;
    return (*mappings->records || mappings->has_handover ||
            (!mappings->has_loader && !mappings->has_layer)) &&
           FOUND(reason, "it opened a driver without the Vulkan loader, and so without layers; "
                         "make it use the system's loader");
}

static bool is_privileged(const examined *it, gtally_error *reason)
{
    return it->status->is_privileged &&
           FOUND(reason, "it is set-user-ID or set-group-ID, and so ignores the layer's "
                         "variables; run a copy that is not");
}

static bool lost_variable(const examined *it, gtally_error *reason)
{
    static const char *const needed[] = {GTALLY_ENV_ENABLE, GTALLY_ENV_OUTPUT, GTALLY_ENV_TOOL,
                                         GTALLY_ENV_TOOL_FOLDER};
    for (size_t i = 0; i < GTALLY_COUNT_OF(needed); i++) {
        const char *given = gtally_environment_get(it->given, needed[i]);
        const char *own = gtally_environment_get(&it->own, needed[i]);
        if (given && (!own || strcmp(own, given) != 0))
            return FOUND(reason,
                         "it was started %s %s; pass on the variables that start with GPUTALLY_ "
                         "and VK_, and " GTALLY_DATA_FOLDERS ", or put gputally inside the command "
                         "that sets its environment",
                         own ? "with another" : "without", needed[i]);
    }
    return false;
}

static bool cannot_write(const examined *it, gtally_error *reason)
{
    if (!it->mappings->has_layer)
        return false;
    if (it->status->user != geteuid())
        return FOUND(reason, "it runs as another user, who cannot write our records; run gputally "
                             "as that user");
    return FOUND(reason, "it cannot write our records; set TMPDIR to a folder that has room, and "
                         "that its sandbox shares if it has one");
}

static bool lost_search_path(const examined *it, gtally_error *reason)
{
    const char *name = it->is_profiled ? GTALLY_IMPLICIT_FOLDERS : GTALLY_EXPLICIT_FOLDERS;
    if (!gtally_environment_get(&it->own, name))
        name = GTALLY_DATA_FOLDERS;
    const char *folders = gtally_environment_get(&it->own, name);
    return (!folders || !strstr(folders, it->prefix)) &&
           FOUND(reason,
                 "it was started with %s lacking the layer's folder; add to that "
                 "variable instead of replacing it, or set it before gputally starts",
                 name);
}

static bool is_32_bit(const examined *it, gtally_error *reason)
{
    char start[EI_NIDENT];
    if (gtally_proc_read(gtally_proc_path_of(it->process, "exe").text, start, sizeof start) <=
            EI_CLASS ||
        start[EI_CLASS] != ELFCLASS32 || sizeof(void *) == 4)
        return false;
    if (!it->is_profiled)
        return FOUND(reason, "it is a 32-bit program, and the inspector layer is only for 64-bit "
                             "ones; capture it, and inspect the capture");
    char layer[PATH_MAX];
    snprintf(layer, sizeof layer, "%slib/gputally/32-bit/lib/libVkLayer_gputally.so", it->prefix);
    return access(layer, F_OK) != 0 &&
           FOUND(reason, "it is a 32-bit program, and this gputally was built without its 32-bit "
                         "layer; the manual's installing.md says how to build that");
}

/* For a user who owns nothing on the way. */
static bool is_open_to_all(const char *folder)
{
    char path[PATH_MAX];
    for (const char *end = folder; (end = strchr(end, '/')); end++) {
        struct stat facts;
        snprintf(path, sizeof path, "%.*s/", (int)(end - folder), folder);
        if (stat(path, &facts) == 0 && !(facts.st_mode & S_IXOTH))
            return false;
    }
    return true;
}

static bool cannot_see_prefix(const examined *it, gtally_error *reason)
{
    static const char *const parts[] = {"share/gputally/vulkan", "lib/libVkLayer_gputally.so"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(parts); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "/proc/%d/root%s%s", it->process, it->prefix, parts[i]);
        if (access(path, F_OK) != 0)
            return FOUND(reason, "it is in a sandbox that hides gputally's prefix; share that "
                                 "with it, under the same path");
    }
    return it->status->user != geteuid() && !is_open_to_all(it->prefix) &&
           FOUND(reason, "it runs as another user, who cannot read gputally's prefix; install "
                         "gputally where all can");
}

static bool has_other_cause(const examined *it, gtally_error *reason)
{
    (void)it;
    return FOUND(reason, "its Vulkan loader left the layer out, as when a program changes its own "
                         "environment; VK_LOADER_DEBUG=layer may show why");
}

/* The first that is there is the reason. */
static const obstacle_check checks[] = {bypasses_loader,  is_privileged,  lost_variable,
                                        cannot_write,     is_32_bit,      cannot_see_prefix,
                                        lost_search_path, has_other_cause};

static void read_environment(pid_t process, gtally_environment *environment)
{
    FILE *file = fopen(gtally_proc_path_of(process, "environ").text, "re");
    if (!file)
        return;
    char *entry = NULL;
    for (size_t capacity = 0; getdelim(&entry, &capacity, '\0', file) > 0;)
        gtally_environment_copy(environment, (char *[]){entry, NULL});
    free(entry);
    fclose(file);
}

/* One that is ending seems to lack everything. */
static bool keep_if_alive(pid_t process, const gtally_obstacle *found, gtally_obstacle *obstacle)
{
    gtally_proc_status after;
    const bool lives = gtally_proc_status_read(process, &after) && after.mapped_kib;
    if (lives)
        *obstacle = *found;
    return lives;
}

bool gtally_obstacle_find(pid_t process, const gtally_proc_status *status,
                          const gtally_mappings *mappings, const gtally_environment *given,
                          gtally_obstacle *obstacle)
{
    examined it = {process, status, mappings, given,
                   .is_profiled = gtally_environment_get(given, GTALLY_ENV_ENABLE) != NULL};
    read_environment(process, &it.own);
    gtally_obstacle found = {.is_chosen = it.is_profiled &&
                                          gtally_environment_get(&it.own, GTALLY_ENV_DISABLE)};
    if (gtally_installed_path("", &it.prefix, &found.reason) == GTALLY_OK) {
        for (size_t i = 0; !checks[i](&it, &found.reason); i++)
            continue;
    }
    free(it.prefix);
    gtally_environment_release(&it.own);
    return keep_if_alive(process, &found, obstacle);
}

bool gtally_opencl_obstacle_find(pid_t process, const gtally_environment *given,
                                 gtally_obstacle *obstacle)
{
    gtally_environment own = {0};
    read_environment(process, &own);
    gtally_obstacle found = {.is_chosen = gtally_environment_get(&own, GTALLY_ENV_DISABLE)};
    gtally_explain_opencl_layer(&own, given, &found.reason);
    gtally_environment_release(&own);
    return keep_if_alive(process, &found, obstacle);
}
