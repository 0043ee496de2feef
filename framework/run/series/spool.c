#include "run/series/spool.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t row_bytes(const gtally_spool *spool)
{
    return sizeof(gtally_spooled_row) + spool->sampler.column_count * sizeof(double);
}

gtally_status gtally_spool_open(gtally_spool *spool, const char *folder, const gtally_plan *plan,
                                uint32_t pass, const gtally_series *series, gtally_error *error)
{
    const uint32_t columns = series->sampler->column_count;
    *spool = (gtally_spool){
        .plan = plan,
        .pass = pass,
        .sampler = *series->sampler,
        .sampler_index = (uint32_t)(series->sampler - gtally_plan_pass(plan, pass)->samplers),
        .event_flags = calloc(columns, sizeof *spool->event_flags),
        .interval_ns = series->interval_ns,
        .absence = GTALLY_MISSING_NOT_SAMPLED,
    };
    if (!spool->event_flags)
        return GTALLY_FAIL_MEMORY(error);
    memcpy(spool->event_flags, series->event_flags, columns * sizeof *spool->event_flags);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/series-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot write in %s: %s; set TMPDIR to a folder with room", folder,
                           strerror(errno));
    unlink(path);
    spool->file = fdopen(descriptor, "w+");
    if (spool->file)
        return GTALLY_OK;
    close(descriptor);
    return GTALLY_FAIL_MEMORY(error);
}

void gtally_spool_close(gtally_spool *spool)
{
    if (spool->rows)
        munmap((void *)spool->rows, spool->row_count * row_bytes(spool));
    if (spool->file)
        fclose(spool->file);
    free(spool->event_flags);
    *spool = (gtally_spool){0};
}

void gtally_spool_add(gtally_spool *spool, const gtally_stream_row *row)
{
    const gtally_interval *interval = &row->interval;
    if (spool->write_errno || interval->end_ns <= interval->start_ns ||
        interval->end_ns > INT64_MAX)
        return;
    const gtally_spooled_row head = {interval->start_ns, interval->end_ns, interval->quality};
    if (fwrite(&head, sizeof head, 1, spool->file) == 1 &&
        fwrite(row->raw, row_bytes(spool) - sizeof head, 1, spool->file) == 1)
        spool->row_count++;
    else
        spool->write_errno = errno;
}

void gtally_spool_map(gtally_spool *spool)
{
    if (fflush(spool->file) != 0 && !spool->write_errno)
        spool->write_errno = errno;
    struct stat file;
    const uint64_t written = fstat(fileno(spool->file), &file) == 0 ? (uint64_t)file.st_size : 0;
    spool->row_count = MIN(spool->row_count, written / row_bytes(spool));
    if (spool->row_count == 0)
        return;
    const void *rows = mmap(NULL, spool->row_count * row_bytes(spool), PROT_READ, MAP_PRIVATE,
                            fileno(spool->file), 0);
    if (rows != MAP_FAILED) {
        spool->rows = rows;
        return;
    }
    spool->write_errno = errno;
    spool->row_count = 0;
}

const gtally_spooled_row *gtally_spool_row(const gtally_spool *spool, uint64_t index)
{
    return (const void *)((const char *)spool->rows + index * row_bytes(spool));
}

void gtally_spool_release_pages(const gtally_spool *spool, uint64_t step)
{
    enum { STEPS_BETWEEN = 1024 };
    if (spool->rows && step % STEPS_BETWEEN == 0)
        madvise((void *)spool->rows, spool->row_count * row_bytes(spool), MADV_DONTNEED);
}
