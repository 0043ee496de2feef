#include "benchmarks/profiler/measurements.h"
#include "vulkan/frame_profiler/cpu/cycle_clock.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { ZONES = 4096, ROUNDS = 301 };

typedef enum way { BARE_READS, ZONES_ON, ZONES_OFF, WAY_COUNT } way;

typedef struct trial {
    uint32_t threads;
    pthread_barrier_t barrier;
    double *times_ns[WAY_COUNT]; /* of a zone, by thread and round */
    double frame_ns[ROUNDS];     /* of ending a frame and beginning the next */
} trial;

typedef struct worker {
    trial *owner;
    uint32_t index;
    pthread_t thread;
} worker;

static __attribute__((noinline)) void read_counter(void)
{
    for (int i = 0; i < ZONES; i++) {
        __asm__ volatile("" : : "r"(gtally_read_ticks(true)));
        __asm__ volatile("" : : "r"(gtally_read_ticks(true)));
    }
}

static __attribute__((noinline)) void make_zones(void)
{
    for (int i = 0; i < ZONES; i++) {
        GTALLY_CPU_ZONE("zone");
        __asm__ volatile("" : : : "memory");
    }
}

static double turn_frame_ns(void)
{
    const uint64_t start_ns = gtally_monotonic_ns();
    require(gtally_profiler_end_frame(&last_error));
    require(gtally_profiler_begin_frame(&last_error));
    return (double)(gtally_monotonic_ns() - start_ns);
}

static void *work(void *argument)
{
    const worker *self = argument;
    trial *shared = self->owner;
    for (int round = 0; round < ROUNDS; round++) {
        for (way turn = 0; turn < WAY_COUNT; turn++) {
            if (self->index == 0)
                require(gtally_profiler_switch(GTALLY_SIDE_CPU, turn == ZONES_ON, &last_error));
            pthread_barrier_wait(&shared->barrier);
            const uint64_t start_ns = gtally_monotonic_ns();
            (turn == BARE_READS ? read_counter : make_zones)();
            shared->times_ns[turn][self->index * ROUNDS + round] =
                (double)(gtally_monotonic_ns() - start_ns) / ZONES;
            pthread_barrier_wait(&shared->barrier);
        }
        if (self->index == 0)
            shared->frame_ns[round] = turn_frame_ns();
    }
    return NULL;
}

static void compare(uint32_t threads)
{
    trial shared = {.threads = threads};
    const size_t count = (size_t)threads * ROUNDS;
    double *times_ns = calloc(count * WAY_COUNT, sizeof *times_ns);
    worker *workers = calloc(threads, sizeof *workers);
    require(times_ns && workers ? GTALLY_OK : GTALLY_ERROR_MEMORY);
    for (way i = 0; i < WAY_COUNT; i++)
        shared.times_ns[i] = times_ns + i * count;
    pthread_barrier_init(&shared.barrier, NULL, threads);
    require(gtally_profiler_start(NULL, &last_error));
    require(gtally_profiler_begin_frame(&last_error));
    for (uint32_t i = 0; i < threads; i++) {
        workers[i] = (worker){.owner = &shared, .index = i};
        require(-pthread_create(&workers[i].thread, NULL, work, &workers[i]));
    }
    for (uint32_t i = 0; i < threads; i++)
        pthread_join(workers[i].thread, NULL);
    require_zones(GTALLY_SIDE_CPU, threads * ZONES);
    require(gtally_profiler_stop(&last_error));

    const double bare_ns = median(shared.times_ns[BARE_READS], count);
    const double zone_ns = median(shared.times_ns[ZONES_ON], count) +
                           median(shared.frame_ns, ROUNDS) / threads / ZONES;
    printf("  %3u threads: two reads %5.1f  zone %5.1f  ratio %.2f  switched off %.2f\n", threads,
           bare_ns, zone_ns, zone_ns / bare_ns, median(shared.times_ns[ZONES_OFF], count));
    pthread_barrier_destroy(&shared.barrier);
    free(workers);
    free(times_ns);
}

void measure_cpu_zones(void)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    printf("CPU zones, ns each, with their share of ending the frame\n");
    compare(1);
    compare((uint32_t)CPU_COUNT(&cores));
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

void measure_memory(void)
{
    const gtally_profiler_params params = {.struct_size = sizeof params, .statistics_frames = 120};
    require(gtally_profiler_start(&params, &last_error));
    require(gtally_profiler_begin_frame(&last_error));
    printf("With statistics, and every frame read\n");
    const clock_t start = clock();
    uint64_t zones = 0;
    for (uint64_t goal = 1000000; goal <= 100000000; goal *= 10) {
        for (; zones < goal; zones += ZONES) {
            make_zones();
            turn_frame_ns();
            require_zones(GTALLY_SIDE_CPU, ZONES);
        }
        printf("  %9lu zones: peak %ld KiB\n", (unsigned long)zones, peak_kib());
    }
    printf("  %.0f ns of CPU time a zone\n",
           (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / (double)zones);
    require(gtally_profiler_stop(&last_error));
}
