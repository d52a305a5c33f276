/* A partitioned relation: clusters of factors, and images that quantify each bit as soon as no
 * later cluster reads it. */
#include "check/synchronous.h"

#include "check/effort.h"
#include "check/encode.h"

/* The conjunction of the factors from `first` to `last`. */
typedef struct {
    Dd relation;
    size_t first;
    size_t last;
    bool is_closed; /* it could not be joined with the next */
} Cluster;

/* The factors that read a component's choice lie from `first` to `last`. */
typedef struct {
    size_t first;
    size_t last;
} Readers;

typedef struct {
    Dd relation;
    Dd finished; /* the cube of what no later stage reads */
} Stage;

typedef struct {
    Dd unread; /* the cube of what no stage reads */
    LIST(Stage) stages;
} Schedule;

struct Relation {
    Arena *arena;
    Synchronous *synchronous;
    DdKernel *kernel;
    DdRoots *roots;
    const bool *kept;
    const Readers *readers; /* by component */
    LIST(Cluster) clusters;
    Schedule schedules[2]; /* by direction; made on first use */
};

static bool is_kept(const Relation *relation, size_t component)
{
    return relation->kept && relation->kept[component];
}

/* The cube of the choices that only the factors of this cluster read. */
static Dd private_choices(const Relation *relation, const Cluster *cluster)
{
    Layout *layout = relation->synchronous->layout;
    Dd cube = DD_TRUE;
    for (size_t c = layout->system->components.count; c-- > 0;) {
        const Readers *readers = &relation->readers[c];
        if (readers->first >= cluster->first && readers->first != NONE &&
            readers->last <= cluster->last && !is_kept(relation, c))
            cube = dd_and(relation->kernel, cube,
                          encode_field_bits(layout, field_of_choice(layout->system, c)));
    }
    return cube;
}

typedef struct {
    const Relation *relation;
    const Cluster *upper;
    const Cluster *lower;
    Cluster joined;
} Joining;

static void conjoin_pair(void *context)
{
    Joining *job = context;
    job->joined = (Cluster){DD_FALSE, job->upper->first, job->lower->last, job->lower->is_closed};
    job->joined.relation =
        dd_and_exists(job->relation->kernel, job->upper->relation, job->lower->relation,
                      private_choices(job->relation, &job->joined));
}

static bool try_to_join(Joining *job, size_t limit)
{
    enum { WORK_PER_NODE = 4 };
    DdKernel *kernel = job->relation->kernel;
    return effort_try(kernel, arena_budget(job->relation->arena), WORK_PER_NODE * limit,
                      conjoin_pair, job) &&
           dd_size(kernel, job->joined.relation) <= limit;
}

/* Joins pairs in rounds, so that each factor takes part in only log n conjunctions. */
static void join_clusters(Relation *relation, size_t limit, DdMark mark)
{
    Cluster *clusters = relation->clusters.items;
    Dd *survivors = ARENA_ARRAY(relation->arena, Dd, relation->clusters.count);
    for (bool is_open = true; is_open;) {
        size_t count = 0;
        is_open = false;
        for (size_t i = 0; i < relation->clusters.count; i++) {
            Joining job = {relation, &clusters[i], &clusters[i + 1], {}};
            if (i + 1 < relation->clusters.count && !clusters[i].is_closed) {
                is_open = true;
                clusters[i].is_closed = !try_to_join(&job, limit);
                if (!clusters[i].is_closed)
                    clusters[++i] = job.joined;
            }
            survivors[count] = clusters[i].relation;
            clusters[count++] = clusters[i];
        }
        relation->clusters.count = count;
        dd_release(relation->kernel, mark, survivors, count);
    }
    for (size_t i = 0; i < relation->clusters.count; i++)
        dd_keep(relation->roots, clusters[i].relation);
    dd_release(relation->kernel, mark, nullptr, 0);
}

static const Readers *find_readers(Arena *arena, Synchronous *synchronous)
{
    size_t components = synchronous->layout->system->components.count;
    Readers *readers = ARENA_ARRAY(arena, Readers, components);
    for (size_t c = 0; c < components; c++)
        readers[c].first = NONE;
    Arena *scratch = arena_new(arena);
    for (size_t i = 0; i < synchronous->factors.count; i++) {
        DdBitList support =
            dd_support(synchronous->kernel, scratch, synchronous->factors.items[i].relation);
        for (size_t j = 0; j < support.count; j++) {
            size_t c = synchronous_chooser_of(synchronous, support.items[j]);
            if (c != NONE)
                readers[c] = (Readers){readers[c].first == NONE ? i : readers[c].first, i};
        }
    }
    arena_free(scratch);
    return readers;
}

Relation *relation_new(Arena *arena, Synchronous *synchronous, const bool *kept, size_t limit)
{
    DdKernel *kernel = synchronous->kernel;
    DdMark mark = dd_mark(kernel);
    Relation *relation = ARENA_NEW(arena, Relation);
    *relation = (Relation){arena,  synchronous,
                           kernel, dd_roots_new(kernel, arena),
                           kept,   .readers = find_readers(arena, synchronous)};
    for (size_t i = 0; i < synchronous->factors.count; i++) {
        Cluster cluster = {synchronous->factors.items[i].relation, i, i, false};
        cluster.relation = dd_exists(kernel, cluster.relation, private_choices(relation, &cluster));
        LIST_PUSH(arena, &relation->clusters, cluster);
    }
    join_clusters(relation, limit, mark);
    return relation;
}

Relation *relation_coarsened(Arena *arena, const Relation *fine, size_t limit)
{
    Relation *relation = ARENA_NEW(arena, Relation);
    *relation = (Relation){arena,        fine->synchronous,
                           fine->kernel, dd_roots_new(fine->kernel, arena),
                           fine->kept,   .readers = fine->readers};
    for (size_t i = 0; i < fine->clusters.count; i++) {
        LIST_PUSH(arena, &relation->clusters, fine->clusters.items[i]);
        relation->clusters.items[i].is_closed = false;
    }
    join_clusters(relation, limit, dd_mark(relation->kernel));
    return relation;
}

bool relation_is_whole(const Relation *relation, Dd *whole)
{
    *whole = relation->clusters.items[0].relation;
    return relation->clusters.count == 1;
}

/* ---- Images ---- */

/* What is known of a bit while the clusters are put in order. */
typedef struct {
    size_t readers_left;
    bool is_present; /* in the product so far */
    bool is_bound;   /* to be quantified after its last reader */
} BitUse;

typedef struct {
    const Relation *relation;
    Arena *scratch;
    DdDirection direction;
    BitUse *uses;
    DdBitList *supports; /* by cluster */
    Dd *writes;          /* by cluster */
    size_t *write_counts;
} Scheduler;

static void survey_clusters(Scheduler *scheduler)
{
    const Relation *relation = scheduler->relation;
    const Synchronous *synchronous = relation->synchronous;
    DdKernel *kernel = relation->kernel;
    for (size_t i = 0; i < relation->clusters.count; i++) {
        const Cluster *cluster = &relation->clusters.items[i];
        DdBitList support = dd_support(kernel, scheduler->scratch, cluster->relation);
        for (size_t j = 0; j < support.count; j++)
            scheduler->uses[support.items[j]].readers_left++;
        Dd writes = DD_TRUE;
        for (size_t f = cluster->last + 1; f-- > cluster->first;)
            writes = dd_and(kernel, writes, synchronous->factors.items[f].writes);
        scheduler->supports[i] = support;
        scheduler->writes[i] = writes;
        scheduler->write_counts[i] = dd_size(kernel, writes);
    }
}

/* Returns the cube of the bits that are bound and that no cluster reads. */
static Dd survey_bits(Scheduler *scheduler)
{
    const Relation *relation = scheduler->relation;
    const Synchronous *synchronous = relation->synchronous;
    bool is_forward = scheduler->direction == DD_FORWARD;
    DdBitList written = dd_support(relation->kernel, scheduler->scratch, synchronous->written);
    for (size_t i = 0; i < written.count; i++)
        scheduler->uses[written.items[i]].is_bound = is_forward;
    DdBitList unread = {};
    for (DdBit bit = 0; bit < synchronous->layout->digits.count; bit++) {
        BitUse *use = &scheduler->uses[bit];
        size_t chooser = synchronous_chooser_of(synchronous, bit);
        use->is_present = is_forward && chooser == NONE;
        use->is_bound |= chooser != NONE && (is_forward || !is_kept(relation, chooser));
        if (use->is_bound && use->readers_left == 0)
            LIST_PUSH(scheduler->scratch, &unread, bit);
    }
    return dd_cube(relation->kernel, unread.items, unread.count);
}

/* How many more variables the product would read after this cluster. */
static int64_t growth_from(const Scheduler *scheduler, size_t cluster)
{
    int64_t writes = (int64_t)scheduler->write_counts[cluster];
    int64_t growth = scheduler->direction == DD_FORWARD ? writes : -writes;
    const DdBitList *support = &scheduler->supports[cluster];
    for (size_t i = 0; i < support->count; i++) {
        const BitUse *use = &scheduler->uses[support->items[i]];
        growth += !use->is_present - (use->is_bound && use->readers_left == 1);
    }
    return growth;
}

static Stage take_cluster(Scheduler *scheduler, size_t cluster)
{
    const Relation *relation = scheduler->relation;
    DdKernel *kernel = relation->kernel;
    const DdBitList *support = &scheduler->supports[cluster];
    DdBitList finished = {};
    for (size_t i = 0; i < support->count; i++) {
        BitUse *use = &scheduler->uses[support->items[i]];
        use->is_present = true;
        if (--use->readers_left == 0 && use->is_bound)
            LIST_PUSH(scheduler->scratch, &finished, support->items[i]);
    }
    Dd cube = dd_cube(kernel, finished.items, finished.count);
    if (scheduler->direction == DD_BACKWARD)
        cube = dd_and(kernel, cube, dd_to_next(kernel, scheduler->writes[cluster]));
    return (Stage){relation->clusters.items[cluster].relation, dd_keep(relation->roots, cube)};
}

static Schedule schedule_new(const Relation *relation, DdDirection direction)
{
    size_t count = relation->clusters.count;
    Arena *scratch = arena_new(relation->arena);
    Scheduler scheduler = {relation,
                           scratch,
                           direction,
                           ARENA_ARRAY(scratch, BitUse, dd_bit_count(relation->kernel)),
                           ARENA_ARRAY(scratch, DdBitList, count),
                           ARENA_ARRAY(scratch, Dd, count),
                           ARENA_ARRAY(scratch, size_t, count)};
    survey_clusters(&scheduler);
    Schedule schedule = {.unread = dd_keep(relation->roots, survey_bits(&scheduler))};
    bool *is_taken = ARENA_ARRAY(scratch, bool, count);
    for (size_t taken = 0; taken < count; taken++) {
        size_t best = NONE;
        int64_t least = INT64_MAX;
        for (size_t i = count; i-- > 0;) {
            int64_t growth = is_taken[i] ? INT64_MAX : growth_from(&scheduler, i);
            best = growth < least ? i : best;
            least = growth < least ? growth : least;
        }
        is_taken[best] = true;
        LIST_PUSH(relation->arena, &schedule.stages, take_cluster(&scheduler, best));
    }
    arena_free(scratch);
    return schedule;
}

static const Schedule *schedule_of(Relation *relation, DdDirection direction)
{
    if (relation->schedules[direction].stages.count == 0)
        relation->schedules[direction] = schedule_new(relation, direction);
    return &relation->schedules[direction];
}

Dd relation_image(void *context, DdDirection direction, Dd set, Dd care)
{
    Relation *relation = context;
    DdKernel *kernel = relation->kernel;
    const Synchronous *synchronous = relation->synchronous;
    DdMark mark = dd_mark(kernel);
    const Schedule *schedule = schedule_of(relation, direction);
    if (direction == DD_BACKWARD)
        set = dd_and_exists(kernel, set, synchronous->unchanged, synchronous->written);
    set = dd_exists(kernel, set, schedule->unread);
    for (size_t i = 0; i < schedule->stages.count; i++) {
        const Stage *stage = &schedule->stages.items[i];
        if (direction == DD_BACKWARD && i > 0)
            set = dd_restrict(kernel, set, care);
        set = dd_release_but(kernel, mark,
                             dd_and_exists(kernel, set, stage->relation, stage->finished));
    }
    return direction == DD_FORWARD ? dd_release_but(kernel, mark, dd_to_current(kernel, set)) : set;
}

typedef struct {
    Relation *relation;
    Dd product;
} Confinement;

/* A forward image that quantifies no state bit and no kept choice. */
static void conjoin_within(void *context)
{
    Confinement *job = context;
    Relation *relation = job->relation;
    DdKernel *kernel = relation->kernel;
    Layout *layout = relation->synchronous->layout;
    Dd staying = layout->state_bits;
    for (size_t c = 0; c < layout->system->components.count; c++)
        if (is_kept(relation, c))
            staying = dd_and(kernel, staying,
                             encode_field_bits(layout, field_of_choice(layout->system, c)));
    const Schedule *schedule = schedule_of(relation, DD_FORWARD);
    DdMark mark = dd_mark(kernel);
    for (size_t i = 0; i < schedule->stages.count; i++) {
        const Stage *stage = &schedule->stages.items[i];
        Dd choices = dd_exists(kernel, stage->finished, staying);
        job->product = dd_release_but(
            kernel, mark, dd_and_exists(kernel, job->product, stage->relation, choices));
    }
}

Moves *relation_moves_within(Relation *relation, Dd states)
{
    DdKernel *kernel = relation->kernel;
    DdMark mark = dd_mark(kernel);
    Confinement job = {relation, states};
    bool is_whole = relation_is_whole(relation, &job.product);
    if (!is_whole && thresholds()->joins_within_states && !relation->synchronous->resists_joining) {
        job.product = states;
        is_whole = effort_try(kernel, arena_budget(relation->arena),
                              relation->synchronous->work_to_explore, conjoin_within, &job);
        relation->synchronous->resists_joining = !is_whole;
    }
    Moves *moves = is_whole ? synchronous_single_move(relation->synchronous, job.product)
                            : moves_of_joint(relation->arena, kernel, relation_image, relation);
    dd_release(kernel, mark, nullptr, 0);
    return moves;
}
