/* Spreading independent pieces of work over the cores. */
#ifndef GTALLY_SHADER_JOBS_H
#define GTALLY_SHADER_JOBS_H

#include <stdint.h>

enum { GTALLY_MAX_JOBS = 256 };

/* `wanted` within the limit or, for 0, the number of cores that this thread may use. */
uint32_t gtally_shader_job_count(uint32_t wanted);

/* Calls `work` once for each item below `count`, and returns when all are done. No two calls with
 * one `job` overlap. If no thread can be had, the caller's does it all. */
typedef void (*gtally_shader_job_work)(void *user_data, uint32_t job, uint32_t item);
void gtally_shader_jobs_run(uint32_t jobs, uint32_t count, gtally_shader_job_work work,
                            void *user_data);

/* The CPU time that this thread has used. */
uint64_t gtally_thread_cpu_ns(void);

#endif
