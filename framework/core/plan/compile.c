/* Binding each counter's inputs to columns, and compiling the formulas over them.
 *
 * A counter reads the first pass that has all its inputs. Where none has, the counters that it
 * refers to keep their own passes, and its own events come from the passes that have most of its
 * inputs. Stored plans depend on this rule. */
#include "core/plan/plan_state.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

/* What has been built for one entry. */
typedef struct built {
    gtally_formula_node *own;
    gtally_formula_node *in_pass;
    uint32_t pass;
} built;

typedef struct pass_reader {
    uint32_t pass;
    uint32_t counter;
} pass_reader;

typedef struct compiler {
    gtally_plan *plan;
    const gtally_layout *layout;
    gtally_builder builder;
    built *built; /* by entry number */
    GTALLY_ARRAY(gtally_formula_node *) stack;
    uint32_t counter;      /* the one being kept */
    uint32_t *last_reader; /* by pass: the counter's index plus 1 */
    GTALLY_ARRAY(pass_reader) readers;
} compiler;

static void push(compiler *work, gtally_formula_node *node)
{
    if (!GTALLY_APPEND(&work->stack, node))
        work->builder.status = GTALLY_ERROR_MEMORY;
}

/* For each pass, how many of the entry's inputs it holds whole. */
static uint32_t *count_votes(compiler *work, const gtally_counter_entry *entry)
{
    uint32_t *votes = calloc(work->layout->pass_count, sizeof *votes);
    if (!votes)
        work->builder.status = GTALLY_ERROR_MEMORY;
    for (uint32_t i = 0; votes && i < entry->input_count; i++) {
        const gtally_input *input = &entry->inputs[i];
        const gtally_placements found = gtally_layout_find(work->layout, input);
        for (const gtally_placement *placement = found.begin; placement < found.end; placement++)
            votes[placement->pass] += gtally_placement_holds(placement, input->first, input->count);
    }
    return votes;
}

/* Either one pass, or a vote for each. */
typedef struct preference {
    uint32_t pass;
    const uint32_t *votes;
} preference;

static void push_loads(compiler *work, gtally_input input, preference wanted)
{
    const gtally_placements found = gtally_layout_find(work->layout, &input);
    while (input.count) {
        const gtally_placement *best = found.begin;
        uint32_t best_score = 0;
        for (const gtally_placement *placement = found.begin; placement < found.end; placement++) {
            const uint32_t score =
                wanted.votes ? 1 + wanted.votes[placement->pass] : placement->pass == wanted.pass;
            if (score > best_score && gtally_placement_holds(placement, input.first, 1)) {
                best = placement;
                best_score = score;
            }
        }
        const uint32_t skipped = input.first - best->input.first;
        const uint32_t held = best->input.count - skipped;
        const uint32_t taken = held < input.count ? held : input.count;
        push(work, gtally_build_load(&work->builder, best->first_column + skipped, taken));
        input.first += taken;
        input.count -= taken;
    }
}

static gtally_formula_node *build_event(compiler *work, const gtally_term *term,
                                        const gtally_referent *referent, preference wanted)
{
    const size_t base = work->stack.count;
    for (uint32_t i = 0; i == 0 || i < term->range_count; i++)
        push_loads(work, gtally_term_input(term, referent, i), wanted);
    if (work->builder.status != GTALLY_OK)
        return NULL;
    gtally_formula_node *node =
        gtally_build_join(&work->builder, work->stack.items + base, work->stack.count - base);
    work->stack.count = base;
    return node;
}

static gtally_formula_node *build_counter(compiler *work, const gtally_counter_entry *entry,
                                          uint32_t pass);

static gtally_formula_node *build_formula(compiler *work, const gtally_counter_entry *entry,
                                          preference wanted)
{
    const bool divide_gives_zero =
        entry->info && (entry->info->flags & GTALLY_COUNTER_DIVIDE_GIVES_ZERO);
    for (uint32_t i = 0; i < entry->formula.term_count && work->builder.status == GTALLY_OK; i++) {
        const gtally_term *term = &entry->formula.terms[i];
        const gtally_referent *referent = &entry->referents[i];
        work->stack.count -= term->operand_count;
        if (term->kind != GTALLY_TERM_NAME)
            push(work, gtally_build_term(&work->builder, term,
                                         work->stack.items + work->stack.count, divide_gives_zero));
        else if (referent->counter)
            push(work, build_counter(work, referent->counter, wanted.pass));
        else if (referent->input.count)
            push(work, build_event(work, term, referent, wanted));
        else
            push(work, gtally_build_constant(&work->builder, referent->constant));
    }
    return work->builder.status == GTALLY_OK ? work->stack.items[--work->stack.count] : NULL;
}

/* With GTALLY_NO_PASS, the counter chooses for itself. */
static gtally_formula_node *build_counter(compiler *work, const gtally_counter_entry *entry,
                                          uint32_t pass)
{
    built *known = &work->built[entry->number];
    if (pass != GTALLY_NO_PASS) {
        if (!known->in_pass || known->pass != pass)
            known->in_pass = build_formula(work, entry, (preference){.pass = pass});
        known->pass = pass;
        return known->in_pass;
    }
    if (known->own)
        return known->own;
    const uint32_t home = gtally_layout_home(work->layout, entry);
    if (home != GTALLY_NO_PASS)
        return known->own = build_counter(work, entry, home);
    uint32_t *votes = count_votes(work, entry);
    known->own = build_formula(work, entry, (preference){GTALLY_NO_PASS, votes});
    free(votes);
    return known->own;
}

static void note_columns(void *user_data, uint32_t first_column, uint32_t count)
{
    (void)count; /* a run is one event in one pass, so its columns are alike */
    compiler *work = user_data;
    const gtally_column *column = &work->plan->columns[first_column];
    work->plan->counters[work->counter].quality |= column->quality;
    if (work->last_reader[column->pass] == work->counter + 1)
        return;
    work->last_reader[column->pass] = work->counter + 1;
    work->plan->passes[column->pass].counter_count++;
    if (!GTALLY_APPEND(&work->readers, (pass_reader){column->pass, work->counter}))
        work->builder.status = GTALLY_ERROR_MEMORY;
}

static bool list_readers(const compiler *work)
{
    gtally_plan *plan = work->plan;
    uint32_t *lists = GTALLY_ARENA_NEW(&plan->arena, uint32_t, work->readers.count);
    if (!lists)
        return false;
    uint32_t *next = work->last_reader;
    for (uint32_t i = 0, start = 0; i < plan->recipe.pass_count; i++) {
        plan->passes[i].counters = lists + start;
        next[i] = start;
        start += plan->passes[i].counter_count;
    }
    for (size_t i = 0; i < work->readers.count; i++)
        lists[next[work->readers.items[i].pass]++] = work->readers.items[i].counter;
    return true;
}

static gtally_status compile(compiler *work, const gtally_selected_counter *choices,
                             gtally_error *error)
{
    gtally_plan *plan = work->plan;
    for (uint32_t i = 0; i < plan->recipe.counter_count; i++) {
        work->counter = i;
        if (!plan->counters[i].unavailable)
            gtally_builder_keep(&work->builder,
                                build_counter(work, choices[i].entry, GTALLY_NO_PASS), note_columns,
                                work);
    }
    const gtally_status status =
        gtally_builder_finish(&work->builder, &plan->arena, &plan->program, error);
    if (status != GTALLY_OK)
        return status;
    for (uint32_t i = 0; i < plan->recipe.counter_count; i++)
        if (!plan->counters[i].unavailable)
            plan->result_slots[i] = gtally_node_slot(work->built[choices[i].entry->number].own);
    return list_readers(work) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_plan_compile(gtally_plan *plan, const gtally_plan_parts *parts,
                                  gtally_error *error)
{
    compiler work = {.plan = plan,
                     .layout = parts->layout,
                     .built = calloc(parts->catalog->entry_count, sizeof(built)),
                     .last_reader = calloc(parts->layout->pass_count, sizeof(uint32_t))};
    plan->result_slots = GTALLY_ARENA_NEW(&plan->arena, uint32_t, plan->recipe.counter_count);
    const gtally_status status =
        work.built && work.last_reader && plan->result_slots && GTALLY_RESERVE(&work.stack, 1)
            ? compile(&work, parts->choices->list.items, error)
            : GTALLY_FAIL_MEMORY(error);
    gtally_builder_release(&work.builder);
    free(work.built);
    free(work.last_reader);
    free(work.stack.items);
    free(work.readers.items);
    return status;
}
