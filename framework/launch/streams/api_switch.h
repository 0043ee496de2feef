/* Gives an API other than Vulkan the device-wide samplers of its own plan, once a program has said
 * that it uses it (records/claims.h). Until then an adapter runs those of its first plan. */
#ifndef GTALLY_LAUNCH_STREAMS_API_SWITCH_H
#define GTALLY_LAUNCH_STREAMS_API_SWITCH_H

#include "launch/streams/device_streams.h"

/* Once the first streams are open. */
gtally_status gtally_api_switch_invite(gtally_device_streams *streams, gtally_error *error);

/* Now and then, on the thread that drains. */
void gtally_api_switch_serve(gtally_device_streams *streams);

/* Once all streams have ended: fills the followers' spools, and warns of what a switch has cost. */
void gtally_api_switch_finish(gtally_device_streams *streams);

#endif
