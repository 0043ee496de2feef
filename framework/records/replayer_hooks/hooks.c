/* The interfaces are those of GFXReconstruct's framework/util/callbacks.h, from SDK 1.4.304, and
 * framework/plugin/public/gfxr/replay_event_plugin.h, from SDK 1.4.357. */
#include "records/replayer_hooks/hooks.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

enum { PLUGIN_ABI_VERSION = 1, SUBMIT_BEGINS = 1, SUBMIT_ENDS = 2 };

typedef struct replay_event {
    uint32_t abi_version;
    uint32_t struct_size;
    uint32_t type; /* more follows */
} replay_event;

typedef struct replay_plugin {
    uint32_t abi_version;
    uint32_t struct_size;
    void (*destroy)(struct replay_plugin *plugin);
    int (*on_event)(struct replay_plugin *plugin, const replay_event *event);
} replay_plugin;

static bool hears_of_submits;
static _Thread_local bool is_in_captured_submit;
static _Thread_local unsigned injection_depth;

static void begin_injection(void *user_data)
{
    (void)user_data;
    injection_depth++;
}

/* The module may have been loaded in the middle of one. */
static void end_injection(void *user_data)
{
    (void)user_data;
    injection_depth -= injection_depth > 0;
}

__attribute__((constructor)) static void listen_for_injections(void)
{
    typedef void callback(void *);
    void (*set)(callback *, callback *, void *) =
        (__typeof__(set))dlsym(RTLD_DEFAULT, "SetInjectedCommandCallbacks");
    if (set)
        set(begin_injection, end_injection, NULL);
}

static int on_event(replay_plugin *plugin, const replay_event *event)
{
    (void)plugin;
    if (event->type == SUBMIT_BEGINS || event->type == SUBMIT_ENDS)
        is_in_captured_submit = event->type == SUBMIT_BEGINS;
    return 0;
}

static void destroy(replay_plugin *plugin)
{
    (void)plugin;
}

EXPORTED replay_plugin *gfxrCreateReplayPluginV1(const void *info);

replay_plugin *gfxrCreateReplayPluginV1(const void *info)
{
    (void)info;
    static replay_plugin plugin = {PLUGIN_ABI_VERSION, sizeof plugin, destroy, on_event};
    hears_of_submits = true;
    return &plugin;
}

static bool is_own_command(void)
{
    return injection_depth > 0;
}

/* It does not mark its uploads, nor each submit that replaces addresses. */
static bool is_own_submit(void)
{
    return injection_depth > 0 || (hears_of_submits && !is_in_captured_submit);
}

EXPORTED const gtally_replayer_hooks gtally_replayer_hooks_entry = {is_own_command, is_own_submit};
