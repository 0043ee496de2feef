#include "cli/common/host.h"

#include "cli/common/arguments.h"
#include "cli/common/messages.h"
#include "core/catalog/apis.h"
#include "records/settings.h"
#include "util/error.h"
#include "util/names.h"

enum { KEY_TARGET = GTALLY_FIRST_LONG_KEY, KEY_ADAPTER, KEY_API, KEY_ISOLATE };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_adapter_choice *choice = state->input;
    switch (key) {
    case KEY_TARGET:
        choice->target = value;
        return 0;
    case KEY_ADAPTER:
        choice->adapter = value;
        return 0;
    case ARGP_KEY_END:
        if (choice->target && choice->adapter)
            gtally_refuse_usage(state, "give --target or --adapter, not both");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_adapter_choice_argp = {
    .options =
        (const struct argp_option[]){
            {"target", KEY_TARGET, "CHIP", 0,
             "A chip that need not be present; 'gputally plugins' lists them", 0},
            {"adapter", KEY_ADAPTER, "ID", 0,
             "An adapter's index, UUID or PCI address (default: the first GPU)", 0},
            {0},
        },
    .parser = parse_option,
};

static error_t parse_api_option(int key, char *value, struct argp_state *state)
{
    gtally_adapter_choice *choice = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = choice;
        choice->is_of_any_api = true;
        return 0;
    case KEY_API:
        choice->api = value;
        return 0;
    case KEY_ISOLATE:
        choice->isolates = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_api_choice_argp = {
    .options =
        (const struct argp_option[]){
            {"api", KEY_API, "NAME", 0,
             "For the work of this API (default: Vulkan, or the first that the adapter has)", 0},
            {"isolate", KEY_ISOLATE, NULL, 0, "As measuring with --isolate would have them", 0},
            {0},
        },
    .parser = parse_api_option,
    .children = (const struct argp_child[]){{.argp = &gtally_adapter_choice_argp}, {0}},
};

static void say_logged(void *user_data, gtally_log_level level, const char *message)
{
    (void)user_data, (void)level;
    gtally_say("%s", message);
}

gtally_status gtally_open_context(gtally_context **context, gtally_error *error)
{
    const gtally_context_params params = {.struct_size = sizeof params, .log = say_logged};
    return gtally_context_create(&params, context, error);
}

static gtally_adapter *first_gpu(gtally_adapter *const *adapters, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (gtally_adapter_describe(adapters[i])->device_type != VK_PHYSICAL_DEVICE_TYPE_CPU)
            return adapters[i];
    }
    return adapters[0];
}

gtally_status gtally_find_adapter(gtally_context *context, const char *name,
                                  gtally_adapter **adapter, gtally_error *error)
{
    gtally_adapter *const *adapters;
    uint32_t count;
    if (gtally_adapters_list(context, &adapters, &count, error) != GTALLY_OK)
        return GTALLY_ERROR_DRIVER;
    *adapter = name ? NULL : first_gpu(adapters, count);
    for (uint32_t i = 0; !*adapter && i < count; i++) {
        if (gtally_adapter_has_id(gtally_adapter_describe(adapters[i]), name))
            *adapter = adapters[i];
    }
    uint32_t index;
    if (!*adapter && gtally_parse_count(name, 0, count - 1, &index, NULL) == GTALLY_OK)
        *adapter = adapters[index];
    if (!*adapter)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "--adapter: no adapter has the index, UUID or PCI address '%s'; "
                           "'gputally adapters' lists them",
                           name);
    return GTALLY_OK;
}

gtally_dashed_uuid gtally_format_uuid(const uint8_t uuid[16])
{
    gtally_dashed_uuid result = {""};
    char *end = result.text;
    bool known = false;
    for (int i = 0; i < 16; i++) {
        const bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        end += sprintf(end, starts_group ? "-%02x" : "%02x", uuid[i]);
        known |= uuid[i] != 0;
    }
    return known ? result : (gtally_dashed_uuid){""};
}

static gtally_status choose(const gtally_adapter_choice *choice, gtally_open_catalog *opened,
                            gtally_error *error)
{
    if (choice->target)
        return gtally_adapter_open_target(opened->context, choice->target, &opened->adapter, error);
    const gtally_status status =
        gtally_find_adapter(opened->context, choice->adapter, &opened->adapter, error);
    if (status == GTALLY_ERROR_DRIVER)
        gtally_error_format(error, "%s; --target needs no GPU", error->message);
    return status;
}

static gtally_status choose_api(const gtally_adapter_choice *choice,
                                const gtally_open_catalog *opened, const gtally_api **api,
                                gtally_error *error)
{
    *api = NULL;
    if (choice->api ? gtally_same_name(choice->api, "Vulkan")
                    : choice->target || gtally_adapter_vulkan(opened->adapter))
        return GTALLY_OK;
    gtally_error known = {"Vulkan"};
    for (uint32_t i = 0; (*api = gtally_context_api(opened->context, i)); i++) {
        if (choice->api ? gtally_same_name(choice->api, (*api)->name)
                        : gtally_api_check_adapter(*api, opened->adapter, NULL) == GTALLY_OK)
            return GTALLY_OK;
        gtally_error_format(&known, "%s, %s", known.message, (*api)->name);
    }
    return choice->api
               ? GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                             "--api: no plugin brings the events of '%.100s'; the APIs are %s",
                             choice->api, known.message)
               : GTALLY_OK;
}

static gtally_status create_catalog(const gtally_adapter_choice *choice,
                                    gtally_open_catalog *opened, gtally_error *error)
{
    if (!choice->is_of_any_api)
        return gtally_catalog_create(opened->adapter, opened->definitions, &opened->catalog, error);
    gtally_api_choice api = {.isolates = choice->isolates};
    const gtally_status status = choose_api(choice, opened, &api.api, error);
    return status == GTALLY_OK ? gtally_catalog_create_for_api(opened->adapter, opened->definitions,
                                                               api, &opened->catalog, error)
                               : status;
}

gtally_status gtally_catalog_open(const gtally_adapter_choice *choice,
                                  const gtally_selection *selection, gtally_open_catalog *opened,
                                  gtally_error *error)
{
    gtally_status status = gtally_selection_load(selection, &opened->definitions, error);
    if (status == GTALLY_OK)
        status = gtally_open_context(&opened->context, error);
    if (status == GTALLY_OK && choice->is_of_any_api)
        gtally_context_allow_no_vulkan(opened->context);
    if (status == GTALLY_OK)
        status = choose(choice, opened, error);
    return status == GTALLY_OK ? create_catalog(choice, opened, error) : status;
}

gtally_status gtally_catalog_open_planned(const gtally_adapter_choice *choice,
                                          const gtally_selection *selection,
                                          gtally_open_catalog *opened, gtally_error *error)
{
    const gtally_plan_params params = gtally_selection_params(selection);
    const gtally_status status = gtally_catalog_open(choice, selection, opened, error);
    if (status != GTALLY_OK)
        return status;
    return gtally_plan_create(opened->catalog, &params, &opened->plan, error);
}

void gtally_catalog_close(gtally_open_catalog *opened)
{
    gtally_plan_destroy(opened->plan);
    gtally_catalog_destroy(opened->catalog);
    gtally_adapter_close(opened->adapter);
    gtally_definitions_destroy(opened->definitions);
    gtally_context_destroy(opened->context);
    *opened = (gtally_open_catalog){0};
}

void gtally_say_no_value(const gtally_counter *counter)
{
    gtally_say("%s has no value: %s", counter->name,
               counter->problem ? counter->problem : gtally_missing_text(counter->unavailable));
}

void gtally_say_unavailable(const gtally_plan *plan)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(plan, i)); i++) {
        if (counter->unavailable)
            gtally_say_no_value(counter);
    }
}
