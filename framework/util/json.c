#include "util/json.h"

#include "util/error.h"
#include "util/utf8.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

static _Thread_local enum { UNWATCHED, WATCHED, FAILED } allocations;

/* After one failure the rest fail too, so that jansson does not work on with damaged text. */
static void *allocate(size_t bytes)
{
    void *block = allocations == FAILED ? NULL : malloc(bytes);
    if (!block && allocations == WATCHED)
        allocations = FAILED;
    return block;
}

/* Our jansson is private, so this reaches no program's own. */
static void install_allocator(void)
{
    json_set_alloc_funcs(allocate, free);
}

gtally_status gtally_json_parse(const char *text, size_t length, json_t **root, gtally_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_allocator);
    json_error_t syntax;
    allocations = WATCHED;
    *root = json_loadb(text, length, JSON_REJECT_DUPLICATES, &syntax);
    const bool had_memory = allocations != FAILED;
    allocations = UNWATCHED;
    if (had_memory)
        return *root ? GTALLY_OK : GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s", syntax.text);
    json_decref(*root);
    *root = NULL;
    return GTALLY_FAIL_MEMORY(error);
}

json_t *gtally_json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *repaired = gtally_utf8_repair(text);
    string = repaired ? json_string(repaired) : NULL;
    free(repaired);
    return string;
}
