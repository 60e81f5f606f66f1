/* The pool, and with it the functions that belong to no handle. */
#include "support/subjects.h"

static void call_texts(void) {
    assert_non_null(CALL_PLAIN(abot_version, ));
    assert_non_null(CALL_PLAIN(abot_status_text, (abot_status)wild(-1)));
    assert_non_null(CALL_PLAIN(abot_isa_name, (abot_isa)wild(1)));
    assert_in_range(CALL_PLAIN(abot_isa_supported, (abot_isa)wild(1)), 0, 1);
    assert_true(abot_isa_supported(CALL_PLAIN(abot_isa_best, )));

    abot_error e = {wild(-1),
                    wild(0),
                    wild(7U),
                    wild(1U),
                    wild((uint64_t)1),
                    wild((uint64_t)1),
                    wild(1.0),
                    wild(2.0),
                    .subject = wild(&*"noise"),
                    .problem = wild(&*"must be positive")};
    char buffer[1024];
    size_t capacity = wild_length(sizeof buffer) % (sizeof buffer + 1);
    const char *message = CALL_PLAIN(abot_error_format, wild(&e), buffer, capacity);
    assert_true(strlen(message) < capacity || !*message);
}

static void call_random(void) {
    abot_random random;
    uint32_t count = wild(6U);
    CALL_PLAIN(abot_random_init, &random, wild((uint64_t)1), wild((uint64_t)2));
    assert_true(CALL_PLAIN(abot_random_bits, &random) != abot_random_bits(&random));
    assert_true(CALL_PLAIN(abot_random_below, &random, count) < count || !count);
    assert_within(CALL_PLAIN(abot_random_uniform, &random), 0, nextafter(1, 0));
    assert_within(CALL_PLAIN(abot_random_normal, &random), -10, 10);
}

static void *make_pool(const void *borrowed) {
    (void)borrowed;
    call_texts();
    call_random();
    abot_pool *pool = NULL;
    uint32_t threads = wild(3U);
    CALL_ALLOCATING(abot_pool_create, threads == 255 ? 3 : threads, wild(&pool));
    return pool;
}

static void visit(void *context, size_t index, uint32_t worker) {
    (void)worker;
    ((int *)context)[index]++;
}

static void look_at_pool(const void *pool, const void *borrowed) {
    (void)borrowed;
    int visits[20] = {0};
    size_t count = wild_length(COUNT_OF(visits)) % (COUNT_OF(visits) + 1);
    assert_true(CALL_PLAIN(abot_pool_threads, wild(pool)) >= 1);
    CALL_PLAIN(abot_pool_run, wild(pool), count, visit, visits);
    for (size_t i = 0; i < COUNT_OF(visits); i++)
        assert_int_equal(visits[i], i < count);
}

DEFINE_DESTROY(pool)
const subject pool_subject = {"pool", .make = make_pool, .look = look_at_pool,
                              .destroy = destroy_pool};
