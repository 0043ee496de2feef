/* How a run holds a program that showed no events: as one sample for each adapter, which spans the
 * program's whole life. */
#ifndef GTALLY_RECORDS_TOTALS_H
#define GTALLY_RECORDS_TOTALS_H

#define GTALLY_TOTALS_KIND "program"
#define GTALLY_WALL_COUNTER "wall.time"

#endif
