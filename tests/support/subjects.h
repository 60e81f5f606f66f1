/*
 * Every kind of handle, and how to call each of its functions. The tests of allocations, extreme
 * values, snapshots, files and threads, and the fuzzer, all work from this table. They fail while
 * a function of the headers is missing from it.
 */
#ifndef TESTS_SUBJECTS_H
#define TESTS_SUBJECTS_H

#include "support/calls.h"

typedef struct specimen specimen;

typedef struct snapshot_functions {
    abot_status (*save)(const specimen *, void *buffer, size_t capacity, size_t *size,
                        abot_error *);
    abot_status (*save_file)(const specimen *, const char *path, abot_error *);
    abot_status (*load)(specimen *, const void *snapshot, size_t size, abot_error *);
    abot_status (*load_file)(specimen *, const char *path, abot_error *);
    /* NULL if there is none. */
    abot_status (*restore)(void *memory, size_t memory_size, specimen *, const void *snapshot,
                           size_t size, abot_error *);
} snapshot_functions;

/* Any function but `make` and `destroy` may be NULL. */
typedef struct subject {
    const char *name; /* as in abot_NAME_load() */
    /* What the handle borrows. With no wild value, it is what the fixtures were saved with. */
    void *(*lend)(void);
    void (*take_back)(void *borrowed);
    /* Calls each function that makes such a handle, and gives one on the heap, or NULL. */
    void *(*make)(const void *borrowed);
    /* Call each function that changes the handle, and each that does not. It may be a forged one.
     */
    void (*drive)(void *handle, const void *borrowed);
    void (*look)(const void *handle, const void *borrowed);
    void (*destroy)(void *handle);
    const snapshot_functions *snapshots;
    bytes (*describe)(const void *handle); /* its changing state, if it has no snapshots */
    /* If its snapshots are another subject's kind, but are opened by functions of their own. */
    struct {
        const char *suffix; /* of those functions' names */
        int first_version;
        bool (*owns)(const unsigned char *data, size_t size);
    } variant;
} subject;

struct specimen {
    const subject *subject;
    void *borrowed, *handle;
};

enum {
    MOST_SUBJECTS = 64,
    WILD_MAP_ROWS = 19, /* the most in a map of map_subject; more than a vector's worth */
    SNAPSHOT_TAG = 8,
    SNAPSHOT_VERSION = 12
};

/* For the subjects that borrow a map. */
extern const subject map_subject;
void take_map_back(void *map);

/* Ends with NULL. */
extern const subject *const subjects[MOST_SUBJECTS];

#define FOR_EACH_SUBJECT(each)                                                                     \
    for (const subject *const *next = subjects, *(each); ((each) = *next); next++)
#define FOR_EACH_SNAPSHOT_KIND(each) FOR_EACH_SUBJECT(each) if ((each)->snapshots)

/* With what it borrows, but no handle. */
specimen empty_specimen(const subject *of);
/* Made and driven. Its handle is NULL if a wild value was refused. */
specimen used_specimen(const subject *of);
void use_specimen(const specimen *s);
void drop_handle(specimen *s);
void free_specimen(specimen *s);
bytes save_specimen(const specimen *s);

/* Whatever state the library has accepted, it can open again, unless memory is short. */
void assert_reopens(const specimen *s);

/* Calls all of a subject's functions, with failed calls watched for changes. */
void exercise(const subject *of);

/* Calls the functions that leave a handle as it is, its snapshots' included. */
void look_and_save(const specimen *s);

/*
 * Gives a snapshot a valid size and checksum, and offers it to `_load` and `_restore`, which must
 * agree. Uses what loads, and gives the status.
 */
abot_status try_forgery(const specimen *empty, const unsigned char *data, size_t size);

/* Such as abot_map_load, for "load". It lasts until this thread's next call. */
const char *snapshot_function_name(const subject *of, const char *verb);

/* The subject that opens snapshots like this one, or NULL. */
const subject *subject_of_snapshot(const unsigned char *data, size_t size);

/* Calls `visit` with the name of each function that the public headers declare. */
void for_each_public_function(void (*visit)(const char *name));

/* Defines KIND_snapshots, and destroy_KIND(). `borrowed` is BORROWING or ALONE. */
#define BORROWING(s) wild((s)->borrowed),
#define ALONE(s)
#define DEFINE_SNAPSHOTS(kind, borrowed, restore)                                                  \
    static abot_status save_##kind##_specimen(const specimen *s, void *buffer, size_t capacity,    \
                                              size_t *size, abot_error *e) {                       \
        return abot_##kind##_save(wild(s->handle), buffer, capacity, size, e);                     \
    }                                                                                              \
    static abot_status save_##kind##_file(const specimen *s, const char *path, abot_error *e) {    \
        return abot_##kind##_save_file(wild(s->handle), path, e);                                  \
    }                                                                                              \
    static abot_status load_##kind(specimen *s, const void *data, size_t size, abot_error *e) {    \
        GIVE_HANDLE(kind, abot_##kind##_load(borrowed(s) data, size, wild(&made), e));             \
    }                                                                                              \
    static abot_status load_##kind##_file(specimen *s, const char *path, abot_error *e) {          \
        GIVE_HANDLE(kind, abot_##kind##_load_file(borrowed(s) path, wild(&made), e));              \
    }                                                                                              \
    static const snapshot_functions kind##_snapshots = {                                           \
        save_##kind##_specimen, save_##kind##_file, load_##kind, load_##kind##_file, restore};     \
    DEFINE_DESTROY(kind)
#define DEFINE_SNAPSHOTS_WITH_RESTORE(kind, borrowed)                                              \
    static abot_status restore_##kind(void *memory, size_t memory_size, specimen *s,               \
                                      const void *data, size_t size, abot_error *e) {              \
        GIVE_HANDLE(kind, abot_##kind##_restore(memory, memory_size, borrowed(s) data, size,       \
                                                wild(&made), e));                                  \
    }                                                                                              \
    DEFINE_SNAPSHOTS(kind, borrowed, restore_##kind)
#define DEFINE_DESTROY(kind)                                                                       \
    static void destroy_##kind(void *handle) {                                                     \
        CALL_PLAIN(abot_##kind##_destroy, handle);                                                 \
    }
#define GIVE_HANDLE(kind, call)                                                                    \
    abot_##kind *made = NULL;                                                                      \
    abot_status status = call;                                                                     \
    s->handle = made;                                                                              \
    assert_int_equal(status == ABOT_OK, made != NULL);                                             \
    return status

#endif
