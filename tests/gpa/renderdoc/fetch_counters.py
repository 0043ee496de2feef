"""fetch_counters.py CAPTURE: prints, as JSON, every AMD counter that RenderDoc fetches for it."""

import json
import sys

import renderdoc

renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
capture = renderdoc.OpenCaptureFile()
status = capture.OpenFile(sys.argv[1], "", None)
if status.OK():
    status, controller = capture.OpenCapture(renderdoc.ReplayOptions(), None)
if not status.OK():
    sys.exit(status.Message())

counters = [c for c in controller.EnumerateCounters() if renderdoc.IsAMDCounter(c)]
results = controller.FetchCounters(counters)
rows = []
for counter in counters:
    description = controller.DescribeCounter(counter)
    rows.append(
        {
            "name": description.name,
            "in_seconds": description.unit == renderdoc.CounterUnit.Seconds,
            "uuid_start": f"{description.uuid.words[0]:08x}",
            "values": [r.value.d for r in results if r.counter == counter],
        }
    )
print(json.dumps({"rows": rows}))

controller.Shutdown()
capture.Shutdown()
renderdoc.ShutdownReplay()
