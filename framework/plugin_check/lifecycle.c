/* Instances, and the hardware that a plugin takes on. */
#include "core/context/context_state.h"
#include "plugin_check/checker.h"

gtally_status gtally_test_extensions(gtally_plugin_checker *checker, gtally_error *detail)
{
    static const char *const unknown[] = {"", "gtally.adapters", "gtally.adapters/1000",
                                          "gtally.counters/1000", "gtally.nothing/1"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(unknown); i++)
        if (checker->loaded->plugin->extension(unknown[i]))
            return GTALLY_FAULT(
                detail, "it answers to the unknown extension '%s'; compare whole ids", unknown[i]);
    return GTALLY_OK;
}

gtally_status gtally_test_instances(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_plugin *plugin = checker->loaded->plugin;
    gtally_plugin_instance *second = NULL;
    gtally_error said = {""};
    if (plugin->create(&checker->context->host, &second, &said) != GTALLY_OK)
        return GTALLY_FAULT(detail,
                            "a second instance cannot be made (%s); keep no state in globals",
                            said.message);
    plugin->destroy(second);
    return GTALLY_OK;
}

static gtally_status offer_foreign_adapter(const gtally_loaded_plugin *loaded, gtally_error *detail)
{
    const gtally_adapter_info stranger = {sizeof stranger, .vendor_id = 0xfffe, .name = "stranger"};
    gtally_source *source = NULL;
    gtally_error said = {""};
    const gtally_status status =
        loaded->adapters->attach(loaded->instance, &stranger, NULL, &source, &said);
    if (status == GTALLY_OK)
        loaded->adapters->detach(source);
    else if (status != GTALLY_ERROR_NOT_FOUND && !said.message[0])
        return GTALLY_FAULT(detail, "attach failed for another's hardware, and gave no reason; "
                                    "give GTALLY_ERROR_NOT_FOUND");
    return GTALLY_OK;
}

/* An unknown vendor's adapter with no Vulkan driver, an unknown target, and a GPU past the last. */
gtally_status gtally_test_foreign_adapters(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_loaded_plugin *loaded = checker->loaded;
    const gtally_ext_adapters *adapters = loaded->adapters;
    gtally_adapter_info info = {.struct_size = sizeof info};
    gtally_source *source = NULL;
    gtally_error said;
    if (adapters->attach_target &&
        adapters->attach_target(loaded->instance, "no such target", &info, &source, &said) !=
            GTALLY_ERROR_NOT_FOUND)
        return GTALLY_FAULT(detail,
                            "attach_target must give GTALLY_ERROR_NOT_FOUND for a name that "
                            "it does not know, or it hides other plugins' targets");
    if (adapters->discover && adapters->discover(loaded->instance, GTALLY_LONGEST_PLUGIN_LIST,
                                                 &info) != GTALLY_ERROR_NOT_FOUND)
        return GTALLY_FAULT(detail, "discover must give GTALLY_ERROR_NOT_FOUND past the last GPU");
    return offer_foreign_adapter(loaded, detail);
}

gtally_status gtally_test_targets(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_loaded_plugin *loaded = checker->loaded;
    if (loaded->adapters->target(loaded->instance, GTALLY_LONGEST_PLUGIN_LIST))
        return GTALLY_FAULT(detail, "its list of targets has no end; give NULL past the last");
    uint32_t count = 0, usable = 0;
    gtally_error said = {""};
    for (const gtally_target_info *target;
         (target = loaded->adapters->target(loaded->instance, count)); count++) {
        if (target->struct_size != sizeof *target || !target->name)
            return GTALLY_FAULT(detail, "target %u has the wrong struct_size, or no name", count);
        gtally_adapter_info info = {.struct_size = sizeof info};
        gtally_source *source = NULL;
        gtally_error its = {""};
        const gtally_status status =
            loaded->adapters->attach_target(loaded->instance, target->name, &info, &source, &its);
        if (status == GTALLY_ERROR_NOT_FOUND || (status != GTALLY_OK && !its.message[0]))
            return GTALLY_FAULT(detail, "it lists the target %s, but refuses it for no reason",
                                target->name);
        if (status == GTALLY_OK)
            loaded->adapters->detach(source);
        else
            said = its;
        usable += status == GTALLY_OK;
    }
    return GTALLY_FAIL(detail, usable ? GTALLY_OK : GTALLY_CHECK_SKIPPED, "%u of %u attach%s%s",
                       usable, count, said.message[0] ? "; " : "", said.message);
}
