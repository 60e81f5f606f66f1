/* The thread pool. Hosted: needs pthreads. */
#include "base/error.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct job {
    abot_task_fn task;
    void *context;
    size_t count;
    atomic_size_t next;
} job;

typedef struct helper {
    abot_pool *pool;
    pthread_t thread;
    uint32_t worker;
} helper;

struct abot_pool {
    pid_t process; /* a forked child has this struct but none of the threads */
    uint32_t helper_count;
    pthread_mutex_t lock; /* guards the five fields below it */
    job *open_job;        /* NULL once there is nothing left to join in */
    uint64_t jobs_posted;
    uint32_t helpers_working;
    bool busy;
    bool closing;
    pthread_cond_t posted, finished;
    helper helpers[];
};

static void work(job *shared, uint32_t worker) {
    size_t index;
    while ((index = atomic_fetch_add(&shared->next, 1)) < shared->count)
        shared->task(shared->context, index, worker);
}

/* Waking a sleeping thread can take longer than the gap between two jobs, so a thread that has just
 * begun to wait stays awake for a moment. Like any wait, this may return with nothing changed. */
static void await(abot_pool *pool, pthread_cond_t *news, unsigned *waits) {
    enum {
        WAITS_AWAKE = 64,
        YIELDS = 8
    };
    if (*waits == WAITS_AWAKE) {
        pthread_cond_wait(news, &pool->lock);
        return;
    }
    ++*waits;
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < YIELDS; i++)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
}

static void *help(void *argument) {
    helper *self = argument;
    abot_pool *pool = self->pool;
    uint64_t jobs_seen = 0;
    unsigned waits = 0;

    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        job *shared = pool->open_job;
        if (!shared || jobs_seen == pool->jobs_posted) {
            await(pool, &pool->posted, &waits);
            continue;
        }
        jobs_seen = pool->jobs_posted;
        waits = 0;
        pool->helpers_working++;
        pthread_mutex_unlock(&pool->lock);
        work(shared, self->worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->helpers_working == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int start_helpers(abot_pool *pool, uint32_t count) {
    /* Threads inherit the mask, so the host's signals go to the host's threads. Faults, which
     * only the thread that caused them can take, still reach the host's crash handler. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);

    int failure = 0;
    while (!failure && pool->helper_count < count) {
        helper *next = &pool->helpers[pool->helper_count];
        *next = (helper){.pool = pool, .worker = pool->helper_count + 1};
        failure = pthread_create(&next->thread, NULL, help, next);
        pool->helper_count += !failure;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

abot_status abot_pool_create(uint32_t threads, abot_pool **pool, abot_error *error) {
    ABOT_REQUIRE(pool, error);
    *pool = NULL;
    ABOT_TRY(abot_check_count("threads", threads, 1, ABOT_POOL_MAX_THREADS, error));
    abot_pool *made = malloc(sizeof *made + (threads - 1) * sizeof(helper));
    if (!made)
        return abot_fail_memory(error, "the pool");
    *made = (abot_pool){.process = getpid(),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .posted = PTHREAD_COND_INITIALIZER,
                        .finished = PTHREAD_COND_INITIALIZER};

    int failure = start_helpers(made, threads - 1);
    if (failure) {
        abot_pool_destroy(made);
        return abot_fail_system(error, "a thread", "cannot be started", failure);
    }
    *pool = made;
    return ABOT_OK;
}

void abot_pool_destroy(abot_pool *pool) {
    if (pool && pool->process == getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->closing = true;
        pthread_cond_broadcast(&pool->posted);
        pthread_mutex_unlock(&pool->lock);
        for (uint32_t i = 0; i < pool->helper_count; i++)
            pthread_join(pool->helpers[i].thread, NULL);
        pthread_cond_destroy(&pool->posted);
        pthread_cond_destroy(&pool->finished);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}

uint32_t abot_pool_threads(const abot_pool *pool) {
    return pool ? pool->helper_count + 1 : 1;
}

/* Offers a job to the helpers, unless they are taken or absent. */
static bool post(abot_pool *pool, job *shared) {
    if (!pool || pool->process != getpid())
        return false;
    pthread_mutex_lock(&pool->lock);
    bool accepted = !pool->busy;
    if (accepted) {
        pool->busy = true;
        pool->open_job = shared;
        pool->jobs_posted++;
        pthread_cond_broadcast(&pool->posted);
    }
    pthread_mutex_unlock(&pool->lock);
    return accepted;
}

static void wait_for_helpers(abot_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->open_job = NULL;
    for (unsigned waits = 0; pool->helpers_working;)
        await(pool, &pool->finished, &waits);
    pool->busy = false;
    pthread_mutex_unlock(&pool->lock);
}

void abot_pool_run(abot_pool *pool, size_t count, abot_task_fn task, void *context) {
    if (!task)
        return;
    job shared = {.task = task, .context = context, .count = count};
    bool helped = count > 1 && post(pool, &shared);
    work(&shared, 0);
    if (helped)
        wait_for_helpers(pool);
}
