/* bench-thread-traces [FILE...]: how fast one core decodes thread traces, by CPU time, beside a
 * plain loop that hashes the same bytes. It makes traces whose tokens come in a random order, which
 * is the worst for a CPU. Each FILE is one shader engine's trace; they are timed together. */
#include "common/sqtt/timeline.h"
#include "simulated/traits/amd/sqtt_writing.h"

#include <err.h>
#include <gputally/abi/helpers.h>
#include <string.h>
#include <sys/stat.h>

enum { ROUNDS = 11, TRACE_BYTES = 16 << 20, PLACES = 512 };

typedef struct trace {
    uint8_t *bytes;
    size_t length;
    const sqtt_format *format;
} trace;

static sqtt_format formats[2];
static volatile uint64_t sink;

/* So many of each 100 tokens are instructions, and the rest start or end a wave. */
static trace make_trace(const sqtt_format *format, int instructions)
{
    bool is_running[PLACES] = {0};
    unsigned seed = 1;
    sqtt_writer writer = sqtt_begin(format->version->version);
    while (writer.nibbles / 2 < TRACE_BYTES) {
        static const uint32_t kinds[][2] = {
            {0x0b, 12}, {0x12, 20}, {0x1e, 8}, {0x1d, 12}, {0x34, 24}};
        const uint32_t *kind = kinds[rand_r(&seed) % GTALLY_COUNT_OF(kinds)];
        const uint32_t place = (uint32_t)rand_r(&seed) % PLACES;
        if (rand_r(&seed) % 100 < instructions)
            sqtt_put(&writer, kind[0], kind[1]);
        else
            sqtt_put_wave(&writer, (uint32_t)rand_r(&seed) % 8, place, is_running[place] ^= true);
    }
    for (uint32_t place = 0; place < PLACES; place++) {
        if (is_running[place])
            sqtt_put_wave(&writer, 1, place, false);
    }
    const size_t length = sqtt_end(&writer);
    return (trace){writer.bytes, length, format};
}

static trace read_trace(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rbe");
    if (!file || fstat(fileno(file), &status) != 0)
        err(EXIT_FAILURE, "%s", path);
    trace whole = {calloc(1, (size_t)status.st_size + 2), (size_t)status.st_size, formats};
    if (!whole.bytes || fread(whole.bytes, 1, whole.length, file) != whole.length)
        err(EXIT_FAILURE, "%s", path);
    fclose(file);
    whole.format += !sqtt_is_header(formats, whole.bytes[0] | whole.bytes[1] << 8);
    return whole;
}

static void decode(const trace *one)
{
    static sqtt_timeline timeline;
    sqtt_timeline_begin(&timeline, one->format,
                        (sqtt_params){.is_marked = one->length < TRACE_BYTES});
    sqtt_timeline_add_engine(&timeline, one->bytes, one->length);
    sqtt_timeline_finish(&timeline, 0);
    if (timeline.has_gap)
        errx(EXIT_FAILURE, "a trace has a gap, so not all of it would be timed");
    for (sqtt_interval interval; sqtt_timeline_next(&timeline, &interval);)
        sink += interval.wave_clocks;
}

/* FNV-1a, whose steps depend on each other as a decoder's do. */
static void hash(const trace *one)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < one->length; i++)
        sum = (sum ^ one->bytes[i]) * UINT64_C(0x100000001b3);
    sink += sum;
}

static double megabytes_per_second(void (*work)(const trace *), const trace *traces, size_t count)
{
    size_t bytes = 0;
    const uint64_t start_ns = gtally_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    for (size_t i = 0; bytes < TRACE_BYTES; bytes += traces[i++ % count].length)
        work(&traces[i % count]);
    return (double)bytes * 1e3 / (double)(gtally_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Frees the traces' bytes. */
static void report(const char *generation, const char *name, const trace *traces, size_t count)
{
    double decoding[ROUNDS];
    double hashing[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        decoding[i] = megabytes_per_second(decode, traces, count);
        hashing[i] = megabytes_per_second(hash, traces, count);
    }
    qsort(decoding, ROUNDS, sizeof *decoding, compare);
    qsort(hashing, ROUNDS, sizeof *hashing, compare);
    printf("%-6s %-20s %6.0f MB/s, %.1f times the hash's time\n", generation, name,
           decoding[ROUNDS / 2], hashing[ROUNDS / 2] / decoding[ROUNDS / 2]);
    for (size_t i = 0; i < count; i++)
        free(traces[i].bytes);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int instructions;
    } mixes[] = {{"waves alone", 0}, {"half instructions", 50}, {"mostly instructions", 95}};
    sqtt_format_load("gfx11", &formats[0]);
    sqtt_format_load("gfx12", &formats[1]);
    for (const sqtt_format *format = formats; format < formats + GTALLY_COUNT_OF(formats);
         format++) {
        for (size_t i = 0; i < GTALLY_COUNT_OF(mixes); i++) {
            const trace made = make_trace(format, mixes[i].instructions);
            report(format->version->generation, mixes[i].name, &made, 1);
        }
    }
    trace *files = calloc((size_t)argc, sizeof *files);
    for (int i = 1; files && i < argc; i++)
        files[i - 1] = read_trace(argv[i]);
    if (files && argc > 1)
        report("", "the files", files, (size_t)argc - 1);
    free(files);
    return EXIT_SUCCESS;
}
