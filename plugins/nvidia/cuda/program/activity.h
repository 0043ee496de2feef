/* Turns CUPTI's activity records into the run's events. */
#ifndef NVIDIA_CUDA_PROGRAM_ACTIVITY_H
#define NVIDIA_CUDA_PROGRAM_ACTIVITY_H

/* Reports all that is in the buffers that CUPTI has filled. It needs the tracer's lock. */
void activity_report_buffers(void);

#endif
