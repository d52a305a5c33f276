#include "progress.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 4, TICKER_STACK_BYTES = 256 << 10 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    pthread_t ticker;
    bool is_running;
    const char *activity;
    const char *subject;
    unsigned ticks;
    int shown_width;
} progress = {.lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};

static void wait_one_tick(void)
{
    enum { NANOSECONDS = 1000000000 };
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += NANOSECONDS / TICKS_PER_SECOND;
    until.tv_sec += until.tv_nsec / NANOSECONDS;
    until.tv_nsec %= NANOSECONDS;
    while (progress.is_running &&
           pthread_cond_timedwait(&progress.stopped, &progress.lock, &until) == 0)
        continue;
}

static void *tick(void *unused)
{
    pthread_mutex_lock(&progress.lock);
    while (progress.is_running) {
        wait_one_tick();
        if (progress.activity && ++progress.ticks >= TICKS_PER_SECOND)
            progress.shown_width = fprintf(stderr, "\r  %s %.40s ... %u s", progress.activity,
                                           progress.subject, progress.ticks / TICKS_PER_SECOND);
    }
    pthread_mutex_unlock(&progress.lock);
    return unused;
}

void progress_start(void)
{
    pthread_attr_t attributes;
    if (!isatty(STDERR_FILENO) || pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, TICKER_STACK_BYTES);
    pthread_mutex_lock(&progress.lock);
    progress.is_running = pthread_create(&progress.ticker, &attributes, tick, nullptr) == 0;
    pthread_mutex_unlock(&progress.lock);
    pthread_attr_destroy(&attributes);
}

void progress_stop(void)
{
    progress_end();
    pthread_mutex_lock(&progress.lock);
    bool was_running = progress.is_running;
    progress.is_running = false;
    pthread_cond_signal(&progress.stopped);
    pthread_mutex_unlock(&progress.lock);
    if (was_running)
        pthread_join(progress.ticker, nullptr);
}

void progress_begin(const char *activity, const char *subject)
{
    pthread_mutex_lock(&progress.lock);
    if (progress.shown_width > 0)
        fprintf(stderr, "\r%*s\r", progress.shown_width, "");
    progress.activity = activity;
    progress.subject = subject;
    progress.ticks = 0;
    progress.shown_width = 0;
    pthread_mutex_unlock(&progress.lock);
}

void progress_end(void)
{
    progress_begin(nullptr, nullptr);
}
