#include "trend/statistics/moves.h"

#include <math.h>

enum { FEWEST_EXACT_STEPS_OF_CREEP = 3, REMEMBERED_VALUES = 8 };

static bool is_small(gtally_move move, double least_share)
{
    return fabs(move.after - move.before) < least_share * fabs(move.before);
}

static bool go_one_way(gtally_move a, gtally_move b)
{
    return (a.after > a.before) == (b.after > b.before);
}

/* `open` is the creep that is being added up, if it has any length. */
static bool close_creep(gtally_move *open, double least_share, gtally_moves *moves)
{
    const gtally_move creep = *open;
    *open = (gtally_move){0};
    return !creep.to || is_small(creep, least_share) || GTALLY_APPEND(moves, creep);
}

static bool add_move(gtally_move move, gtally_move *open, double least_share, gtally_moves *moves)
{
    if (move.before == move.after)
        return true;
    if (!move.creeps && !is_small(move, least_share))
        return close_creep(open, least_share, moves) && GTALLY_APPEND(moves, move);
    if (open->to && go_one_way(*open, move))
        move = (gtally_move){open->from, move.to, open->before, move.after, true};
    else if (!close_creep(open, least_share, moves))
        return false;
    *open = move;
    return true;
}

bool gtally_moves_of_segments(const gtally_segments *segments, double least_share,
                              gtally_moves *moves)
{
    gtally_move open = {0};
    bool ok = true;
    moves->count = 0;
    for (size_t i = 0; ok && i < segments->list.count; i++) {
        const gtally_series_segment *each = &segments->list.items[i];
        ok = (!each->steps || add_move((gtally_move){each->start - 1, each->start, each[-1].last,
                                                     each->first, false},
                                       &open, least_share, moves)) &&
             add_move((gtally_move){each->start, each->end - 1, each->first, each->last, true},
                      &open, least_share, moves);
    }
    return ok && close_creep(&open, least_share, moves);
}

static gtally_move exact_move(const double *values, uint32_t from, uint32_t to)
{
    return (gtally_move){from, to, values[from], values[to], to > from + 1};
}

bool gtally_moves_of_exact(const double *values, uint32_t count, double least_share,
                           gtally_moves *moves)
{
    moves->count = 0;
    for (uint32_t from = 0, to = 0; from + 1 < count; from = to) {
        const gtally_move step = exact_move(values, from, from + 1);
        while (to + 1 < count && values[to + 1] != values[to] &&
               is_small(exact_move(values, to, to + 1), least_share) &&
               go_one_way(step, exact_move(values, to, to + 1)))
            to++;
        if (to - from < FEWEST_EXACT_STEPS_OF_CREEP)
            to = from + 1;
        if (step.before != step.after && !GTALLY_APPEND(moves, exact_move(values, from, to)))
            return false;
    }
    return true;
}

uint32_t gtally_count_returns(const double *values, uint32_t count)
{
    double former[REMEMBERED_VALUES];
    uint32_t changes = 0;
    uint32_t returns = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (values[i] == values[i - 1])
            continue;
        former[changes++ % REMEMBERED_VALUES] = values[i - 1];
        bool is_back = false;
        for (uint32_t each = 0; each < changes && each < REMEMBERED_VALUES; each++)
            is_back |= former[each] == values[i];
        returns += is_back;
    }
    return returns;
}
