/* The functions of gtally_event_sink, which has their contracts. */
#ifndef GTALLY_EVENT_SINK_CALLS_H
#define GTALLY_EVENT_SINK_CALLS_H

#include "event_sink/state.h"

/* devices.c */
gtally_status gtally_sink_open_device(gtally_event_producer *producer,
                                      const gtally_adapter_info *adapter,
                                      gtally_event_device **device,
                                      const gtally_event_request **request);
uint32_t gtally_sink_add_queue(gtally_event_device *device);

/* names.c */
uint32_t gtally_sink_add_command(gtally_event_producer *producer, const char *name,
                                 const char *kind);
uint32_t gtally_sink_add_pipeline(gtally_event_producer *producer,
                                  const gtally_event_pipeline *pipeline);

/* labels.c */
gtally_event_label gtally_sink_open_label(gtally_event_producer *producer,
                                          gtally_event_label parent, const char *text);
void gtally_sink_insert_label(gtally_event_producer *producer, const char *text);

/* submits.c */
void gtally_sink_end_frame(gtally_event_device *device);
bool gtally_sink_begin_submit(gtally_event_device *device, gtally_event_label label,
                              uint32_t pipeline, gtally_event_submit *submit);
void gtally_sink_report(gtally_event_device *device, const gtally_reported_event *event);

#endif
