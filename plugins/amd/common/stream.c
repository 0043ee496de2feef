/* Passes the stream extension's calls on to the sampler's kind. All kinds deliver files. */
#include "common/sampling.h"
#include "common/source.h"

#include <gputally/abi/helpers.h>

static gtally_status open_stream(gtally_source *source, const gtally_stream_config *config,
                                 gtally_stream_sampler **stream, gtally_error *error)
{
    const gtally_ext_stream *functions = source->sampler_kinds[config->pass->sampler]->stream;
    if (!functions)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "the sampler %s is not a stream",
                           source->samplers[config->pass->sampler].name);
    const gtally_status status = functions->open(source, config, stream, error);
    if (status == GTALLY_OK)
        (*stream)->functions = functions;
    return status;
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
