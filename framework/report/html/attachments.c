#include "report/html/attachments.h"

#include "records/pipeline_description.h"
#include "report/html/base64.h"

#include <stdlib.h>
#include <string.h>

static uint32_t attach_text(gtally_page_attachments *attachments, const char *text)
{
    const size_t size = strlen(text);
    const gtally_key key = {.numbers = {gtally_module_hash(text, size), size}};
    uint32_t *number = gtally_map_obtain(&attachments->numbers, key, sizeof *number);
    if (!number || *number)
        return number ? *number : 0;
    *number = ++attachments->count;
    fprintf(attachments->out, "<script type=\"text/plain\" id=\"attachment-%u\">", *number);
    const bool written = gtally_put_deflated(attachments->out, text, size);
    fputs("</script>\n", attachments->out);
    return written ? *number : 0;
}

json_t *gtally_page_attach(gtally_page_attachments *attachments, json_t *document)
{
    char *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    const uint32_t number = text ? attach_text(attachments, text) : 0;
    free(text);
    return number ? json_integer(number) : NULL;
}

void gtally_page_attachments_release(gtally_page_attachments *attachments)
{
    gtally_map_clear(&attachments->numbers);
}
