/* Includes point one way, so that a folder can be understood without those above it, and nothing
 * of the command runs in the measured program. */
#include "support/shell.h"
#include "support/suite.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What a folder's code is part of. */
enum { COMMAND = 1, LAYERS = 2, SESSIONS = 4, FRAME_PROFILER = 8, PLUGINS = 16 };
enum { VULKAN = LAYERS | SESSIONS | FRAME_PROFILER };

/* A folder may include itself, and those on earlier rows that are part of all that it is. */
static const struct {
    int part_of;
    const char *folders;
} order[] = {
    {COMMAND | VULKAN | PLUGINS, "abi"},
    {PLUGINS, "plugins/*"},
    {COMMAND | VULKAN, "framework/include"},
    {COMMAND | VULKAN, "framework/util"},
    {COMMAND | VULKAN, "framework/@(core|spirv)"},
    {COMMAND | VULKAN, "framework/records"},
    {LAYERS, "framework/in_program"},
    {LAYERS, "framework/event_sink"},
    {VULKAN, "framework/vulkan/registry"},
    {VULKAN, "framework/vulkan/queries"},
    {FRAME_PROFILER, "framework/vulkan/frame_profiler"},
    {SESSIONS, "framework/vulkan/session"},
    {SESSIONS, "framework/vulkan/gpa"},
    {LAYERS, "framework/vulkan/layer_common"},
    {LAYERS, "framework/vulkan/@(profiler_layer|inspector_layer)"},
    {COMMAND, "framework/@(run|print|shader)"},
    {COMMAND, "framework/compare"},
    {COMMAND, "framework/@(launch|report)"},
    {COMMAND, "framework/remote"},
    {COMMAND,
     "framework/@(derive|experiment|inspect|monitor|plugin_check|selftest|sequential|trend)"},
    {COMMAND, "framework/cli"},
};

static const struct {
    const char *folder;
    const char *headers;
} exceptions[] = {
    /* With no command around it, a host program writes its own run file. */
    {"framework/vulkan/frame_profiler", "framework/run/writer.h"},
    {"framework/vulkan/session", "framework/run/saved_records.h"},
    /* The inspector layer's records give commands by their number in the registry. */
    {"framework/inspect", "framework/vulkan/registry/*"},
    /* The compiler program makes a pipeline again with structs that older headers lack. */
    {"framework/shader", "framework/vulkan/registry/heap_mappings.h"},
    /* Its helper program samples known work, as a host program would. */
    {"framework/plugin_check", "framework/vulkan/queries/*"},
    {"framework/plugin_check", "workloads/work_vulkan.h"},
};

typedef struct place {
    char *folder;
    int row; /* -1 if the table lacks it */
} place;

static place place_of(const char *path)
{
    for (const char *end = strchr(path, '/'); end; end = strchr(end + 1, '/')) {
        char *folder = strndup(path, (size_t)(end - path));
        for (int row = 0; row < COUNT_OF(order); row++) {
            if (fnmatch(order[row].folders, folder, FNM_EXTMATCH | FNM_PATHNAME) == 0)
                return (place){folder, row};
        }
        free(folder);
    }
    return (place){NULL, -1};
}

static bool may_include(place from, const char *header)
{
    for (int i = 0; i < COUNT_OF(exceptions); i++) {
        if (strcmp(exceptions[i].folder, from.folder) == 0 &&
            fnmatch(exceptions[i].headers, header, 0) == 0)
            return true;
    }
    const place to = place_of(header);
    if (to.row < 0)
        return false;
    return strcmp(from.folder, to.folder) == 0 ||
           (to.row < from.row && !(order[from.row].part_of & ~order[to.row].part_of));
}

/* Its path from `root`, if `folder` has it. */
static char *find_in(const char *root, const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    char *found = realpath(path, NULL);
    return found && strncmp(found, root, strlen(root)) == 0 ? found + strlen(root) + 1 : NULL;
}

/* NULL for a header of the system's, or one that the build generates. */
static char *find_header(const char *root, const char *source, const char *name)
{
    static const char *const search_path[] = {"abi", "framework/include", "framework", "tests",
                                              "."};
    char *found = NULL;
    for (char *folder = strdup(source); !found && strcmp(folder, ".") != 0;)
        found = find_in(root, folder = dirname(folder), name);
    for (int i = 0; !found && i < COUNT_OF(search_path); i++)
        found = find_in(root, search_path[i], name);
    return found;
}

static void check_source(const char *root, const char *source, FILE *faults)
{
    const place from = place_of(source);
    if (from.row < 0) {
        fprintf(faults, "%s is in no folder of the table\n", source);
        return;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, source);
    for (char *rest = test_read_file(path), *line; (line = strsep(&rest, "\n"));) {
        char name[256];
        if (sscanf(line, " # include %*[\"<]%255[^\">]", name) != 1)
            continue;
        const char *header = find_header(root, source, name);
        if (header && !may_include(from, header))
            fprintf(faults, "%s includes %s\n", source, header);
    }
}

/* A line for each. */
static char *find_faults(const char *tree)
{
    char *root = realpath(tree, NULL);
    char *sources =
        test_run_ok("cd '%s' && find abi framework plugins -name '*.[ch]' -o -name '*.def'", root)
            .out;
    ck_assert_str_ne(sources, "");
    char *text;
    size_t length;
    FILE *faults = open_memstream(&text, &length);
    for (const char *source; *(source = strsep(&sources, "\n"));)
        check_source(root, source, faults);
    fclose(faults);
    return text;
}

START_TEST(includes_follow_the_order)
{
    const char *faults = find_faults(TEST_SOURCE_DIR);
    ck_assert_msg(!*faults, "against the order in " __FILE__ ":\n%.3000s", faults);
}

static const struct {
    const char *source, *include, *header;
} planted[] = {
    {"framework/core/a.c", "\"run/b.h\"", "framework/run/b.h"},
    {"framework/core/plan/a.c", "\"../../run/b.h\"", "framework/run/b.h"},
    {"framework/print/a.c", "\"run/b.h\"", "framework/run/b.h"},
    {"framework/cli/a.c", "\"vulkan/registry/b.h\"", "framework/vulkan/registry/b.h"},
    {"framework/cli/a.c", "\"support/b.h\"", "tests/support/b.h"},
    {"framework/inspect/a.c", "\"vulkan/queries/b.h\"", "framework/vulkan/queries/b.h"},
    {"framework/cli/a.c", "\"workloads/b.h\"", "workloads/b.h"},
    {"framework/vulkan/session/a.c", "\"vulkan/gpa/b.h\"", "framework/vulkan/gpa/b.h"},
    {"framework/vulkan/profiler_layer/a.c", "\"../session/b.h\"", "framework/vulkan/session/b.h"},
    {"framework/vulkan/profiler_layer/a.c", "\"../inspector_layer/b.h\"",
     "framework/vulkan/inspector_layer/b.h"},
    {"framework/vulkan/frame_profiler/a.c", "\"run/run.h\"", "framework/run/run.h"},
    {"framework/include/gputally/a.h", "\"util/b.h\"", "framework/util/b.h"},
    {"abi/gputally/abi/a.h", "<gputally/b.h>", "framework/include/gputally/b.h"},
    {"plugins/amd/a.c", "<gputally/b.h>", "framework/include/gputally/b.h"},
    {"plugins/amd/a.c", "\"nvidia/b.h\"", "plugins/nvidia/b.h"},
};

START_TEST(a_planted_include_is_found)
{
    test_run_ok("mkdir abi framework plugins && install -D /dev/null %s && install -D /dev/null %s",
                planted[_i].source, planted[_i].header);
    ck_assert_str_eq(find_faults("."), "");
    test_run_ok("echo '#include %s' >%s", planted[_i].include, planted[_i].source);
    char expected[256];
    snprintf(expected, sizeof expected, "%s includes %s\n", planted[_i].source, planted[_i].header);
    ck_assert_str_eq(find_faults("."), expected);
}

START_TEST(a_folder_that_the_table_lacks_is_found)
{
    test_run_ok("mkdir abi plugins && install -D /dev/null framework/vulkan/new/a.c");
    ck_assert_str_eq(find_faults("."), "framework/vulkan/new/a.c is in no folder of the table\n");
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("structure-includes");
    TCase *tests = test_add_case(suite, "includes");
    tcase_add_test(tests, includes_follow_the_order);
    tcase_add_loop_test(tests, a_planted_include_is_found, 0, COUNT_OF(planted));
    tcase_add_test(tests, a_folder_that_the_table_lacks_is_found);
    return suite;
}
