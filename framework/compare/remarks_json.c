#include "compare/remarks_json.h"

#include "compare/facts.h"

static json_t *list_json(const gtally_comparison *comparison, size_t list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (gtally_work_lists[list].holds(item))
            array = gtally_json_append(
                array,
                json_pack("{ss so so so so}", "level", gtally_grouping_name(item->level), "adapter",
                          gtally_json_text(item->adapter), "label", gtally_json_text(item->label),
                          "name", gtally_json_text(item->name), "former_name",
                          gtally_json_optional(item->former_name)));
    }
    return array;
}

static json_t *range_json(const gtally_sensitivity *seen, gtally_range range)
{
    return seen->known ? json_pack("{sf sf}", "least", range.least, "most", range.most)
                       : json_null();
}

json_t *gtally_remarks_json(const gtally_remarks *remarks, const gtally_comparison *comparison)
{
    json_t *noisy = json_array();
    for (size_t i = 0; i < remarks->noisy.count; i++) {
        const gtally_sensitivity *seen = &remarks->noisy.items[i];
        noisy = gtally_json_append(
            noisy, json_pack("{so so so}", "counter", gtally_json_text(seen->counter),
                             "noise_percent", range_json(seen, seen->noise), "detectable_percent",
                             range_json(seen, seen->detectable)));
    }
    json_t *cautions = json_array();
    for (size_t i = 0; i < comparison->cautions.count; i++)
        cautions = gtally_json_append(cautions, gtally_json_text(comparison->cautions.items[i]));
    json_t *document =
        json_pack("{ss sf so so so so}", "method", gtally_remarks_method(remarks), "confidence",
                  GTALLY_CONFIDENCE, "sensitivity", noisy, "cautions", cautions, "base",
                  gtally_facts_json(comparison->runs[GTALLY_BASE], NULL), "new",
                  gtally_facts_json(comparison->runs[GTALLY_NEW], NULL));
    for (size_t list = 0; list < GTALLY_WORK_LISTS; list++)
        document =
            gtally_json_with(document, gtally_work_lists[list].key, list_json(comparison, list));
    return document;
}
