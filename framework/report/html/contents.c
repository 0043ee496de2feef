#include "report/html/contents.h"

#include "print/printer.h"
#include "util/error.h"

/* The adapters come first, since others add to them, and the facts last, since reading a run adds
 * to its notes. */
static gtally_status (*const sections[])(gtally_page_contents *, gtally_error *) = {
    gtally_page_add_adapters, //
    gtally_page_add_names,    //
    gtally_page_add_sums,     //
    gtally_page_add_timeline, //
    gtally_page_add_facts,
};

gtally_status gtally_page_add_sections(gtally_page_contents *page, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < GTALLY_COUNT_OF(sections); i++)
        status = sections[i](page, error);
    return status;
}

gtally_status gtally_page_set(gtally_page_contents *page, const char *key, json_t *value,
                              gtally_error *error)
{
    return json_object_set_new(page->manifest, key, value) ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

gtally_status gtally_page_set_for_plan(gtally_page_contents *page, uint32_t plan, const char *key,
                                       json_t *value, gtally_error *error)
{
    json_t *adapter = json_array_get(json_object_get(page->manifest, "adapters"), plan);
    return json_object_set_new(adapter, key, value) ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

double gtally_page_word(gtally_page_contents *page, const char *text)
{
    const json_t *known = json_object_get(page->word_numbers, text);
    if (known)
        return json_number_value(known);
    json_t *words = json_object_get(page->manifest, "words");
    const json_int_t number = (json_int_t)json_array_size(words);
    if (json_array_append_new(words, gtally_json_text(text)) != 0 ||
        json_object_set_new_nocheck(page->word_numbers, text, json_integer(number)) != 0) {
        page->lacks_word = true;
        return -1;
    }
    return (double)number;
}
