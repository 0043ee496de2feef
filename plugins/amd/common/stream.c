/* Passes the stream extension's calls on to the sampler's kind. All kinds deliver files. */
#include "common/sampling.h"
#include "common/source.h"

#include <gputally/abi/helpers.h>

/* `frame` is 0 if all of the work needs values. */
static gtally_status open_for_frame(gtally_source *source, const gtally_stream_config *config,
                                    uint64_t frame, gtally_stream_sampler **stream,
                                    gtally_error *error)
{
    const amd_sampler_kind *kind = source->sampler_kinds[config->pass->sampler];
    if (!kind->stream)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the sampler %s is not a stream",
                           source->samplers[config->pass->sampler].name);
    const gtally_status status =
        frame && kind->stream_frame ? kind->stream_frame->open(source, config, frame, stream, error)
                                    : kind->stream->open(source, config, stream, error);
    if (status == GTALLY_OK)
        (*stream)->functions = kind->stream;
    return status;
}

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    return open_for_frame(source, config, 0, stream, error);
}

static void close_stream(gtally_stream_sampler *stream)
{
    stream->functions->close(stream);
}

static const char *const *environment(gtally_stream_sampler *stream)
{
    return stream->functions->environment(stream);
}

static gtally_status start(gtally_stream_sampler *stream, gtally_error *error)
{
    (void)stream, (void)error;
    return GTALLY_OK;
}

static gtally_status stop(gtally_stream_sampler *stream, gtally_error *error)
{
    return stream->functions->stop ? stream->functions->stop(stream, error) : GTALLY_OK;
}

static gtally_status drain(gtally_stream_sampler *stream, uint32_t capacity,
                           gtally_interval *intervals, double *values, uint32_t *written,
                           gtally_error *error)
{
    return stream->functions->drain(stream, capacity, intervals, values, written, error);
}

const gtally_ext_stream amd_stream_extension = {
    .struct_size = sizeof amd_stream_extension,
    .open = open_stream,
    .close = close_stream,
    .environment = environment,
    .start = start,
    .stop = stop,
    .drain = drain,
};

const gtally_ext_stream_frame amd_stream_frame_extension = {sizeof amd_stream_frame_extension,
                                                            open_for_frame};
