#include "platform/watcher.h"

#include <time.h>

#include "base/clock.h"

/* In seconds. */
static const double POLL_INTERVAL = 0.016, SETTLING_POLL_INTERVAL = 0.003, SETTLE = 0.006;

/* Waking costs more than polling, so a poll that is due this soon is made by a caller that is awake anyway. */
static const double EARLINESS = 0.004;

/* A file that is missing or empty is most likely half-way through a save. */
static const double SETTLE_WHEN_UNFINISHED = 0.25;

/* Polling many files, or slow ones, takes at most one part in this many of a core. */
static const double TIME_SHARE = 250;

/* What is left of SETTLE, which began with the change and not when we noticed it. */
static double time_to_settle(FileStamp stamp) {
    if (stamp.size == 0) return SETTLE_WHEN_UNFINISHED;
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    double age = (double)now.tv_sec + ((double)now.tv_nsec - (double)stamp.changed_ns) * 1e-9;
    /* Any other age is a link's new target or another machine's clock, and says nothing. */
    return age > 0 && age < 2 * POLL_INTERVAL ? SETTLE - age : SETTLE;
}

bool watcher_poll(Watcher *watcher, const FileSet *files) {
    double now = clock_now();
    if (now < watcher->next_poll - EARLINESS) return false;
    uint64_t signature = 0;
    double settling = 0, start = clock_thread_seconds();
    ARRAY_EACH (file, &files->files) {
        FileStamp stamp = file_stamp((*file)->path);
        if (file_stamp_equal(stamp, (*file)->stamp)) continue;
        signature = hash_bytes(signature, &stamp, sizeof stamp) | 1;
        double left = time_to_settle(stamp);
        settling = MAX(settling, left);
    }
    if (signature != watcher->signature) watcher->settled_at = now + settling;
    watcher->signature = signature;
    if (signature && now >= watcher->settled_at) {
        *watcher = (Watcher){0};
        return true;
    }
    double idle = MIN(MAX(POLL_INTERVAL, (clock_thread_seconds() - start) * TIME_SHARE), 0.5);
    watcher->next_poll = now + (signature ? SETTLING_POLL_INTERVAL : idle);
    return false;
}
