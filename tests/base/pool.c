#include "support/support.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct tally {
    abot_pool *pool;
    atomic_int visits[1000], workers[4];
    atomic_int arrived;
} tally;

static void visit(void *context, size_t index, uint32_t worker) {
    tally *t = context;
    t->visits[index]++;
    t->workers[worker]++;
}

static bool visits_each_once(abot_pool *pool, size_t count) {
    tally t = {0};
    abot_pool_run(pool, count, visit, &t);
    for (size_t i = 0; i < COUNT_OF(t.visits); i++)
        if (t.visits[i] != (i < count))
            return false;
    return true;
}

TEST(every_item_runs_once) {
    assert_true(visits_each_once(NULL, 1000));
    for (uint32_t threads = 1; threads <= 4; threads++) {
        abot_pool *pool;
        assert_ok(abot_pool_create(threads, &pool, &error));
        assert_int_equal(abot_pool_threads(pool), threads);
        for (size_t count = 0; count <= 1000; count += 1 + count / 8)
            assert_true(visits_each_once(pool, count));
        abot_pool_destroy(pool);
    }
}

static void meet(void *context, size_t index, uint32_t worker) {
    visit(context, index, worker);
    tally *t = context;
    for (t->arrived++; t->arrived < 4;)
        sched_yield();
}

TEST(all_threads_work_at_once_under_their_own_numbers) {
    tally t = {0};
    assert_ok(abot_pool_create(4, &t.pool, &error));
    abot_pool_run(t.pool, 4, meet, &t);
    for (size_t worker = 0; worker < 4; worker++)
        assert_int_equal(t.workers[worker], 1);
    abot_pool_destroy(t.pool);
}

static void run_inner_loop(void *context, size_t index, uint32_t worker) {
    (void)worker;
    tally *t = context;
    t->visits[index] = visits_each_once(t->pool, 100);
}

TEST(a_task_may_use_its_own_pool) {
    tally t = {0};
    assert_ok(abot_pool_create(3, &t.pool, &error));
    abot_pool_run(t.pool, 20, run_inner_loop, &t);
    for (size_t i = 0; i < 20; i++)
        assert_int_equal(t.visits[i], 1);
    abot_pool_destroy(t.pool);
}

TEST(a_forked_child_does_not_hang) {
    abot_pool *pool;
    assert_ok(abot_pool_create(3, &pool, &error));
    assert_true(visits_each_once(pool, 1000));
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        bool worked = visits_each_once(pool, 1000);
        abot_pool_destroy(pool);
        _exit(!worked);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    abot_pool_destroy(pool);
}

TEST(the_number_of_threads_has_limits) {
    abot_pool *pool;
    assert_refused(abot_pool_create(0, &pool, &error), ABOT_ERROR_ARGUMENT, "threads");
    assert_refused(abot_pool_create(1025, &pool, &error), ABOT_ERROR_LIMIT, "1024");
}

RUN_TESTS(T(every_item_runs_once), T(all_threads_work_at_once_under_their_own_numbers),
          T(a_task_may_use_its_own_pool), T(a_forked_child_does_not_hang),
          T(the_number_of_threads_has_limits))
