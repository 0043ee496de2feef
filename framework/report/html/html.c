/* The document around a page's contents. No text of the user's is ever written as markup: it all
 * travels in the manifest, and the page's scripts put it into text nodes. */
#include "print/printer.h"
#include "print/text.h"
#include "report/html/assets.h"
#include "report/html/base64.h"
#include "report/html/contents.h"
#include "util/error.h"

/* The policy forbids every request, so the page is offline whatever it holds. The message comes
 * before all else, so that it shows wherever the file is cut. */
static const char opening[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline' data:\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>gputally</title>\n<link rel=\"icon\" href=\"data:,\">\n"
    "<body>\n<p class=\"empty\">This report needs JavaScript. If this message stays, download the "
    "file and open it from your disk: some servers forbid scripts, and a file that was cut short "
    "has none.</p>\n";

static bool has_suffix(const gtally_page_asset *asset, const char *suffix)
{
    return strcmp(strrchr(asset->path, '.'), suffix) == 0;
}

static void put_styles(FILE *out)
{
    fputs("<style>\n", out);
    for (const gtally_page_asset *asset = gtally_page_assets; asset->path; asset++) {
        if (has_suffix(asset, ".css"))
            fwrite(asset->bytes, 1, asset->size, out);
    }
    fputs("</style>\n", out);
}

/* An import map lets the modules stay as they are written, with no bundler. */
static void put_modules(FILE *out)
{
    const char *separator = "";
    fputs("<script type=\"importmap\">{\"imports\": {", out);
    for (const gtally_page_asset *asset = gtally_page_assets; asset->path; asset++) {
        if (!has_suffix(asset, ".js"))
            continue;
        fprintf(out, "%s\n\"page/%s\": \"data:text/javascript;base64,", separator, asset->path);
        gtally_put_base64(out, asset->bytes, asset->size);
        putc('"', out);
        separator = ",";
    }
    fputs("}}</script>\n", out);
}

/* Only '<' can end a script element early, and in JSON it occurs only within strings. The page
 * may go to a terminal or a CI's log, too. */
static int put_script_text(const char *text, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<' || text[i] == '\x7f' || gtally_starts_ci_command(text + i, size - i))
            fprintf(out, "\\u%04x", (unsigned)text[i]);
        else
            putc(text[i], out);
    }
    return 0;
}

static gtally_status put_contents(gtally_page_contents *page, gtally_error *error)
{
    const gtally_html_params *params = page->params;
    gtally_status status = gtally_page_set(page, "name", gtally_json_text(params->name), error);
    if (status == GTALLY_OK)
        status = gtally_page_set(page, "words", json_array(), error);
    if (status == GTALLY_OK && params->describe)
        status = gtally_page_set(page, "documents", params->describe(page, params->subject), error);
    if (status == GTALLY_OK && page->lacks_word)
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = gtally_page_add_shaders(page, error);
    if (status == GTALLY_OK && page->run)
        status = gtally_page_add_sections(page, error);
    if (status != GTALLY_OK)
        return status;
    fputs("<script type=\"application/json\" id=\"manifest\">", page->out);
    if (json_dump_callback(page->manifest, put_script_text, page->out,
                           JSON_COMPACT | JSON_ENSURE_ASCII) != 0)
        return GTALLY_FAIL_MEMORY(error);
    fputs("</script>\n<script type=\"module\">import 'page/main.js';</script>\n", page->out);
    return GTALLY_OK;
}

gtally_status gtally_report_html(gtally_run *run, const gtally_html_params *params, FILE *out,
                                 gtally_error *error)
{
    gtally_page_contents page = {.run = run,
                                 .params = params,
                                 .out = out,
                                 .manifest = json_object(),
                                 .word_numbers = json_object()};
    fputs(opening, out);
    put_styles(out);
    put_modules(out);
    const gtally_status status = put_contents(&page, error);
    json_decref(page.manifest);
    json_decref(page.word_numbers);
    return status;
}
