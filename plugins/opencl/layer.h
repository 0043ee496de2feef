/* What all of the layer shares: the way down to the driver, and the way out to the host.
 *
 * A driver may call the program back from any of its functions, and the program may then call us.
 * So no lock of ours that a hook waits for without limit is held across a call of `next`. */
#ifndef GTALLY_OPENCL_LAYER_H
#define GTALLY_OPENCL_LAYER_H

#include <CL/cl_layer.h>
#include <gputally/abi/events.h>
#include <gputally/abi/helpers.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

/* Both are set before any hook runs. */
extern cl_icd_dispatch next;
extern const gtally_event_sink *sink;

/* Connects on the first call in a process. NULL if the host refused. Any thread. */
gtally_event_producer *layer_producer(void);

__attribute__((format(printf, 2, 3))) void layer_note(gtally_log_level level, const char *format,
                                                      ...);
void layer_note_no_memory(void);

/* Guards the tables of devices, queues and kernels. A fork takes it. */
void layer_lock(void);
void layer_unlock(void);

/* Answers a query as OpenCL's clGet*Info do. */
cl_int layer_answer(const void *answer, size_t answer_size, size_t size, void *value,
                    size_t *size_ret);

#endif
