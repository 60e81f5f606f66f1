/*
 * Calls to the library, each held to the rules that all must keep. The files in subjects/ call
 * every public function through these macros, and each test decides how hard a time they have.
 */
#ifndef TESTS_CALLS_H
#define TESTS_CALLS_H

#include "support/support.h"
#include "support/wrapped.h"

#include <float.h>

/* This thread's conditions. */
typedef struct call_conditions {
    uint32_t wild_one_in;   /* how seldom wild() gives an extreme value; 0 is never */
    bool meets_limits;      /* only real numbers go wild, often, and to the worst accepted */
    bool fails_allocations; /* a call is repeated with its first, second, ... allocation failing */
    bool is_forged;         /* so that even ordinary calls may be refused */
    abot_random random;
    void (*on_success)(const char *function);
    bytes (*describe)(const void *watched); /* a failed call must leave its answer the same */
    const void *watched;
    char path[32]; /* for any file */
} call_conditions;

extern _Thread_local call_conditions conditions;

/*
 * Calls a function, with an abot_error after the arguments, and gives whether it returned ABOT_OK.
 * It must allocate nothing. If it fails, it must say why, leak nothing and change nothing.
 */
#define CALL(function, ...) CALL_NAMED(#function, false, function, __VA_ARGS__)
/* The same, for a function that is documented to allocate. */
#define CALL_ALLOCATING(function, ...) CALL_NAMED(#function, true, function, __VA_ARGS__)
/* For a function without a status. Gives its result. It must allocate nothing. */
#define CALL_PLAIN(function, ...)                                                                  \
    __extension__({                                                                                \
        call_record plain_call                                                                     \
            __attribute__((cleanup(end_plain_call), unused)) = {#function, .heap_before = heap};   \
        function(__VA_ARGS__);                                                                     \
    })
/* For `_init` and `_restore`, which get the caller's memory and its size before the arguments. */
#define CALL_IN_PLACE(function, size, ...)                                                         \
    CALL_IN_PLACE_NAMED(#function, function, size, __VA_ARGS__)

#define CALL_NAMED(name, allocates, function, ...)                                                 \
    __extension__({                                                                                \
        call_record call = begin_call(name, allocates);                                            \
        while (must_repeat(&call, function(__VA_ARGS__, &call.error)))                             \
            ;                                                                                      \
        call.status == ABOT_OK;                                                                    \
    })
#define CALL_IN_PLACE_NAMED(name, function, size, ...)                                             \
    __extension__({                                                                                \
        size_t lent = (size_t)fmin((double)(size), ROOM_BYTES);                                    \
        void *room = clear_room();                                                                 \
        check_room(name, CALL_NAMED(name, false, function, wild(room), lent, __VA_ARGS__), lent);  \
    })

/* Usually the value, but sometimes an extreme of its type. That of a pointer is NULL. */
#define wild(value)                                                                                \
    _Generic((value),                                                                              \
        float: wild_float,                                                                         \
        double: wild_double,                                                                       \
        uint8_t: wild_byte,                                                                        \
        int32_t: wild_int32,                                                                       \
        uint32_t: wild_uint32,                                                                     \
        uint64_t: wild_uint64,                                                                     \
        default: wild_pointer)(value)

/* Applies wild() to `count` numbers in a row. */
#define SPOIL(numbers, count)                                                                      \
    for (size_t spoilt = 0; spoilt < (count); spoilt++)                                            \
    (numbers)[spoilt] = wild((numbers)[spoilt])
/* The same, to a run of fields of one type. */
#define SPOIL_FIELDS(object, first, last)                                                          \
    for (char *field = (char *)&(object) + offsetof(__typeof__(object), first);                    \
         field <= (char *)&(object).last; field += sizeof(object).first)                           \
    SPOIL((__typeof__((object).first) *)field, 1)

/* An empty struct of a type that begins with its size. */
#define SIZED(type) ((type){.struct_size = wild_struct_size(sizeof(type))})

float wild_float(float usual);
double wild_double(double usual);
uint8_t wild_byte(uint8_t usual);
int32_t wild_int32(int32_t usual);
uint32_t wild_uint32(uint32_t usual);
uint64_t wild_uint64(uint64_t usual);
void *wild_pointer(const void *usual);

/* For a length that the library knows, and so must check before it touches the array. */
size_t wild_length(size_t usual);

/* Never a little too large, which the library could not tell from the truth. */
uint32_t wild_struct_size(size_t usual);

/* An ordinary number below `count`. */
uint32_t any_below(uint32_t count);

#define assert_within(value, least, most) check_within(value, least, most, __FILE__, __LINE__)
#define assert_finite(value) assert_within(value, -DBL_MAX, DBL_MAX)
void check_within(double value, double least, double most, const char *file, int line);

/* What the macros are made of. */
enum {
    ROOM_BYTES = 1 << 16
};

typedef struct call_record {
    const char *name;
    bool allocates;
    long attempts;
    heap_record heap_before;
    abot_random random_before;
    bytes state_before;
    abot_status status;
    abot_error error;
} call_record;

call_record begin_call(const char *name, bool allocates);
bool must_repeat(call_record *call, abot_status status);
void end_plain_call(const call_record *call);
void *clear_room(void);
bool check_room(const char *name, bool succeeded, size_t lent);

#endif
