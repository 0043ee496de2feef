#include "cli/common/adapter_facts.h"

#include "cli/common/host.h"
#include "cli/common/listing.h"

const char *gtally_adapter_type_name(const gtally_adapter_info *info)
{
    static const char *const names[] = {
        [VK_PHYSICAL_DEVICE_TYPE_OTHER] = "other",
        [VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU] = "integrated",
        [VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU] = "discrete",
        [VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU] = "virtual",
        [VK_PHYSICAL_DEVICE_TYPE_CPU] = "cpu",
    };
    return names[info->device_type < GTALLY_COUNT_OF(names) ? info->device_type : 0];
}

json_t *gtally_adapter_document(gtally_adapter *adapter, uint32_t index)
{
    json_t *routes = json_array();
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(adapter, i)); i++)
        routes = gtally_json_append(
            routes, json_pack("{so so so so}", "plugin", gtally_json_text(route->plugin), "route",
                              gtally_json_optional(route->route), "advice",
                              gtally_json_optional(route->advice), "problem",
                              gtally_json_optional(route->problem)));
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    /* clang-format off */
    return json_pack("{sI so ss sI sI so so so so so}",
                     "index", (json_int_t)index,
                     "name", gtally_json_text(info->name),
                     "type", gtally_adapter_type_name(info),
                     "vendor_id", (json_int_t)info->vendor_id,
                     "device_id", (json_int_t)info->device_id,
                     "uuid", gtally_json_optional(gtally_format_uuid(info->uuid).text),
                     "pci_address", gtally_json_optional(info->pci_address),
                     "driver", gtally_json_optional(info->driver_name),
                     "driver_info", gtally_json_optional(info->driver_info),
                     "routes", routes);
    /* clang-format on */
}

/* Prints nothing if `text` is NULL or empty. */
static void print_fact(FILE *out, const char *name, const char *subject, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(out, "   %-9s", name);
    if (subject) {
        gtally_print_text(out, subject);
        fputs(": ", out);
    }
    gtally_print_text(out, text);
    fputc('\n', out);
}

void gtally_print_adapter(FILE *out, gtally_adapter *adapter, uint32_t index)
{
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    fprintf(out, "%s%-2u ", index ? "\n" : "", index);
    gtally_print_text(out, info->name);
    fputc('\n', out);
    print_fact(out, "type", NULL, gtally_adapter_type_name(info));
    print_fact(out, "driver", info->driver_name, info->driver_info);
    print_fact(out, "uuid", NULL, gtally_format_uuid(info->uuid).text);
    print_fact(out, "pci", NULL, info->pci_address);
    const gtally_route *route;
    for (uint32_t i = 0; (route = gtally_adapter_route(adapter, i)); i++) {
        print_fact(out, "route", route->plugin, route->route);
        print_fact(out, "advice", route->plugin, route->advice);
        print_fact(out, "problem", route->plugin, route->problem);
    }
    if (!gtally_adapter_route(adapter, 0))
        print_fact(out, "problem", NULL, "no plugin serves it; see 'gputally plugins'");
}
