/* Uses the library from many threads, in each way that it allows. `run` adds the sanitiser. */
#include "support/samples.h"
#include "support/subjects.h"

#include <pthread.h>

enum {
    THREADS = 3
};

typedef struct job {
    pthread_t thread;
    uint32_t number;
    void (*work)(const void *);
    const void *context;
} job;

static void *begin(void *argument) {
    const job *j = argument;
    snprintf(conditions.path, sizeof conditions.path, "file-%u", j->number);
    abot_random_init(&conditions.random, 1, j->number);
    j->work(j->context);
    return NULL;
}

static void on_threads(void (*work)(const void *), const void *context) {
    job jobs[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        jobs[i] = (job){.number = i, .work = work, .context = context};
        assert_int_equal(pthread_create(&jobs[i].thread, NULL, begin, &jobs[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(jobs[i].thread, NULL), 0);
}

static void exercise_alone(const void *of) {
    exercise(of);
}

TEST(separate_handles_share_nothing) {
    FOR_EACH_SUBJECT(each)
    on_threads(exercise_alone, each);
}

static void look_together(const void *shared) {
    look_and_save(shared);
}

static void borrow_together(const void *lender) {
    specimen s = *(const specimen *)lender;
    s.handle = s.subject->make(s.borrowed);
    use_specimen(&s);
    drop_handle(&s);
}

TEST(threads_share_a_const_handle_and_what_handles_borrow) {
    FOR_EACH_SUBJECT(each) {
        specimen shared = used_specimen(each);
        on_threads(look_together, &shared);
        if (shared.borrowed)
            on_threads(borrow_together, &shared);
        free_specimen(&shared);
    }
}

static int evaluate(void *context, const abot_batch *part, uint32_t worker, double *scores,
                    double *descriptors) {
    (void)context, (void)worker;
    for (size_t i = 0; i < part->count; i++) {
        scores[i] = part->parameters[2 * i];
        descriptors[i] = part->parameters[2 * i + 1];
    }
    return 0;
}

static bytes search_on(abot_pool *pool) {
    abot_map *map = sample_map();
    abot_space space = space_of(map);
    abot_elites *elites;
    abot_elites_run_options options = {sizeof options, 8, 4096, evaluate, .pool = pool};
    assert_ok(abot_elites_create(&space, NULL, &elites, &error));
    assert_ok(abot_elites_run(elites, &options, &error));
    bytes saved = save_elites(elites);
    abot_elites_destroy(elites);
    abot_map_destroy(map);
    return saved;
}

static void search_together(const void *pool) {
    assert_same_bytes(search_on((abot_pool *)pool), search_on(NULL));
}

TEST(searches_share_a_pool) {
    abot_pool *pool;
    assert_ok(abot_pool_create(4, &pool, &error));
    search_together(pool);
    on_threads(search_together, pool);
    abot_pool_destroy(pool);
}

static void save_together(const void *map) {
    for (int i = 0; i < 20; i++) {
        abot_map *loaded;
        assert_ok(abot_map_save_file(map, "shared", &error));
        assert_ok(abot_map_load_file("shared", &loaded, &error));
        abot_map_destroy(loaded);
    }
}

TEST(threads_replace_one_file) {
    abot_map *map = sample_map();
    on_threads(save_together, map);
    abot_map_destroy(map);
}

RUN_TESTS(T(separate_handles_share_nothing),
          T(threads_share_a_const_handle_and_what_handles_borrow), T(searches_share_a_pool),
          T(threads_replace_one_file))
