#include "in_program/window.h"

#include "util/patterns.h"

void gtally_window_init(gtally_window *window, const gtally_layer_settings *settings)
{
    window->settings = settings;
    window->started = settings->start.type == GTALLY_TRIGGER_NONE;
}

static bool is_label(const gtally_trigger *trigger, const char *label)
{
    return trigger->type == GTALLY_TRIGGER_LABEL && strcmp(trigger->text, label) == 0;
}

unsigned gtally_window_triggers_of(const gtally_window *window, const char *label)
{
    return (is_label(&window->settings->start, label) ? GTALLY_LABEL_STARTS : 0) |
           (is_label(&window->settings->stop, label) ? GTALLY_LABEL_STOPS : 0);
}

unsigned gtally_window_frame_triggers_of(const gtally_window *window, const char *label,
                                         bool is_inserted_after_work)
{
    const char *pattern = window->settings->frame_label;
    if (!pattern || !gtally_text_matches(pattern, label, 0))
        return 0;
    return is_inserted_after_work ? GTALLY_LABEL_ENDS_FRAME : GTALLY_LABEL_BEGINS_FRAME;
}

/* A stop counts only after the start, so one label can be both: from one use to the next. */
void gtally_window_fire(gtally_window *window, unsigned triggers)
{
    if (window->started && (triggers & GTALLY_LABEL_STOPS))
        window->stopped = true;
    if (triggers & GTALLY_LABEL_STARTS)
        window->started = true;
}

void gtally_window_poll(gtally_window *window, uint64_t now_ns)
{
    if (!window->started && gtally_trigger_file_fires(&window->settings->start))
        window->started = true;
    const uint64_t deadline_ns = window->deadline_ns;
    if (window->started && !window->stopped &&
        ((deadline_ns && now_ns > deadline_ns) ||
         gtally_trigger_file_fires(&window->settings->stop)))
        window->stopped = true;
}

bool gtally_window_admits(gtally_window *window, uint64_t frame, uint64_t now_ns)
{
    const uint64_t deadline_ns = window->deadline_ns;
    if (deadline_ns && now_ns > deadline_ns)
        window->stopped = true;
    if (!gtally_window_is_open(window, frame))
        return false;
    uint64_t unset = 0;
    if (window->settings->duration_ns && !deadline_ns)
        atomic_compare_exchange_strong(&window->deadline_ns, &unset,
                                       now_ns + window->settings->duration_ns);
    return true;
}

bool gtally_window_is_open(const gtally_window *window, uint64_t frame)
{
    return window->started && frame >= window->settings->first_frame &&
           !gtally_window_is_over(window, frame);
}

bool gtally_window_is_over(const gtally_window *window, uint64_t frame)
{
    return window->stopped || frame > window->settings->last_frame;
}
