/* A client of the drop-in that shares no header with it: it loads the library, and calls it by the
 * slots and numbers that AMD publishes. A failure here fails the test. */
#ifndef TESTS_GPA_CLIENT_H
#define TESTS_GPA_CLIENT_H

#include "amd/reference.h"
#include "workloads/work_vulkan.h"

enum { PRIMARY = 1, SECONDARY = 2, MOST_SLOTS = 72 };

/* It has no prototype on purpose: the client must not take the drop-in's word for a signature. */
#if __clang_major__ >= 15
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#endif
typedef int (*client_function)();

typedef struct client_table {
    uint32_t major;
    uint32_t minor;
    client_function slots[MOST_SLOTS + 1];
} client_table;

typedef struct client_state {
    const char *folder; /* to load it from; NULL: where it was built */
    void *library;
    client_table table;
    work_vk *vk;
    void *context;
    void *session;
    unsigned log_count;
    char last_log[2048];
} client_state;

extern client_state client;

/* The names in each version's table, without "Gpa", ending with NULL. */
const char *const *client_slot_names(uint32_t major);

/* The folder that holds the drop-in. */
const char *client_library_folder(void);

/* Gets the whole table of version 3 or 4, and listens to the log. */
void client_load(uint32_t major);

/* Calls through that table. Arguments are not converted: a size must be a size_t. */
client_function client_find(const char *name);
#define GPA(name, ...) client_find(#name)(__VA_ARGS__)
#define GPA_OK(name, ...) client_require(GPA(name, __VA_ARGS__), #name)
void client_require(int status, const char *name);

/* Makes `client.vk` on the simulated AMD driver, with the extension enabled. */
void client_create_amd_device(void);

/* A sample with n vertices or workgroups will read the raw values of the nth of these rows. */
void client_use_vectors(const json_t *const *vectors, size_t count);

/* Gives the status of opening `client.context` on `client.vk`. */
int client_open_context(uint32_t flags);

/* Loads, initializes, and makes the context and `client.session`. */
void client_start(uint32_t major, uint32_t flags);

/* What counters are asked of, in this version. */
void *client_owner(void);
uint32_t client_counter_count(void);
const char *client_counter_name(uint32_t index);
const char *client_counter_uuid(uint32_t index); /* as text */
uint32_t client_pass_count(void);

typedef struct client_list {
    VkCommandBuffer commands;
    void *id;
} client_list;

client_list client_begin_list(uint32_t pass, uint32_t type);
void client_end_list(client_list list); /* and its command buffer */
void client_run_list(client_list list); /* ends, submits and waits */

/* The first enabled counter of a sample. */
double client_result(uint32_t id);

#endif
