/* What the demonstrations share. None of it needs a heap or stdio. */
#ifndef FIRMWARE_FIRMWARE_H
#define FIRMWARE_FIRMWARE_H

#include <adaptbot/map.h>
#include <stdbool.h>

/* With 0, the linker leaves out all saving and restoring. */
#ifndef KEEPS_SNAPSHOTS
#define KEEPS_SNAPSHOTS 1
#endif

/* One for each module. Those that learn resume from storage if they can, and save at the end. */
void run_rbn(void);
void run_coupling(void);
void run_ahhs(void);
void run_motivation(void);
void run_amm(void);
void run_monitor(void);
void run_signals(void);
void run_map(void);
void run_recovery(void);

/* Written by `adaptbot map export gaits.map -o gaits.c`. */
extern const abot_space gaits_space;
extern const abot_rows gaits_rows;

/* Prints a line such as "recovery trials: 7". */
void report(const char *what, int32_t value);

/* The same, to six decimal places, for a value within ±2,000. */
void report_real(const char *what, double value);

/* Every call fills in this error. `check` prints it and halts if the call failed. */
extern abot_error error;
abot_status check(abot_status status);

/* One snapshot at a time passes through here on its way to or from storage. */
extern unsigned char snapshot[10 * 1024];
extern size_t snapshot_size;
bool read_snapshot(const char *name);
void write_snapshot(const char *name);

#endif
