#include "core/stream/stream_calls.h"

#include "util/error.h"

#include <stdlib.h>

gtally_status gtally_stream_calls_create(const gtally_binding *binding,
                                         const gtally_sampler_pass *pass, uint32_t room,
                                         gtally_stream_calls **calls, gtally_error *error)
{
    *calls = NULL;
    const gtally_ext_stream *extension = binding->plugin->extension(GTALLY_EXT_STREAM);
    if (!extension)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the plugin lists the sampler but cannot stream; tell its author");
    gtally_stream_calls *made = malloc(sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    *made = (gtally_stream_calls){.binding = binding,
                                  .extension = extension,
                                  .pass = *pass,
                                  .config = {sizeof made->config, .pass = &made->pass},
                                  .capacity = room};
    gtally_arena *arena = &made->arena;
    gtally_raw *raws = gtally_arena_copy(arena, pass->raws, pass->raw_count, sizeof *raws);
    for (uint32_t i = 0; raws && i < pass->raw_count; i++)
        if (raws[i].event_name)
            raws[i].event_name = gtally_arena_text(arena, raws[i].event_name);
    made->pass.raws = raws;
    made->intervals = GTALLY_ARENA_NEW(arena, gtally_interval, room);
    made->values = GTALLY_ARENA_NEW(arena, double, (size_t)room * pass->raw_count);
    const gtally_status status =
        arena->failed ? GTALLY_FAIL_MEMORY(error) : gtally_call_thread_create(&made->thread, error);
    if (status == GTALLY_OK)
        *calls = made;
    else
        gtally_stream_calls_destroy(made);
    return status;
}

void gtally_stream_calls_destroy(gtally_stream_calls *calls)
{
    if (!calls)
        return;
    gtally_call_thread_destroy(calls->thread);
    gtally_arena_release(&calls->arena);
    free(calls);
}

void gtally_call_open(void *user_data)
{
    gtally_stream_calls *calls = user_data;
    const gtally_ext_stream *extension = calls->extension;
    gtally_source *source = calls->binding->source;
    const gtally_ext_stream_frame *by_frame =
        calls->only_frame ? calls->binding->plugin->extension(GTALLY_EXT_STREAM_FRAME) : NULL;
    calls->status = by_frame ? by_frame->open(source, &calls->config, calls->only_frame,
                                              &calls->open, &calls->said)
                             : extension->open(source, &calls->config, &calls->open, &calls->said);
    if (calls->status != GTALLY_OK)
        return;
    calls->interval_ns = extension->interval_ns ? extension->interval_ns(calls->open) : 0;
    calls->environment = extension->environment ? extension->environment(calls->open) : NULL;
}

void gtally_call_start(void *user_data)
{
    gtally_stream_calls *calls = user_data;
    calls->status = calls->extension->start(calls->open, &calls->said);
}

void gtally_call_drain(void *user_data)
{
    gtally_stream_calls *calls = user_data;
    calls->status = calls->extension->drain(calls->open, calls->capacity, calls->intervals,
                                            calls->values, &calls->written, &calls->said);
}

void gtally_call_stop(void *user_data)
{
    gtally_stream_calls *calls = user_data;
    calls->status = calls->extension->stop(calls->open, &calls->said);
}

void gtally_call_close(void *user_data)
{
    gtally_stream_calls *calls = user_data;
    calls->extension->close(calls->open);
    calls->status = GTALLY_OK;
}
