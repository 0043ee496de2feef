/* The whole host API. docs/c-api.md is the guide. */
#ifndef GPUTALLY_GPUTALLY_H
#define GPUTALLY_GPUTALLY_H

#include <gputally/adapter.h>
#include <gputally/analysis.h>
#include <gputally/catalog.h>
#include <gputally/check.h>
#include <gputally/collection.h>
#include <gputally/context.h>
#include <gputally/definitions.h>
#include <gputally/experiment.h>
#include <gputally/inspection.h>
#include <gputally/pipeline.h>
#include <gputally/plan.h>
#include <gputally/power.h>
#include <gputally/profiler.h>
#include <gputally/requirements.h>
#include <gputally/resources.h>
#include <gputally/run.h>
#include <gputally/session.h>
#include <gputally/shader.h>
#include <gputally/stream.h>
#include <gputally/trace.h>
#include <gputally/zones.h>

#endif
